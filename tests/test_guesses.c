/* The mask of guessed pixels that a folder keeps for later reports. */
#include "jobs/output/guesses.h"
#include "support/models.h"
#include "support/samples.h"
#include "support/shell.h"

#define ROOFED                                                                                               \
    "{'camera': {'tilt': 45, 'box': [81, 120]}, 'parts': [{'shape': 'box', 'at': [6, 0, 22], 'size': [12, "  \
    "10, 44]},"                                                                                              \
    "{'shape': 'box', 'at': [6, 0, 47], 'size': [50, 44, 6]}]}"

static void it_comes_back_whole_or_not_at_all(void **state) {
    (void)state;
    ElError error = {0};
    Specimen specimen = make_specimen(ROOFED);
    ElRebuildOptions options = el_rebuild_defaults();
    ElSprite *mask = NULL;
    ElSprite *built =
        el_rebuild_with_guesses(specimen.sprite, &specimen.survey, &options, NULL, &mask, &error);
    ElFiles files = {0};
    assert_true(built && mask->frames[0].width > 0 && el_guesses_add("out.anim", 7, mask, &files, &error));
    const ElNewFile *file = files.items;
    save_bytes(file->path, file->contents.data, file->contents.size);
    ElSprite *read = NULL;
    assert_true(el_guesses_read("out.anim", 7, built, &read, &error) && read);
    assert_int_equal(sprite_difference(mask, read, EL_DIFFUSE), 0);
    el_sprite_free(read);
    assert_true(el_guesses_read("out.anim", 8, built, &read, &error) && !read);
    for (size_t size = 0; size < file->contents.size; size += 37) {
        save_bytes(file->path, file->contents.data, size);
        assert_true(el_guesses_read("out.anim", 7, built, &read, &error) && !read);
    }
    el_files_free(&files);
    el_sprite_free(mask);
    el_sprite_free(built);
    free_specimen(&specimen);
}

static void a_later_report_shows_what_the_first_would_have(void **state) {
    (void)state;
    save_unit("in/a.anim", ROOFED);
    expect(0, "eyelevel build in -o first --report first.html && eyelevel build in -o later &&"
              "eyelevel build in -o later --report later.html && cmp first/.eyelevel/a.anim.js "
              "later/.eyelevel/a.anim.js");
    expect(1, "rm later/.eyelevel/a.anim.js later/.eyelevel/a.anim.guessed && eyelevel build in -o later "
              "--report later.html ;"
              "cmp first/.eyelevel/a.anim.js later/.eyelevel/a.anim.js");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(it_comes_back_whole_or_not_at_all),
        SCRATCH_TEST(a_later_report_shows_what_the_first_would_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
