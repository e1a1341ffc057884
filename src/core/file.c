/* The library's only platform calls: a few primitives per platform, then the logic that they share. */
#define _GNU_SOURCE /* NOLINT: the system's own switch */
#include "core/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The primitives report a failure in errno. */
#ifdef _WIN32
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

/* The C runtime's own parser of the command line. It is documented, but in no header. */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expand_wildcards, int *new_mode);

typedef struct Wide {
    wchar_t text[4096];
} Wide;

/* A path that does not convert becomes empty, which every call refuses. */
static Wide widen(const char *path) {
    Wide wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, ARRAYSIZE(wide.text))) {
        wide.text[0] = 0;
    }
    return wide;
}

static char *narrow(const wchar_t *wide, ElError *error) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = el_allocate((size_t)size, 1, error);
    if (text) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    }
    return text;
}

bool el_is_separator(char character) {
    return character == '/' || character == '\\';
}

ElFileStatus el_file_status(const char *path) {
    HANDLE file = CreateFileW(widen(path).text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return (ElFileStatus){.kind = EL_PATH_MISSING};
    }
    ElFileStatus status = {.kind = EL_PATH_STREAM};
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about)) {
        status = (ElFileStatus){
            about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? EL_PATH_FOLDER : EL_PATH_FILE,
            about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
            (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow};
    }
    CloseHandle(file);
    return status;
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = _wfopen(widen(path).text, widen(mode).text);
    if (!file && errno == EINVAL && strpbrk(path, "*?")) {
        errno = ENOENT; /* a wildcard that matched nothing */
    }
    return file;
}

static FILE *open_standard_output(void) {
    int copy = dup(STDOUT_FILENO);
    return copy >= 0 && _setmode(copy, _O_BINARY) >= 0 ? fdopen(copy, "wb") : NULL;
}

char *el_path_resolve(const char *path, ElError *error) {
    Wide whole;
    return _wfullpath(whole.text, widen(path).text, ARRAYSIZE(whole.text))
               ? narrow(whole.text, error)
               : el_string_print(error, "%s", path);
}

static bool replace_file(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING);
}

static void remove_file(const char *path) {
    _wremove(widen(path).text);
}

static bool make_folder(const char *path) {
    return _wmkdir(widen(path).text) == 0;
}

static bool add_entries(const char *folder, ElPaths *paths, ElError *error) {
    char *pattern = el_path_join(folder, "*", error);
    WIN32_FIND_DATAW entry;
    HANDLE search = pattern ? FindFirstFileW(widen(pattern).text, &entry) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (search == INVALID_HANDLE_VALUE) {
        errno = ENOENT;
        return false;
    }
    bool ok = true;
    do {
        if (entry.cFileName[0] != L'.') {
            char *name = narrow(entry.cFileName, error);
            ok = name && el_paths_take(paths, el_path_join(folder, name, error), error);
            free(name);
        }
    } while (ok && FindNextFileW(search, &entry));
    FindClose(search);
    return ok;
}

bool el_program_start(int argc, char **argv, ElPaths *arguments, ElError *error) {
    (void)argv;
    SetConsoleOutputCP(CP_UTF8);
    /* Windows's shells leave wildcards to the program. */
    wchar_t **wide = NULL;
    bool ok = __wgetmainargs(&argc, &wide, &(wchar_t **){NULL}, true, &(int){0}) >= 0 ||
              EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
    for (int i = 0; ok && i < argc; i++) {
        ok = el_paths_take(arguments, narrow(wide[i], error), error);
    }
    return ok;
}

#else
#include <dirent.h>
#include <limits.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

bool el_is_separator(char character) {
    return character == '/';
}

ElFileStatus el_file_status(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return (ElFileStatus){.kind = EL_PATH_MISSING};
    }
    ElPathKind other = S_ISDIR(about.st_mode) ? EL_PATH_FOLDER : EL_PATH_STREAM;
    return (ElFileStatus){S_ISREG(about.st_mode) ? EL_PATH_FILE : other, (uint64_t)about.st_dev, about.st_ino,
                          (uint64_t)about.st_size};
}

