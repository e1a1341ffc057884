#include "units.h"

#include "testing.h"

#include <string.h>

ElScene *try_scene(const char *text, ElError *error) {
    char json[8192];
    size_t size = strlen(text);
    assert_in_range(size, 0, sizeof json);
    for (size_t i = 0; i < size; i++) {
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    }
    return el_scene_parse(json, size, error);
}

static ElSprite *synth(const char *text, ElSynthOptions options, ElCalibration *truth) {
    ElError error = {0};
    ElScene *scene = try_scene(text, &error);
    assert_string_equal(error.message, "");
    ElSprite *sprite = el_synth(scene, &options, &error);
    assert_string_equal(error.message, "");
    if (truth) {
        *truth = el_scene_calibration(scene);
    }
    el_scene_free(scene);
    return sprite;
}

ElSprite *synth_unit(const char *text, ElCalibration *truth) {
    return synth(text, el_synth_defaults(), truth);
}

ElSprite *synth_compressed_unit(const char *text, ElCalibration *truth) {
    ElSynthOptions options = el_synth_defaults();
    options.storage = EL_STORE_BLOCKS;
    return synth(text, options, truth);
}

ElSprite *synth_unlabelled_unit(const char *text, ElCalibration *truth) {
    ElSprite *sprite = synth_unit(text, truth);
    for (int i = 0; i < sprite->frame_count; i++) {
        sprite->frames[i].pose = EL_NO_POSE;
        sprite->frames[i].heading = 0;
    }
    return sprite;
}

ElSprite *synth_true_view(const char *text, double elevation) {
    ElSynthOptions options = el_synth_defaults();
    options.elevation = elevation;
    return synth(text, options, NULL);
}
