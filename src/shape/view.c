#include "shape/view.h"

#include "core/parallel.h"
#include "shape/maps.h"

/* What depth is written with when the source's tells nothing: a stock infantry unit's scale. */
static const ElDepthScale STAND_IN_SCALE = {.at_centre = 52, .per_texel = -0.78F, .clip_level = 256};

typedef struct Loading {
    ElViews *views;
    const ElSprite *sprite;
    const ElCalibration *calibration;
    int frames[EL_MAX_DIRECTIONS];
} Loading;

float *el_view_map(const ElView *view, ElPool *pool, ElError *error) {
    return el_pool_allocate(pool, el_view_area(view) + EL_MAP_SLACK, sizeof(float), error);
}

static bool allocate_maps(ElView *view, ElError *error) {
    float **maps[] = {&view->coverage, &view->outline, &view->depth, &view->trust, &view->front};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        *maps[i] = el_view_map(view, &view->pool, error);
        if (!*maps[i]) {
            return false;
        }
    }
    view->texels = el_pool_allocate(&view->pool, el_view_area(view), sizeof(ElTexel), error);
    return view->texels != NULL;
}

static bool load_view(void *context, int index, ElError *error) {
    const Loading *loading = context;
    const ElSprite *sprite = loading->sprite;
    ElView *view = &loading->views->view[index];
    ElPicture frame;
    if (!el_sprite_get(sprite, loading->frames[index], EL_ALL_LAYERS, &frame, error)) {
        return false;
    }
    ElCamera camera = el_source_camera(sprite, loading->calibration);
    view->axes = el_axes(view->heading, loading->views->tilt);
    view->width = frame.width + 2 * EL_VIEW_MARGIN;
    view->height = frame.height + 2 * EL_VIEW_MARGIN;
    view->column = camera.column - (float)frame.left / (float)sprite->texel_size + EL_VIEW_MARGIN - 0.5F;
    view->row = camera.row - (float)frame.top / (float)sprite->texel_size + EL_VIEW_MARGIN - 0.5F;
    bool allocated = allocate_maps(view, error);
    if (allocated) {
        EL_DISPATCH(el_unpack_frame)(view, &frame);
        EL_DISPATCH(el_measure_outline)(view);
        EL_DISPATCH(el_read_depth)(view, &loading->views->depth_scale, loading->views->tilt);
        EL_DISPATCH(el_extend_depth)(view);
    }
    el_picture_free(&frame);
    return allocated;
}

static ElDepthScale depth_scale(const ElSprite *sprite, const ElSurvey *survey) {
    const ElCalibration *calibration = &survey->calibration;
    if (isnan(calibration->levels_per_px + calibration->centre_level)) {
        return STAND_IN_SCALE;
    }

    return (ElDepthScale){
        .at_centre = (float)calibration->centre_level,
        .ground = (float)(calibration->ground_dy / sprite->texel_size),
        .per_texel = (float)(calibration->levels_per_px * sprite->texel_size),
        .clip_level = survey->clip_level,
        .measured = true,
    };
}

bool el_views_load(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                   uint64_t without, ElError *error) {
    *views = (ElViews){.tilt = (float)survey->calibration.tilt,
                       .layers = sprite->layers,
                       .hard_edged = sprite->hard_edged,
                       .depth_scale = depth_scale(sprite, survey)};
    Loading loading = {views, sprite, &survey->calibration, {0}};
    for (int direction = 0; direction < set->count; direction++) {
        int frame = set->frames[direction];
        if (!((without | set->repeats) >> direction & 1) && sprite->frames[frame].width > 0) {
            views->view[views->count].heading = set->headings[direction];
            loading.frames[views->count++] = frame;
        }
    }
    return el_parallel_for(views->count, load_view, &loading, error);
}

void el_views_free(ElViews *views) {
    for (int i = 0; i < views->count; i++) {
        el_pool_free(&views->view[i].pool);
    }
    views->count = 0;
}