static FILE *open_file(const char *path, const char *mode) {
    return fopen(path, mode);
}

static FILE *open_standard_output(void) {
    int copy = dup(STDOUT_FILENO);
    return copy >= 0 ? fdopen(copy, "wb") : NULL;
}

char *el_path_resolve(const char *path, ElError *error) {
    char target[PATH_MAX];
    return el_string_print(error, "%s", realpath(path, target) ? target : path);
}

static bool replace_file(const char *from, const char *to) {
    struct stat replaced;
    if (stat(to, &replaced) == 0) {
        chmod(from, replaced.st_mode & 0777); /* some file systems have no permissions to keep */
    }
    return rename(from, to) == 0;
}

static void remove_file(const char *path) {
    unlink(path);
}

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

static bool add_entries(const char *folder, ElPaths *paths, ElError *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return false;
    }
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        if (entry->d_name[0] != '.') {
            ok = el_paths_take(paths, el_path_join(folder, entry->d_name, error), error);
        }
    }
    closedir(listing);
    return ok;
}

bool el_program_start(int argc, char **argv, ElPaths *arguments, ElError *error) {
#ifdef __GLIBC__
    /* Each pose needs the memory that the last one freed: keeping it saves faulting it in again. */
    mallopt(M_MMAP_THRESHOLD, 32 * EL_MIB);
    mallopt(M_TRIM_THRESHOLD, 64 * EL_MIB);
#endif
    bool ok = true;
    for (int i = 0; ok && i < argc; i++) {
        ok = el_paths_add(arguments, argv[i], error);
    }
    return ok;
}
#endif

static bool fail(const char *path, const char *action, ElError *error) {
    return EL_FAIL(error, EL_ERROR_FILE, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

ElPathKind el_path_kind(const char *path) {
    return is_standard_output(path) ? EL_PATH_STREAM : el_file_status(path).kind;
}

bool el_same_file(const char *first, const char *second) {
    ElFileStatus a = el_file_status(first);
    ElFileStatus b = el_file_status(second);
    return (a.kind == EL_PATH_FILE || a.kind == EL_PATH_FOLDER) && a.kind == b.kind && a.device == b.device &&
           a.number == b.number;
}

bool el_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) != 0;
}

/* Stops once past the limit. A pipe tells no size, so its room doubles. */
static void read_to_end(FILE *file, size_t expected, size_t limit, ElBuffer *contents) {
    for (size_t wanted = expected + 1; contents->size <= limit && el_buffer_reserve(contents, wanted);
         wanted = contents->size) {
        size_t got = fread(contents->data + contents->size, 1, wanted, file);
        contents->size += got;
        if (got < wanted) {
            contents->data[contents->size] = 0;
            return;
        }
    }
}

bool el_file_read(const char *path, size_t limit, ElBuffer *contents, ElError *error) {
    *contents = (ElBuffer){0};
    ElFileStatus status = el_file_status(path);
    if (status.kind == EL_PATH_FOLDER) {
        return EL_FAIL(error, EL_ERROR_FILE, "%s: is a folder, not a file", path);
    }
    FILE *file = open_file(path, "rb");
    if (!file) {
        return fail(path, "open it", error);
    }
    if (status.size <= limit) {
        read_to_end(file, (size_t)status.size, limit, contents);
    }
    bool ok = !ferror(file) || fail(path, "read it", error);
    fclose(file);
    if (status.size > limit || contents->size > limit) {
        ok = EL_FAIL(error, EL_ERROR_INPUT, "%s: is larger than the limit of %.3g MiB", path,
                     (double)limit / EL_MIB);
    } else if (contents->failed) {
        ok = EL_FAIL(error, EL_ERROR_MEMORY, "%s: out of memory", path);
    }
    if (!ok) {
        el_buffer_free(contents);
    }
    return ok;
}

