#define _XOPEN_SOURCE 700
#include "scratch.h"

#include "testing.h"

#include <ftw.h>
#include <unistd.h>

static char folder[4096];

int enter_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/eyelevel-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    return chdir(PROJECT_FOLDER) == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

void save_bytes(const char *path, const void *data, size_t size) {
    ElError error = {0};
    remove(path); /* some file systems flush a file that replaces another, which is slow */
    assert_true(el_folder_create_for(path, &error) && el_file_write(path, data, size, &error));
}

void save_text(const char *path, const char *text) {
    ElBuffer quoted = {0};
    for (; *text; text++) {
        el_buffer_u8(&quoted, *text == '\'' ? '"' : (uint8_t)*text);
    }
    save_bytes(path, quoted.data, quoted.size);
    el_buffer_free(&quoted);
}

ElBuffer load_bytes(const char *path) {
    ElError error = {0};
    ElBuffer contents;
    el_file_read(path, 64 * EL_MIB, &contents, &error);
    assert_string_equal(error.message, "");
    return contents;
}
