/* Every truncation of each kind of file, and changed bytes. */
#include "support/ripped.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>

enum {
    CHANGES = 500 /* for each file */
};

typedef struct Sample {
    const char *name, *damaged;
    bool binary; /* so that no shorter part of it is a whole file */
} Sample;

static const Sample SAMPLES[] = {
    {"hd.anim", "damaged.anim", true},   {"unit.grp", "damaged.grp", true},
    {"grid.png", "broken.png", true},    {"sheet.json", "damaged.json", false},
    {"flare.txt", "damaged.txt", false}, {"atlas.json", "damaged.json", false},
    {"keyed.tga", "broken.tga", true},   {"keyed.bmp", "broken.bmp", true},
    {"keyed.jpg", "broken.jpg", true},   {"dot.gif", "broken.gif", false},
};

/* Either the sprite can be written again, or the error names the file. */
static bool try_bytes(const Sample *sample, const uint8_t *data, size_t size) {
    ElError error = {0};
    save_bytes(sample->damaged, data, size);
    ElSprite *sprite = el_sprite_read(sample->damaged, &(ElReadOptions){.palette = "unit.pal"}, &error);
    if (!sprite) {
        assert_says(error.message, sample->damaged);
        return false;
    }
    assert_int_equal(error.kind, EL_ERROR_NONE);
    remove("again.anim");
    write_sprite(sprite, "again.anim");
    el_sprite_free(sprite);
    return true;
}

static void every_truncation_is_refused_or_whole(void **state) {
    (void)state;
    el_set_thread_count(1);
    for (const Sample *sample = SAMPLES; sample < SAMPLES + sizeof SAMPLES / sizeof *SAMPLES; sample++) {
        ElBuffer file = load_bytes(sample->name);
        assert_true(try_bytes(sample, file.data, file.size));
        for (size_t size = 0; size < file.size; size++) {
            assert_false(try_bytes(sample, file.data, size) && sample->binary);
        }
        el_buffer_free(&file);
    }
}

static void changed_bytes_give_a_sprite_or_an_error(void **state) {
    (void)state;
    uint64_t seed = 7;
    el_set_thread_count(1);
    for (const Sample *sample = SAMPLES; sample < SAMPLES + sizeof SAMPLES / sizeof *SAMPLES; sample++) {
        ElBuffer file = load_bytes(sample->name);
        int refused = 0;
        for (int trial = 0; trial < CHANGES; trial++) {
            uint8_t *byte = file.data + random_below(&seed, (uint32_t)file.size);
            uint8_t original = *byte;
            *byte = (uint8_t)random_below(&seed, 256);
            refused += !try_bytes(sample, file.data, file.size);
            *byte = original;
        }
        assert_true(refused > 0);
        el_buffer_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused_or_whole),
        cmocka_unit_test(changed_bytes_give_a_sprite_or_an_error),
    };
    return cmocka_run_group_tests(tests, enter_ripped_samples, leave_scratch);
}
