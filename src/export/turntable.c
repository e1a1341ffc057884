#include "eyelevel/export.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/vector.h"
#include "shape/model.h"

enum {
    DEFAULT_DIRECTIONS = 8
};

/* Texels by which a bound may pass a whole number through rounding alone. */
#define ROUNDING 0.001F

typedef struct Turntable {
    const ElModel *model;
    ElCamera camera; /* at heading 0 */
    ElSprite *sprite;
} Turntable;

ElTurntableOptions el_turntable_defaults(void) {
    return (ElTurntableOptions){.elevation = 0, .directions = DEFAULT_DIRECTIONS, .scale = 1};
}

static float heading_of(int direction, int directions) {
    return 360.0F * (float)direction / (float)directions;
}

/* Finds the box that holds the model's bounds at every heading, and aims the camera into it. */
static void fit_box(const ElModel *model, int directions, ElCamera *camera, int *width, int *height) {
    ElVector low;
    ElVector high;
    el_model_bounds(model, &low, &high);
    float side = 0;
    float top = INFINITY;
    float bottom = -INFINITY;
    for (int direction = 0; direction < directions; direction++) {
        ElAxes axes = el_axes(heading_of(direction, directions), camera->elevation);
        for (int i = 0; i < 8; i++) {
            ElVector corner = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
            ElVector seen = el_project(&axes, el_scale(corner, camera->zoom));
            side = el_maxf(side, fabsf(seen.x));
            top = el_minf(top, seen.y);
            bottom = el_maxf(bottom, seen.y);
        }
    }
    camera->column = ceilf(side - ROUNDING);
    camera->row = ceilf(-top - ROUNDING);
    *width = 2 * (int)camera->column;
    *height = (int)(camera->row + ceilf(bottom - ROUNDING));
}

static bool draw_direction(void *context, int direction, ElError *error) {
    const Turntable *turntable = context;
    ElFrame *frame = &turntable->sprite->frames[direction];
    ElCamera camera = turntable->camera;
    camera.heading = heading_of(direction, turntable->sprite->frame_count);
    ElPicture picture = {0};
    bool ok = el_model_draw(turntable->model, &camera, &picture, NULL, error) &&
              el_sprite_put(turntable->sprite, direction, &picture, error);
    frame->pose = 0;
    frame->heading = camera.heading;
    el_picture_free(&picture);
    return ok;
}

ElSprite *el_model_turntable(const ElModel *model, const ElTurntableOptions *options, ElError *error) {
    if (!(fabs(options->elevation) <= 90) || options->directions < 1 ||
        options->directions > EL_MAX_DIRECTIONS || options->scale < 1 || options->scale > EL_MAX_FRAME_SIDE) {
        el_error_set(error, EL_ERROR_USAGE,
                     "a turntable takes an elevation from -90 to 90, 1 to %d directions and a scale from 1",
                     EL_MAX_DIRECTIONS);
        return NULL;
    }
    Turntable turntable = {
        model, {.elevation = (float)options->elevation, .zoom = (float)options->scale}, NULL};
    int width = 0;
    int height = 0;
    fit_box(model, options->directions, &turntable.camera, &width, &height);
    if (el_max(width, height) > EL_MAX_FRAME_SIDE) {
        el_error_set(error, EL_ERROR_USAGE,
                     "at scale %d a frame would be %d x %d pixels; the limit is %d a side", options->scale,
                     width, height, EL_MAX_FRAME_SIDE);
        return NULL;
    }
    turntable.sprite =
        el_sprite_create(width, height, EL_LAYER_BIT(EL_DIFFUSE), options->directions, EL_STORE_EXACT, error);
    if (!turntable.sprite) {
        return NULL;
    }
    turntable.sprite->hard_edged = model->voxels != NULL;
    if (!el_parallel_for(options->directions, draw_direction, &turntable, error)) {
        el_sprite_free(turntable.sprite);
        return NULL;
    }
    return turntable.sprite;
}
