/* Paths, whole-file writes and JSON text. */
#define _XOPEN_SOURCE 700
#include "support/scratch.h"
#include "support/testing.h"

#include "formats/json.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_new_string(char *text, const char *expected) {
    assert_string_equal(text, expected);
    free(text);
}

static void assert_holds(const char *path, const char *expected) {
    ElBuffer contents = load_bytes(path);
    assert_string_equal((char *)contents.data, expected);
    el_buffer_free(&contents);
}

static void paths_are_taken_apart_and_joined(void **state) {
    (void)state;
    ElError error = {0};
    assert_string_equal(el_path_extension("a.b/c"), "");
    assert_true(el_path_has_extension("a/UNIT.Anim", ".anim"));
    assert_new_string(el_path_join("a/", "b", &error), "a/b");
    assert_new_string(el_path_join("a", "b", &error), "a/b");
    assert_new_string(el_path_beside("a/b.json", "c.png", &error), "a/c.png");
    assert_new_string(el_path_beside("a/b.json", "/c.png", &error), "/c.png");
    assert_new_string(el_path_with_extension("a.b/c.d.png", ".json", &error), "a.b/c.d.json");
}

static void folders_are_made_and_listed_in_order(void **state) {
    (void)state;
    ElError error = {0};
    ElPaths paths = {0};
    assert_true(el_folder_create("tree/b/c", &error) && el_folder_create("tree/b/", &error));
    save_text("tree/a", "");
    save_text("tree/.hidden", "");
    assert_true(el_folder_list("tree", &paths, &error));
    assert_int_equal(paths.count, 2);
    assert_string_equal(paths.items[0], "tree/a");
    assert_int_equal(el_path_kind(paths.items[1]), EL_PATH_FOLDER);
    assert_false(el_folder_create("tree/a/b", &error));
    assert_says(error.message, "tree/a/b: cannot make this folder");
    el_paths_free(&paths);
}

static void a_link_is_its_file_and_is_written_through(void **state) {
    (void)state;
    ElError error = {0};
    save_text("real", "old");
    assert_int_equal(symlink("real", "link"), 0);
    assert_true(el_same_file("link", "./real"));
    assert_false(el_same_file("absent", "absent"));
    assert_true(el_file_write("link", "new", 3, &error));
    assert_holds("real", "new");
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    ElError error = {0};
    struct stat about;
    save_text("private", "old");
    assert_int_equal(chmod("private", 0600), 0);
    assert_true(el_file_write("private", "new", 3, &error));
    assert_int_equal(stat("private", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0600);
}

static void a_pipe_is_written_in_place(void **state) {
    (void)state;
    ElError error = {0};
    char received[8] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(el_file_write("pipe", "data", 4, &error));
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    assert_string_equal(received, "data");
    assert_int_equal(el_path_kind("pipe"), EL_PATH_STREAM);
    close(reader);
}

static void a_write_that_fails_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    static const char LARGE[9000];
    ElError error = {0};
    struct rlimit before;
    save_text("full/file", "old");
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, before.rlim_max}), 0);
    bool written = el_file_write("full/file", LARGE, sizeof LARGE, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(written);
    assert_says(error.message, "full/file: cannot write it");
    assert_holds("full/file", "old");
    assert_int_equal(remove("full/file"), 0);
    assert_int_equal(rmdir("full"), 0);
}

static void a_file_past_the_limit_is_refused(void **state) {
    (void)state;
    ElError error = {0};
    ElBuffer contents;
    save_text("five", "12345");
    assert_true(el_file_read("five", 5, &contents, &error));
    el_buffer_free(&contents);
    assert_false(el_file_read("five", 4, &contents, &error));
    assert_says(error.message, "five: is larger than the limit");
}

static void any_name_becomes_json_text(void **state) {
    (void)state;
    ElError error = {0};
    json_t *name = el_json_text("\xC3\xA9\"\xE9\xED\xA0\x80");
    assert_true(
        el_json_save(json_pack("{sos[{so}{}]}", "name", name, "list", "x", el_json_rounded(-0.001, 2)),
                     "out.json", &error));
    assert_holds("out.json",
                 "{\n  \"name\": \"\xC3\xA9\\\"\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD\",\n"
                 "  \"list\": [\n    {\"x\": 0.0},\n    {}\n  ]\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_taken_apart_and_joined),
        cmocka_unit_test(folders_are_made_and_listed_in_order),
        cmocka_unit_test(a_link_is_its_file_and_is_written_through),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(a_pipe_is_written_in_place),
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_file_past_the_limit_is_refused),
        cmocka_unit_test(any_name_becomes_json_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
