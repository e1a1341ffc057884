/* Models from frames that show no real object, under any calibration. A user's ruling can ask for that, and
 * the kernels read without bounds checks: this is mostly for the sanitizers. */
#include "core/vector.h"
#include "eyelevel/model.h"
#include "support/testing.h"

enum {
    CASES = 200,
    LONGEST_SIDE = 28,
};

static int random_between(uint64_t *seed, int low, int high) {
    return low + (int)random_below(seed, (uint32_t)(high - low + 1));
}

static void put_junk(ElSprite *sprite, int frame, uint64_t *seed) {
    ElError error = {0};
    ElPicture picture;
    int width = random_between(seed, 1, LONGEST_SIDE);
    int height = random_between(seed, 1, LONGEST_SIDE);
    assert_true(el_picture_create(&picture, width, height, sprite->layers, &error));
    picture.left = 16 - width / 2 + random_between(seed, -2, 2);
    picture.top = 16 - height / 2 + random_between(seed, -2, 2);
    uint32_t solidity = random_below(seed, 200);
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        uint8_t *bytes = (uint8_t *)picture.layers[layer];
        for (int at = 0; bytes && at < 4 * width * height; at++) {
            bool opaque =
                layer == EL_DIFFUSE && at % 4 == 3 && (at == 3 || random_below(seed, 100) < solidity);
            bytes[at] = opaque ? 255 : (uint8_t)random_below(seed, 256);
        }
    }
    assert_true(el_sprite_put(sprite, frame, &picture, &error));
    el_picture_free(&picture);
}

static void assert_draws_within_bounds(const ElModel *model, uint64_t *seed) {
    ElError error = {0};
    ElCamera camera = {(float)random_below(seed, 360), (float)random_between(seed, -90, 90),
                       (float)random_between(seed, 1, 3), 0.3F, 0.6F};
    ElPicture picture;
    ElDrawCounts counts;
    assert_true(el_model_draw(model, &camera, &picture, &counts, &error));
    ElVector low;
    ElVector high;
    el_model_bounds(model, &low, &high);
    assert_true((float)el_max(picture.width, picture.height) <=
                (el_length(el_subtract(high, low)) + 6) * camera.zoom);
    assert_in_range(counts.covered, counts.unseen, picture.width * picture.height);
    assert_true(fabsf(el_model_distance(model, low)) <= 4);
    assert_int_equal(el_model_colour(model, high).a % 255, 0);
    el_picture_free(&picture);
}

static void junk_gives_a_model_or_a_message(void **state) {
    (void)state;
    int carved = 0;
    for (uint64_t number = 0; number < CASES; number++) {
        uint64_t seed = number;
        ElError error = {0};
        ElSet set = {.count = random_between(&seed, 1, 9)};
        ElLayerSet layers = random_below(&seed, 2) ? EL_ALL_LAYERS : random_below(&seed, EL_ALL_LAYERS) | 1;
        ElSprite *sprite = el_sprite_create(32, 32, layers, set.count, EL_STORE_EXACT, &error);
        for (int i = 0; i < set.count; i++) {
            set.frames[i] = i;
            set.headings[i] = (float)random_below(&seed, 360);
            put_junk(sprite, i, &seed);
        }
        ElSurvey survey = {
            .calibration = {random_between(&seed, 10, 65), random_between(&seed, -9, 9) / 3.0,
                            random_between(&seed, -10, 60),
                            random_below(&seed, 4) ? -random_between(&seed, 2, 300) / 100.0 : NAN,
                            random_below(&seed, 256), 1, 0, NAN},
            .clip_level = random_between(&seed, 100, 256)};
        ElModel *lifted = el_model_lift(sprite, &survey, 0, &error);
        assert_non_null(lifted);
        assert_draws_within_bounds(lifted, &seed);
        ElModel *model = el_model_carve(sprite, &survey, &set, &(ElModelOptions){0}, &error);
        if (model) {
            assert_draws_within_bounds(model, &seed);
            carved++;
        } else {
            assert_says(error.message, "nothing of its pose is left");
        }
        el_model_free(lifted);
        el_model_free(model);
        el_sprite_free(sprite);
    }
    assert_true(carved > CASES / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(junk_gives_a_model_or_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
