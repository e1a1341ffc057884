#include "shape/mirror.h"

/* Against 1 for the pose's own frames. */
static const float MIRROR_WEIGHT = 0.2F;

/* Degrees within which a frame stands for a heading. */
static const float SAME_HEADING = 5.0F;

static bool has_heading(const ElViews *views, float heading) {
    bool found = false;
    for (int i = 0; i < views->count; i++) {
        found |= fabsf(remainderf(views->view[i].heading - heading, 360)) < SAME_HEADING;
    }
    return found;
}

void el_add_mirror_sources(ElModel *model) {
    for (int i = 0; i < model->views.count && model->source_count < EL_MAX_DIRECTIONS; i++) {
        ElSource mirrored = model->sources[i];
        mirrored.borrowed = true;
        mirrored.view.weight = MIRROR_WEIGHT;
        mirrored.view.camera.axes = el_mirrored_axes(mirrored.view.camera.axes);
        mirrored.view.heading = -mirrored.view.heading;
        if (!has_heading(&model->views, mirrored.view.heading)) {
            model->sources[model->source_count++] = mirrored;
        }
    }
}
