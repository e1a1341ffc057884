/* The manual, the man page and the completion, held to the program's own table of options. */
#include "support/shell.h"

static const char TABLE_OPTIONS[] = "{ echo --version; eyelevel --help --json | sed -n 's/^ "
                                    "\\{10\\}\"name\": \"\\(.*\\)\",/--\\1/p'; } | sort -u";

static void the_manuals_name_every_option_and_no_other(void **state) {
    (void)state;
    assert_says(expect(0, "%s | tee table", TABLE_OPTIONS).out, "--out-directions\n");
    static const char *const PAGES[] = {"commands.md", "eyelevel.1"};
    for (size_t i = 0; i < sizeof PAGES / sizeof *PAGES; i++) {
        expect(0,
               "sed 's/\\\\-/-/g' \"$PROJECT\"/docs/%s | grep -o -e '--[a-z][a-z0-9-]*' | sort -u | diff "
               "table -",
               PAGES[i]);
    }
}

static const char *complete(const char *words) {
    return expect(0,
                  "bash -c '. \"$0\"/data/eyelevel.bash; COMP_WORDS=(eyelevel \"$@\"); COMP_CWORD=$#;"
                  "_eyelevel eyelevel; echo \"${COMPREPLY[*]}\"' \"$PROJECT\" %s",
                  words)
        .out;
}

static void completion_offers_commands_options_and_words(void **state) {
    (void)state;
    assert_string_equal(complete("c"), "calibrate check convert\n");
    assert_string_equal(complete("build a.anim --ou"), "--output --out-directions\n");
    assert_string_equal(complete("synth --"), "--output --format --elevation --truth --jobs --json --help\n");
    assert_string_equal(complete("export --format ''"), "glb vox png\n");
    assert_string_equal(complete("build --elevation ''"), "source\n");
    assert_string_equal(complete("build --calib ''"), "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_manuals_name_every_option_and_no_other),
        SCRATCH_TEST(completion_offers_commands_options_and_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
