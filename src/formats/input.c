#include "formats/input.h"

bool el_input_read(const char *path, size_t limit, ElBuffer *file, ElError *error) {
    if (!el_file_read(path, limit, file, error)) {
        return false;
    }
    if (el_starts_with(file->data, file->size, "version https://git-lfs")) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "%s: is a Git LFS pointer, not the file itself; run \"git lfs pull\"", path);
    }
    return file->size > 0 || EL_FAIL(error, EL_ERROR_INPUT, "%s: is empty", path);
}
