#include "misplaced.h"

#include "core/vector.h"
#include "samples.h"
#include "testing.h"
#include "units.h"

const int JITTER[DIRECTIONS][2] = {{0, 1}, {1, -1}, {-1, 0}, {0, 0}, {1, 1}, {-1, -1}, {1, 0}, {-1, 1}};

void put(ElSprite *sprite, int frame, ElPicture *picture) {
    assert_true(el_sprite_put(sprite, frame, picture, &(ElError){0}));
    el_picture_free(picture);
}

void move_frame(ElSprite *sprite, int frame, int right, int down) {
    ElPicture picture = picture_of(sprite, frame);
    picture.left += right;
    picture.top += down;
    put(sprite, frame, &picture);
}

ElSprite *jittered_walker(void) {
    ElSprite *sprite = synth_unit("{" SHEET WALKER ", " STRIDE "}", NULL);
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        move_frame(sprite, frame, JITTER[frame % DIRECTIONS][0], JITTER[frame % DIRECTIONS][1]);
    }
    return sprite;
}

/* Moves each texel of a unit that is drawn twice too large to where an eye would see it. */
ElSprite *in_perspective(float eye_distance, float aim_dy) {
    ElCalibration truth;
    ElSprite *fine = synth_unit(
        "{'scale': 4, 'directions': 8, 'layers': ['ao_depth'], 'camera': {'tilt': 40, 'box': [240, 240],"
        " 'ground_dy': 80, 'levels_per_px': -0.8}, " WALKER "}",
        &truth);
    ElSprite *sprite =
        el_sprite_create(160, 160, EL_LAYER_BIT(EL_DIFFUSE), DIRECTIONS, EL_STORE_EXACT, &(ElError){0});
    assert_non_null(sprite);
    sprite->hard_edged = true;
    float rise = 50 - aim_dy;
    for (int d = 0; d < DIRECTIONS; d++) {
        ElPicture from = picture_of(fine, d);
        ElPicture to;
        assert_true(el_picture_create(&to, 160, 160, sprite->layers, &(ElError){0}));
        for (int i = 0; i < from.width * from.height; i++) {
            int row = from.top + i / from.width;
            double distance = (from.layers[EL_AO_DEPTH][i].a - truth.centre_level) / truth.levels_per_px -
                              (80 - 2 * rise) * tanf(el_radians(40));
            double scale = 0.5 / (1 + distance / 2 / eye_distance);
            if (from.layers[EL_DIFFUSE][i].a >= 128) {
                to.layers[EL_DIFFUSE][(int)(130 - rise + (row + 0.5 - 200 + 2 * rise) * scale) * 160 +
                                      (int)(80 + (from.left + i % from.width + 0.5 - 120) * scale)] =
                    from.layers[EL_DIFFUSE][i];
            }
        }
        put(sprite, d, &to);
        el_picture_free(&from);
        sprite->frames[d].pose = 0;
        sprite->frames[d].heading = 45 * (float)d;
    }
    el_sprite_free(fine);
    return sprite;
}

void assert_sound(const ElSurvey *survey, double tilt) {
    for (int i = 0; i < survey->set_count; i++) {
        assert_int_equal(survey->sets[i].treatment, EL_CARVE);
        assert_true(survey->sets[i].iou > 0.985);
    }
    assert_near(survey->calibration.tilt, tilt, 1.5);
}

void release(ElSprite *sprite, ElSurvey *survey) {
    el_survey_free(survey);
    el_sprite_free(sprite);
}
