#include "views/view.h"

#include "calibrate/frame_camera.h"
#include "calibrate/values.h"
#include "core/parallel.h"

/* What depth is written with when the source's tells nothing: a stock infantry unit's scale. */
static const ElDepthScale STAND_IN_SCALE = {.at_centre = 52, .per_texel = -0.78F, .clip_level = 256};

typedef struct Loading {
    ElViews *views;
    const ElSprite *sprite;
    const ElCalibration *calibration;
    const ElSet *set;
    int directions[EL_MAX_DIRECTIONS]; /* by view */
    float areas[EL_MAX_DIRECTIONS];
} Loading;

static float covered_area(const ElView *view) {
    int sum = 0;
    for (int at = 0; at < el_view_area(view); at++) {
        sum += view->coverage[at];
    }
    return (float)sum / 255;
}

/* All but the maps. */
static ElView view_of(const ElSprite *sprite, const ElCalibration *calibration, const ElSet *set,
                      int direction, const ElPicture *frame) {
    unsigned cut_off = 0;
    for (ElEdge edge = 0; edge < EL_EDGE_COUNT; edge++) {
        cut_off |= (unsigned)(set->cut_off[edge] >> direction & 1) << edge;
    }
    ElProjection camera = el_frame_camera(sprite, calibration, set, direction);
    return (ElView){.camera = el_projection_from(camera, -EL_VIEW_MARGIN, -EL_VIEW_MARGIN),
                    .heading = set->headings[direction],
                    .weight = 1,
                    .cut_off = cut_off,
                    .width = frame->width + 2 * EL_VIEW_MARGIN,
                    .height = frame->height + 2 * EL_VIEW_MARGIN};
}

static bool load_view(void *context, int index, ElError *error) {
    Loading *loading = context;
    const ElSet *set = loading->set;
    int direction = loading->directions[index];
    ElPicture frame;
    if (!el_sprite_get(loading->sprite, set->frames[direction], EL_ALL_LAYERS, &frame, error)) {
        return false;
    }
    bool depthless = !el_has_depth_scale(loading->calibration) || set->depthless >> direction & 1;
    ElPixel *depth = frame.layers[EL_AO_DEPTH];
    for (int at = 0; depth && depthless && at < frame.width * frame.height; at++) {
        depth[at].a = 0;
    }
    ElView *view = &loading->views->view[index];
    *view = view_of(loading->sprite, loading->calibration, set, direction, &frame);
    bool ok = EL_DISPATCH(el_view_fill)(view, &frame, &loading->views->pools[index], error);
    loading->areas[index] = ok ? covered_area(view) : 0;
    el_picture_free(&frame);
    return ok;
}

static ElDepthScale depth_scale(const ElSprite *sprite, const ElSurvey *survey) {
    const ElCalibration *calibration = &survey->calibration;
    if (!el_has_depth_scale(calibration)) {
        return STAND_IN_SCALE;
    }
    return (ElDepthScale){
        .at_centre = (float)calibration->centre_level,
        .ground = (float)(calibration->ground_dy / sprite->texel_size),
        .per_texel = (float)(calibration->levels_per_px * sprite->texel_size),
        .clip_level = survey->clip_level,
    };
}

static void start_views(ElViews *views, const ElSprite *sprite, const ElSurvey *survey) {
    *views = (ElViews){.tilt = (float)survey->calibration.tilt,
                       .layers = sprite->layers,
                       .hard_edged = sprite->hard_edged,
                       .depth_scale = depth_scale(sprite, survey)};
}

bool el_views_of_still(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, int frame,
                       const ElPicture *picture, ElError *error) {
    start_views(views, sprite, survey);
    ElView *view = &views->view[views->count++];
    *view = view_of(sprite, &survey->calibration, &(ElSet){.count = 1, .frames = {frame}}, 0, picture);
    bool ok = EL_DISPATCH(el_view_fill)(view, picture, &views->pools[0], error);
    views->size = ok ? sqrtf(covered_area(view)) : 0;
    return ok;
}

bool el_views_load(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                   uint64_t without, ElError *error) {
    start_views(views, sprite, survey);
    Loading loading = {.views = views, .sprite = sprite, .calibration = &survey->calibration, .set = set};
    for (int direction = 0; direction < set->count; direction++) {
        bool left_out = (without | set->repeats | set->mirrors) >> direction & 1;
        if (!left_out && sprite->frames[set->frames[direction]].width > 0) {
            loading.directions[views->count++] = direction;
        }
    }
    bool ok = el_parallel_for(views->count, load_view, &loading, error);
    float mean_area = 0;
    for (int i = 0; i < views->count; i++) {
        mean_area += loading.areas[i] / (float)views->count;
    }
    views->size = sqrtf(mean_area);
    return ok;
}

void el_views_free(ElViews *views) {
    for (int i = 0; i < views->count; i++) {
        el_pool_free(&views->pools[i]);
    }
    views->count = 0;
}
