/* The command line itself: help, mistakes, JSON and the standard streams. */
#include "support/shell.h"

#include "eyelevel/eyelevel.h"

#include <string.h>

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    assert_says(expect(0, "eyelevel --help").out, "calibrate");
    assert_says(expect(0, "eyelevel help export").out, "eyelevel export unit.anim --pose 1");
    assert_says(expect(0, "eyelevel build missing.anim --typo -h").out, "--out-directions N");
    assert_says(expect(0, "eyelevel --version").out, el_version());
    assert_string_equal(text_at(expect_json(0, "eyelevel --version --json"), "version"), el_version());
    Printed bare = expect(2, "eyelevel");
    assert_string_equal(bare.out, "");
    assert_says(bare.err, "Usage:");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"biuld a.anim", "did you mean build?"},
        {"--verison", "did you mean --version?"},
        {"a.anim", "a command comes first"},
        {"build a.anim -o b.anim --elevaton 5", "did you mean --elevation?"},
        {"build a.anim -o b.anim --calibration c", "did you mean --calib?"},
        {"build a.anim -o b.anim -json", "did you mean --json?"},
        {"build a.anim -o b.anim --pose 1", "--pose does not apply to build"},
        {"build a.anim", "no output is given"},
        {"build -o b.anim", "no input is given"},
        {"build a.anim -o", "--output needs a value"},
        {"build a.anim -o --stills", "--output needs a value"},
        {"build a.anim -o b.anim -o c.anim", "given twice"},
        {"build a.anim -o b.bmp", "must end in .anim, .png or .grp"},
        {"build a.anim -o b.anim --format png", "contradicts"},
        {"build a.anim -o b.anim --stills=yes", "takes no value"},
        {"build a.anim -o b.anim --elevation 100", "from -10 to 60"},
        {"build a.anim -o b.anim --elevation nan", "not \"nan\""},
        {"build a.anim -o b.anim --tilt 31,5", "not a comma"},
        {"build a.anim -o b.anim --scale 1.5", "a whole number from 1 to 8"},
        {"build a.anim -o b.anim --jobs 0", "a whole number"},
        {"build a.anim -o b.anim --without 3,,8", "as in 3,8,13"},
        {"build a.anim -o b.anim --stills --without 3", "cannot go with"},
        {"build a.anim -o b.anim --half-turn", "no input is one"},
        {"build a.anim -o b.anim --grid 64", "as in 64x48"},
        {"build a.anim -o b.anim --grid 64x64", "no input is one (see --grid WxH)"},
        {"build a.anim -o b.anim --palette p.pal", "(see --palette FILE)"},
        {"build a.anim -o b.anim --keep-shadows", "is for sheets"},
        {"build a.anim -o b.png --store-tilt", "is for .anim files"},
        {"build a.anim -o b.anim --hd2 c.png", "twins go to a folder or an .anim file (see --hd2 OUT)"},
        {"build a.anim -o b.anim --hd2 b.anim", "one name"},
        {"build a.anim b.anim -o c.anim", "need a folder"},
        {"build a.png -o b.png --bands t.json --tilt 30", "cannot go with --bands"},
        {"calibrate a.anim -o b.anim", "must end in .json"},
        {"info a.anim b.anim", "one input too many"},
        {"preview a.anim -o b.png --motion turn", "is for a .webp"},
        {"preview a.anim -o b.png --team reddish", "a colour"},
        {"export a.anim -o b.obj", "must end in .glb"},
        {"export a.anim -o b.glb --format vox", "contradicts"},
    };
    save_text("a.anim", "");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Printed printed = expect(2, "eyelevel %s", CASES[i][0]);
        assert_string_equal(printed.out, "");
        assert_says(printed.err, CASES[i][1]);
    }
    assert_string_equal(expect(0, "ls -A").out, "a.anim\n");
}

static void values_may_be_spelled_in_every_usual_way(void **state) {
    (void)state;
    save_walker("-a.anim", 40);
    json_t *found =
        expect_json(0, "eyelevel calibrate --tilt=41.5 --axis-dx -1.5 -j1 --json -ofit.json -- -a.anim");
    assert_near(number_at(found, "tilt"), 41.5, 0);
    assert_near(number_at(found, "axis_dx"), -1.5, 0);
    assert_true(exists("fit.json"));
}

static void a_failure_is_one_json_document_too(void **state) {
    (void)state;
    assert_says(text_at(expect_json(2, "eyelevel build --typo --json"), "error"), "--typo");
    assert_says(text_at(expect_json(2, "eyelevel build a.anim -o - --json"), "error"), "standard output");
    static const char *const COMMANDS[] = {
        "build -o b.anim",  "calibrate",        "check",           "info",
        "preview -o b.png", "convert -o b.png", "export -o b.glb", "synth -o b.anim"};
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        char command[128];
        snprintf(command, sizeof command, "eyelevel %s --json 'no \"such\" é.anim'", COMMANDS[i]);
        assert_says(text_at(expect_json(1, command), "error"), "no \"such\" é.anim");
    }
    assert_says(text_at(expect_json(1, "eyelevel info --json caf\xe9.anim"), "error"),
                "caf\xEF\xBF\xBD.anim");
}

static void a_closed_or_full_standard_output_is_an_error(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    assert_says(expect(1, "eyelevel --version >&-").err, "standard output");
    assert_says(expect(1, "eyelevel convert a.anim -o - >&-").err, "cannot write");
    if (exists("/dev/full")) {
        assert_says(expect(1, "eyelevel info a.anim --json >/dev/full").err, "No space left");
        assert_says(expect(1, "eyelevel convert a.anim -o - >/dev/full").err, "No space left");
    }
}

static void a_pipe_gets_what_a_file_would(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    expect(0, "eyelevel build a.anim -o b.anim && eyelevel build a.anim -o - | cmp - b.anim");
    expect(0, "eyelevel preview a.anim -o p.png && eyelevel preview a.anim -o /dev/stdout | cmp - p.png");
    expect(0, "eyelevel convert a.anim -o s.png && eyelevel convert a.anim -o - --format png | cmp - s.png");
    expect(0, "eyelevel calibrate a.anim -o c.json && grep -v art c.json >bare.json && eyelevel calibrate "
              "a.anim -o - | cmp - bare.json");
    expect(0, "cat a.anim | eyelevel build /dev/stdin -o c.anim && cmp b.anim c.anim");
    assert_says(expect(2, "eyelevel export a.anim -o -").err, "must end in");
}

static void only_a_terminal_gets_a_progress_bar(void **state) {
    (void)state;
    save_walker("a.anim", 40);
    assert_says(on_terminal("eyelevel build a.anim -o b.anim"), "#] 100%");
    assert_says(on_terminal("! eyelevel build a.anim -o -"), "would fill the terminal");
    Printed plain = expect(0, "eyelevel build a.anim -o b.anim");
    assert_null(strchr(plain.err, '\r'));
    assert_string_equal(plain.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(help_and_version_go_to_standard_output),
        SCRATCH_TEST(mistakes_are_named),
        SCRATCH_TEST(values_may_be_spelled_in_every_usual_way),
        SCRATCH_TEST(a_failure_is_one_json_document_too),
        SCRATCH_TEST(a_closed_or_full_standard_output_is_an_error),
        SCRATCH_TEST(a_pipe_gets_what_a_file_would),
        SCRATCH_TEST(only_a_terminal_gets_a_progress_bar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
