/* Reading a file that a user named. */
#ifndef EL_FORMATS_INPUT_H
#define EL_FORMATS_INPUT_H

#include "core/file.h"

/* Bytes: all seven layers at the largest atlas size. No other input may be as large. */
#define EL_LARGEST_SPRITE_FILE (1536 * EL_MIB)

/* As el_file_read, but an empty file or a Git LFS pointer fails too. Free the buffer, after a failure too. */
bool el_input_read(const char *path, size_t limit, ElBuffer *file, ElError *error);

#endif
