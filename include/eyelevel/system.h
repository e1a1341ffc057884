/* What a program needs from the operating system, with UTF-8 paths everywhere. Errors name the file. */
#ifndef EYELEVEL_SYSTEM_H
#define EYELEVEL_SYSTEM_H

#include "base.h"

#include <stdio.h>

/* A list that owns its strings. Start it zeroed, and free it with el_paths_free, after a failure too. */
typedef struct ElPaths {
    int count;
    char **items;
} ElPaths;

/* Adds a copy of `path`. */
EL_API bool el_paths_add(ElPaths *paths, const char *path, ElError *error);
EL_API void el_paths_free(ElPaths *paths);

/* The part of `path` after its last separator. */
EL_API const char *el_path_name(const char *path);

/* The end of `path` from its name's last dot, or its empty end. */
EL_API const char *el_path_extension(const char *path);

/* Whether `path` ends in `extension`, such as ".png", in either case. */
EL_API bool el_path_has_extension(const char *path, const char *extension);

typedef enum ElPathKind {
    EL_PATH_MISSING,
    EL_PATH_FILE,
    EL_PATH_FOLDER,
    EL_PATH_STREAM, /* a pipe, a device, or "-" for standard output */
} ElPathKind;

/* Follows links. */
EL_API ElPathKind el_path_kind(const char *path);

/* Whether both exist and are one file or folder, however they are spelled or linked. */
EL_API bool el_same_file(const char *first, const char *second);

/* Replaces the file whole, or fails and leaves it as it was. A stream is written in place. */
EL_API bool el_file_write(const char *path, const void *data, size_t size, ElError *error);

/* Makes a folder and those above it. Fails if a file is in the way. */
EL_API bool el_folder_create(const char *path, ElError *error);

/* Adds the paths of a folder's entries to `paths`, in byte order, leaving out names that start with a dot. */
EL_API bool el_folder_list(const char *folder, ElPaths *paths, ElError *error);

EL_API bool el_is_terminal(FILE *stream);

/* Call it first in main. Adds the command line to `arguments` as UTF-8, the program's name first, and on
 * Windows with its wildcards expanded. Sets the console to show UTF-8, and the allocator to keep freed memory
 * for reuse. */
EL_API bool el_program_start(int argc, char **argv, ElPaths *arguments, ElError *error);

#endif
