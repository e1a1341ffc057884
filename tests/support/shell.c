#define _GNU_SOURCE
#include "shell.h"

#include "core/file.h"
#include "eyelevel/files.h"
#include "units.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PRINTED = 1 << 17
};

static json_t *latest_document;

static int run(const char *command, int out, int err) {
    pid_t child = fork();
    if (child == 0) {
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        /* Their own status is 1, which would pass for a refused input. */
        setenv("ASAN_OPTIONS", "exitcode=99", 0);
        setenv("UBSAN_OPTIONS", "exitcode=99", 0);
        execl("/bin/sh", "sh", "-c", "PATH=\"$1:$PATH\" PROJECT=$2; eval \"$3\"", "sh", PROGRAM_FOLDER,
              PROJECT_FOLDER, command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void read_back(FILE *file, char text[MOST_PRINTED]) {
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    text[fread(text, 1, MOST_PRINTED - 1, file)] = 0;
    fclose(file);
}

Printed expect(int status, const char *format, ...) {
    static char out[MOST_PRINTED];
    static char err[MOST_PRINTED];
    char command[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    FILE *out_file = tmpfile();
    FILE *err_file = tmpfile();
    if (!out_file || !err_file) {
        abort();
    }
    int got = run(command, fileno(out_file), fileno(err_file));
    read_back(out_file, out);
    read_back(err_file, err);
    if (got != status) {
        fail_msg("%s\nexited with %d, not %d:\n%.500s%s", command, got, status, out, err);
    }
    return (Printed){out, err};
}

json_t *expect_json(int status, const char *command) {
    json_decref(latest_document);
    latest_document = NULL; /* a failed command leaves by a long jump */
    latest_document = json_loads(expect(status, "%s", command).out, JSON_REJECT_DUPLICATES, NULL);
    assert_true(json_is_object(latest_document));
    assert_int_equal(json_is_true(json_object_get(latest_document, "ok")), status == 0);
    return latest_document;
}

const char *on_terminal(const char *command) {
    static char shown[MOST_PRINTED];
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY);
    assert_int_equal(run(command, terminal, terminal), 0);
    close(terminal);
    size_t size = 0;
    for (ssize_t got = 0; (got = read(screen, shown + size, sizeof shown - 1 - size)) > 0;) {
        size += (size_t)got;
    }
    shown[size] = 0;
    close(screen);
    return shown;
}

static json_t *value_at(json_t *value, const char *place) {
    for (const char *key = place; *key;) {
        size_t length = strcspn(key, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_getn(value, key, length);
        key += length + (key[length] == '.');
    }
    return value;
}

double number_at(json_t *document, const char *place) {
    if (!json_is_number(value_at(document, place))) {
        fail_msg("no number at %s", place);
    }
    return json_number_value(value_at(document, place));
}

const char *text_at(json_t *document, const char *place) {
    const char *text = json_string_value(value_at(document, place));
    return text ? text : "";
}

bool exists(const char *path) {
    return el_path_kind(path) != EL_PATH_MISSING;
}

void save_unit(const char *path, const char *scene) {
    ElError error = {0};
    ElSprite *sprite = synth_unit(scene, NULL);
    assert_true(el_folder_create_for(path, &error) && el_sprite_write(sprite, path, NULL, &error));
    el_sprite_free(sprite);
}

void save_walker(const char *path, int tilt) {
    char scene[4096];
    snprintf(scene, sizeof scene, "{'camera': {'tilt': %d, 'axis_dx': 2, 'box': [80, 96]}, " WALKER "}",
             tilt);
    save_unit(path, scene);
}