static bool write_and_close(FILE *file, const void *data, size_t size) {
    if (!file) {
        return false;
    }
    bool written = size == 0 || fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

/* A file on its way to replacing another. Both are NULL for a stream, which is written in place. */
typedef struct Staged {
    char *target, *temporary;
} Staged;

static bool stage(const ElNewFile *file, Staged *staged, ElError *error) {
    const char *path = file->path;
    ElPathKind kind = el_path_kind(path);
    if (kind == EL_PATH_FOLDER) {
        return EL_FAIL(error, EL_ERROR_FILE, "%s: is a folder, not a file", path);
    }
    FILE *stream = NULL;
    if (kind == EL_PATH_STREAM) {
        stream = is_standard_output(path) ? open_standard_output() : open_file(path, "wb");
    } else {
        /* The process and an address that is in use tell this writer from every other. */
        char name[64];
        snprintf(name, sizeof name, ".eyelevel-%d-%p.part", (int)getpid(), (void *)staged);
        staged->target = el_path_resolve(path, error);
        staged->temporary = staged->target ? el_path_beside(staged->target, name, error) : NULL;
        stream = staged->temporary ? open_file(staged->temporary, "wb") : NULL;
    }
    return write_and_close(stream, file->contents.data, file->contents.size) || fail(path, "write it", error);
}

bool el_files_write(const ElFiles *files, ElError *error) {
    Staged *staged = el_allocate((size_t)files->count, sizeof *staged, error);
    bool ok = staged != NULL;
    for (int i = 0; ok && i < files->count; i++) {
        ok = stage(&files->items[i], &staged[i], error);
    }
    for (int i = files->count - 1; staged && i >= 0; i--) {
        if (staged[i].temporary) {
            ok = ok && (replace_file(staged[i].temporary, staged[i].target) ||
                        fail(files->items[i].path, "write it", error));
            if (!ok) {
                remove_file(staged[i].temporary);
            }
        }
        free(staged[i].temporary);
        free(staged[i].target);
    }
    free(staged);
    return ok;
}

bool el_file_write(const char *path, const void *data, size_t size, ElError *error) {
    ElNewFile file = {(char *)path, {.data = (uint8_t *)data, .size = size}};
    return el_files_write(&(ElFiles){1, &file}, error);
}

bool el_buffer_save(const ElBuffer *buffer, const char *path, ElError *error) {
    if (buffer->failed) {
        return EL_FAIL(error, EL_ERROR_MEMORY, "%s: out of memory", path);
    }
    return el_file_write(path, buffer->data, buffer->size, error);
}

bool el_folder_create_for(const char *path, ElError *error) {
    char *folder = el_string_print(error, "%s", path);
    bool ok = folder != NULL;
    for (char *end = folder; ok && *end; end++) {
        if (end > folder && el_is_separator(*end)) {
            char separator = *end;
            *end = 0;
            /* Only the innermost must succeed: those above may be a drive or a share. */
            bool innermost = end + 1 - folder == el_path_name(path) - path;
            int cause = make_folder(folder) ? 0 : errno;
            if (innermost && el_file_status(folder).kind != EL_PATH_FOLDER) {
                errno = cause;
                ok = fail(folder, "make this folder", error);
            }
            *end = separator;
        }
    }
    free(folder);
    return ok;
}

bool el_folder_create(const char *path, ElError *error) {
    char *inside = el_path_join(path, "", error);
    bool ok = inside && el_folder_create_for(inside, error);
    free(inside);
    return ok;
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

bool el_folder_list(const char *folder, ElPaths *paths, ElError *error) {
    int first = paths->count;
    if (!add_entries(folder, paths, error)) {
        return fail(folder, "list this folder", error);
    }
    if (paths->count > first) {
        qsort((void *)(paths->items + first), (size_t)(paths->count - first), sizeof *paths->items,
              compare_paths);
    }
    return true;
}
