/* The stages that turn frames into a model. */
#include "core/parallel.h"
#include "shape/cache.h"
#include "shape/fuse.h"
#include "shape/model.h"
#include "shape/specks.h"
#include "shape/stereo.h"
#include "shape/underside.h"

/* How far from the axis the unit can reach: a view's width bounds it, less tightly between few views. */
static float reach_of(const ElViews *views) {
    float reach = 0;
    for (int i = 0; i < views->count; i++) {
        const ElView *view = &views->view[i];
        reach = el_maxf(reach, el_maxf(view->column, (float)view->width - view->column));
    }
    return reach * (views->count < 8 ? 1.5F : 1.1F);
}

static bool fuse_slice(void *context, int x, ElError *error) {
    (void)error;
    ElModel *model = context;
    EL_DISPATCH(el_fuse_slice)(&model->solid, &model->views, x);
    return true;
}

static bool find_surface(ElModel *model, ElError *error) {
    el_surface_free(&model->surface);
    return el_surface_find(&model->surface, &model->solid, error) &&
           el_surface_show(&model->surface, &model->views, error);
}

static bool fuse(ElModel *model, ElError *error) {
    return el_parallel_for(model->solid.size_x, fuse_slice, model, error) && find_surface(model, error);
}

static bool carve(ElModel *model, ElError *error) {
    ElSolid *solid = &model->solid;
    return el_solid_enclose(solid, &model->views, reach_of(&model->views), error) &&
           fuse(model, error) && (!el_views_lack_depth(&model->views) || (el_match_views(&model->views, error) && fuse(model, error))) &&
           el_close_undersides(solid, &model->surface, &model->views, error) &&
           el_remove_specks(solid, error);
}

static bool recall_or_carve(ElModel *model, const char *cache_folder, ElError *error) {
    if (!cache_folder) {
        return carve(model, error);
    }
    char *entry = el_cache_entry(cache_folder, &model->views, error);
    bool ok = entry && (el_cache_load(entry, &model->solid) ||
                        (carve(model, error) && el_cache_store(entry, &model->solid, error)));
    free(entry);
    return ok;
}

ElModel *el_model_carve(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                        const ElModelOptions *options, ElError *error) {
    double start = el_seconds();
    ElModel *model = el_allocate(1, sizeof *model, error);
    if (model && el_views_load(&model->views, sprite, survey, set, options->without, error)) {
        model->decode_seconds = el_seconds() - start;
        if (model->views.count == 0) {
            el_error_set(error, EL_ERROR_USAGE, "frame %d: no direction of its pose is left to carve from",
                         set->frames[0]);
        } else if (recall_or_carve(model, options->cache_folder, error) && find_surface(model, error)) {
            return model;
        }
    }
    el_model_free(model);
    return NULL;
}

ElModel *el_model_lift(const ElSprite *sprite, const ElSurvey *survey, int frame, ElError *error) {
    ElSet set = {.count = 1, .frames = {frame}};
    return el_model_carve(sprite, survey, &set, &(ElModelOptions){0}, error);
}
