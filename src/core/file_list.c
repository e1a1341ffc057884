/* Files that wait in memory to be written together. */
#include "core/file.h"

bool el_files_add(ElFiles *files, const char *path, ElBuffer *contents, ElError *error) {
    ElNewFile *items = el_reallocate(files->items, (size_t)files->count + 1, sizeof *items, error);
    files->items = items ? items : files->items;
    char *copy = items && el_buffer_check(contents, error) ? el_string_print(error, "%s", path) : NULL;
    if (!copy) {
        el_buffer_free(contents);
        return false;
    }
    items[files->count++] = (ElNewFile){copy, *contents};
    *contents = (ElBuffer){0};
    return true;
}

void el_files_free(ElFiles *files) {
    for (int i = 0; i < files->count; i++) {
        free(files->items[i].path);
        el_buffer_free(&files->items[i].contents);
    }
    free(files->items);
    *files = (ElFiles){0};
}
