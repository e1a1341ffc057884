/* The stages that turn frames into a model. */
#include "core/parallel.h"
#include "shape/cache.h"
#include "shape/fuse.h"
#include "shape/hull.h"
#include "shape/lift.h"
#include "shape/model.h"
#include "shape/pieces.h"
#include "shape/stereo.h"
#include "shape/underside.h"

static bool find_surface(ElModel *model, ElError *error) {
    el_surface_free(&model->surface);
    return el_surface_find(&model->surface, &model->solid, error) &&
           el_surface_show(&model->surface, &model->views, error);
}

static bool fuse(ElModel *model, ElError *error) {
    return el_fuse(&model->solid, &model->views, error) && find_surface(model, error);
}

/* With no measured depth the hull may bulge by more than one ladder, so a second round goes on from the
 * first. */
static bool match(ElModel *model, ElError *error) {
    if (!el_views_lack_depth(&model->views)) {
        return true;
    }
    int rounds = model->views.depth_scale.measured ? 1 : 2;
    bool ok = true;
    for (int round = 0; ok && round < rounds; round++) {
        ok = el_match_views(&model->views, error) && fuse(model, error);
    }
    return ok;
}

/* In a single view every link is hidden, so only a turntable's limbs are joined. */
static bool tidy(ElModel *model, ElError *error) {
    ElPieces pieces;
    bool ok = el_remove_specks(&model->solid, &pieces, error);
    if (ok && model->views.count > 1) {
        el_join_limbs(&model->solid, &pieces, &model->views);
    }
    free(pieces.runs);
    return ok;
}

static bool carve(ElModel *model, ElError *error) {
    ElSolid *solid = &model->solid;
    return el_enclose_hull(solid, &model->views, error) && fuse(model, error) && match(model, error) &&
           el_close_undersides(solid, &model->surface, &model->views, error) && tidy(model, error);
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

static ElModel *load(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, uint64_t without,
                     ElError *error) {
    double start = el_seconds();
    ElModel *model = el_allocate(1, sizeof *model, error);
    bool ok = model && el_views_load(&model->views, sprite, survey, set, without, error) &&
              (model->views.count > 0 ||
               EL_FAIL(error, EL_ERROR_USAGE, "frame %d: no picture is left to make its model from",
                       set->frames[0]));
    if (!ok) {
        el_model_free(model);
        return NULL;
    }
    model->decode_seconds = el_seconds() - start;
    return model;
}

static ElModel *finish(ElModel *model, bool shaped, ElError *error) {
    if (shaped && find_surface(model, error)) {
        model->light = el_fit_light(&model->views);
        return model;
    }
    el_model_free(model);
    return NULL;
}

ElModel *el_model_carve(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                        const ElModelOptions *options, ElError *error) {
    ElModel *model = load(el_sprite_bare(sprite), survey, set, options->without, error);
    model = finish(model, model && recall_or_carve(model, options->cache_folder, error), error);
    if (model && model->surface.count == 0) {
        el_error_set(error, EL_ERROR_INPUT,
                     "frame %d: nothing of its pose is left above the ground; check the calibration",
                     set->frames[0]);
        el_model_free(model);
        return NULL;
    }
    return model;
}

ElModel *el_model_lift(const ElSprite *sprite, const ElSurvey *survey, int frame, ElError *error) {
    ElModel *model = load(el_sprite_bare(sprite), survey, &(ElSet){.count = 1, .frames = {frame}}, 0, error);
    return finish(model, model && el_lift_solid(&model->solid, &model->views, error) && tidy(model, error),
                  error);
}
