/* Files and paths, beyond the public eyelevel/system.h. Errors name the file. */
#ifndef EL_CORE_FILE_H
#define EL_CORE_FILE_H

#include "core/bytes.h"
#include "eyelevel/system.h"

#define EL_MIB ((size_t)1 << 20)

typedef struct ElFileStatus {
    ElPathKind kind;
    uint64_t device, number; /* together they tell a file from all others */
    uint64_t size;
} ElFileStatus;

/* Follows links. "-" is an ordinary name here. */
ElFileStatus el_file_status(const char *path);

/* Reads a whole file or pipe of at most `limit` bytes. A zero byte follows the data, uncounted.
 * Free the buffer with el_buffer_free. */
bool el_file_read(const char *path, size_t limit, ElBuffer *contents, ElError *error);

/* Writes as el_file_write does, unless the buffer has failed. */
bool el_buffer_save(const ElBuffer *buffer, const char *path, ElError *error);

typedef struct ElNewFile {
    char *path;
    ElBuffer contents;
} ElNewFile;

/* Files that belong together. Start it zeroed, and free it with el_files_free. */
typedef struct ElFiles {
    int count;
    ElNewFile *items;
} ElFiles;

/* Takes the contents over, on failure too. Fails if that buffer has. */
bool el_files_add(ElFiles *files, const char *path, ElBuffer *contents, ElError *error);
void el_files_free(ElFiles *files);

/* Writes every file beside its place, and only then renames them, the last first: so a file that lists others
 * is there before they are. */
bool el_files_write(const ElFiles *files, ElError *error);

bool el_is_separator(char character);

/* The strings below are new: release them with free. */

char *el_string_print(ElError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The whole path from the root, past any links; or `path` itself, if it does not exist. */
char *el_path_resolve(const char *path, ElError *error);

/* The way from `folder` to `path`, with forward slashes. Both exist. */
char *el_path_from(const char *folder, const char *path, ElError *error);

/* `name` inside `folder`. */
char *el_path_join(const char *folder, const char *name, ElError *error);

/* `name` as seen from the folder that holds `path`; an absolute name stays as it is. */
char *el_path_beside(const char *path, const char *name, ElError *error);

/* `path` with `ending` in place of its extension. */
char *el_path_with_extension(const char *path, const char *ending, ElError *error);

/* Adds a new string to the list, which then owns it. Fails on NULL, and frees the string on failure. */
bool el_paths_take(ElPaths *paths, char *path, ElError *error);

/* Makes the folder that is to hold `path`. */
bool el_folder_create_for(const char *path, ElError *error);

#endif
