#include "units.h"

#include <math.h>

typedef struct View {
    const char *path; /* NULL if it is not asked for */
    double elevation;
    ElFormat format;
} View;

enum {
    VIEW_COUNT = 2 /* the unit, and its true view */
};

static bool prepare(const Arguments *arguments, View *views, ElError *error) {
    ElPaths outputs = {0};
    bool ok = true;
    for (View *view = views; ok && view < views + VIEW_COUNT && view->path; view++) {
        view->format = el_output_format(view->path, wanted_format(arguments), ".anim", error);
        ok = view->format != EL_FORMAT_NONE &&
             el_sprite_outputs(EL_ALL_LAYERS, view->path, &(ElWriteOptions){.format = view->format}, &outputs,
                               error);
    }
    ok = ok && el_outputs_prepare(&arguments->inputs, &outputs, error);
    el_paths_free(&outputs);
    return ok;
}

static bool draw(const Arguments *arguments, const ElScene *scene, const View *view, ElPaths *written,
                 int *frames, ElError *error) {
    ElSynthOptions options = el_synth_defaults();
    options.elevation = view->elevation;
    options.storage = el_format_storage(view->format);
    Bar bar;
    options.progress = start_bar(&bar);
    ElSprite *sprite = el_synth(scene, &options, error);
    end_bar(&bar);
    if (!sprite) {
        return blame(arguments->inputs.items[0], error);
    }
    *frames = sprite->frame_count;
    bool ok = el_output_write(sprite, view->path, view->format, &arguments->inputs, written, error);
    if (ok) {
        say("%s: %d frame%s", view->path, *frames, plural(*frames));
    }
    el_sprite_free(sprite);
    return ok;
}

bool run_synth(const Arguments *arguments, json_t *result, ElError *error) {
    const char *input = arguments->inputs.items[0];
    const char *truth = text_of(arguments, OPT_TRUTH);
    View views[VIEW_COUNT] = {
        {.path = text_of(arguments, OPT_OUTPUT),
         .elevation = truth ? NAN : number_or(arguments, OPT_ELEVATION, NAN)},
        {.path = truth, .elevation = number_or(arguments, OPT_ELEVATION, 0)},
    };
    ElScene *scene = el_scene_read(input, error);
    ElPaths written = {0};
    int frames = 0;
    bool ok = scene && prepare(arguments, views, error);
    for (const View *view = views; ok && view < views + VIEW_COUNT && view->path; view++) {
        ok = draw(arguments, scene, view, &written, &frames, error);
    }
    if (ok) {
        const ElCalibration calibration = el_scene_calibration(scene);
        ok = add_members(result,
                         json_pack("{s:o, s:o, s:i, s:o}", "input", json_text(input), "output",
                                   json_text(views->path), "frames", frames, "files", json_paths(&written)),
                         error) &&
             add_members(result, json_calibration(&calibration), error);
    }
    el_paths_free(&written);
    el_scene_free(scene);
    return ok;
}
