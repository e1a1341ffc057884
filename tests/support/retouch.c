#include "retouch.h"

#include "core/vector.h"
#include "eyelevel/unit.h"
#include "samples.h"
#include "testing.h"
#include "units.h"

#include <stdio.h>
#include <stdlib.h>

ElSprite *plain_walker(const char *keys) {
    char scene[4096];
    snprintf(scene, sizeof scene,
             "{%s 'layers': ['diffuse'], 'camera': {'tilt': %d, 'box': [%d, %d], 'ground_dy': %d}, " WALKER
             "}",
             keys, WALKER_TILT, WALKER_WIDTH, WALKER_HEIGHT, WALKER_GROUND - WALKER_HEIGHT / 2);
    return synth_unit(scene, NULL);
}

ElImage box_image(const ElSprite *sprite, int frame) {
    ElError error = {0};
    ElImage image;
    ElPicture picture;
    assert_true(el_image_create(&image, sprite->box_width, sprite->box_height, &error));
    assert_true(el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, &error));
    el_image_paste(el_layer_image(&picture, EL_DIFFUSE), image, picture.left, picture.top);
    el_picture_free(&picture);
    return image;
}

ElSprite *retouched(ElSprite *sprite, Brush *brush) {
    ElError error = {0};
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElImage before = box_image(sprite, frame);
        ElPicture after;
        assert_true(el_picture_create(&after, before.width, before.height, sprite->layers, &error));
        for (int i = 0; i < before.width * before.height; i++) {
            ElPixel pixel = brush(before, sprite->frames[frame].heading, i % before.width, i / before.width);
            after.layers[EL_DIFFUSE][i] = pixel.a > 0 ? pixel : (ElPixel){0};
        }
        assert_true(el_sprite_put(sprite, frame, &after, &error));
        el_picture_free(&after);
        el_image_free(&before);
    }
    return sprite;
}

ElSprite *shipped(const ElSprite *sprite) {
    sprite->store->shadow.kind = EL_SHADOW_FIND;
    write_sprite(sprite, "art.png");
    return read_sprite("art.png", NULL);
}

ElSprite *rebuilt(const ElSprite *sprite, int scale, int dx, int dy) {
    ElError error = {0};
    ElSurveyOptions camera = el_survey_defaults();
    camera.given.tilt = WALKER_TILT;
    camera.given.axis_dx = dx;
    camera.given.ground_dy = sprite->box_height * ((double)WALKER_GROUND / WALKER_HEIGHT - 0.5) + dy;
    ElRebuildOptions options = el_rebuild_defaults();
    options.scale = scale;
    ElSurvey survey;
    assert_true(el_survey(sprite, &camera, &survey, &error));
    assert_int_equal(el_survey_figures(&survey).carved, sprite->frame_count);
    ElSprite *result = el_rebuild(sprite, &survey, &options, NULL, &error);
    assert_string_equal(error.message, "");
    el_survey_free(&survey);
    return result;
}

double coverage_error(const ElSprite *wanted, const ElSprite *got) {
    assert_int_equal(got->box_width, wanted->box_width);
    assert_int_equal(got->box_height, wanted->box_height);
    double error = 0;
    double coverage = 0;
    for (int frame = 0; frame < wanted->frame_count; frame++) {
        ElImage a = box_image(wanted, frame);
        ElImage b = box_image(got, frame);
        for (int i = 0; i < a.width * a.height; i++) {
            error += abs(a.pixels[i].a - b.pixels[i].a);
            coverage += a.pixels[i].a;
        }
        el_image_free(&a);
        el_image_free(&b);
    }
    return 100 * error / coverage;
}

ElPixel laid_over(ElPixel top, ElPixel under) {
    float alpha = el_lerp(under.a, 255, (float)top.a / 255);
    float share = alpha > 0 ? (float)top.a / alpha : 0;
    return (ElPixel){el_to_byte(el_lerp(under.r, top.r, share)), el_to_byte(el_lerp(under.g, top.g, share)),
                     el_to_byte(el_lerp(under.b, top.b, share)), el_to_byte(alpha)};
}

ElPixel hard_edges(ElImage frame, float heading, int x, int y) {
    (void)heading;
    ElPixel pixel = el_pixel_at(frame, x, y);
    pixel.a = pixel.a >= EL_HALF_COVERED ? 255 : 0;
    return pixel;
}

ElPixel black_outline(ElImage frame, float heading, int x, int y) {
    (void)heading;
    return laid_over(el_pixel_at(frame, x, y), (ElPixel){0, 0, 0, el_clear_sides(frame, x, y) < 4 ? 255 : 0});
}
