/* The stages that turn frames into a model. */
#include "core/parallel.h"
#include "shape/cache.h"
#include "shape/completion.h"
#include "shape/mirror.h"
#include "shape/pieces.h"
#include "shape/reprojection.h"
#include "shape/steadying.h"

static bool carve(ElModel *model, const ElSolid *steady, ElError *error) {
    const ElViews *views = &model->views;
    ElSolid *solid = &model->solid;
    ElShapeEvidence evidence;
    ElPieces pieces = {0};
    bool ok = el_shape_evidence_gather(&evidence, views, el_node_spacing(views), error) &&
              el_complete_shape(&evidence, solid, error) &&
              (!steady || EL_DISPATCH(el_steady_solid)(solid, steady, error)) &&
              el_fit_silhouettes(solid, views, error) && el_remove_specks(solid, &pieces, error);
    if (ok) {
        el_join_limbs(solid, &pieces, views, &evidence.depths);
    }
    free(pieces.runs);
    el_shape_evidence_free(&evidence);
    return ok;
}

static bool recall_or_carve(ElModel *model, const ElSolid *steady, const char *cache_folder, ElError *error) {
    if (!cache_folder) {
        return carve(model, steady, error);
    }
    char *entry = el_cache_entry(cache_folder, &model->views, steady, error);
    bool ok = entry && (el_cache_load(entry, &model->solid) ||
                        (carve(model, steady, error) && el_cache_store(entry, &model->solid, error)));
    free(entry);
    return ok;
}

ElModel *el_model_load(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, uint64_t without,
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

static bool make_source(void *context, int index, ElError *error) {
    ElModel *model = context;
    ElSource *source = &model->sources[index];
    source->view = model->views.view[index];
    source->sight = EL_DISPATCH(el_sight_map)(&source->view, &model->surface, error);
    return source->sight != NULL;
}

ElModel *el_model_finish(ElModel *model, bool shaped, const ElModel *reference, ElError *error) {
    if (!shaped || !EL_DISPATCH(el_solid_surface)(&model->solid, &model->surface, error) ||
        !el_parallel_for(model->views.count, make_source, model, error)) {
        el_model_free(model);
        return NULL;
    }
    model->source_count = model->views.count;
    model->light = reference ? reference->light : el_fit_light(&model->views);
    el_add_mirror_sources(model);
    return model;
}

ElModel *el_model_carve(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                        const ElModelOptions *options, ElError *error) {
    return el_model_carve_beside(NULL, sprite, survey, set, options, error);
}

ElModel *el_model_carve_beside(const ElModel *reference, const ElSprite *sprite, const ElSurvey *survey,
                               const ElSet *set, const ElModelOptions *options, ElError *error) {
    ElModel *model = el_model_load(el_sprite_bare(sprite), survey, set, options->without, error);
    model = el_model_finish(
        model,
        model && recall_or_carve(model, reference ? &reference->solid : NULL, options->cache_folder, error),
        reference, error);
    if (model && model->surface.count == 0) {
        el_error_set(error, EL_ERROR_INPUT,
                     "frame %d: nothing of its pose is left above the ground; check the calibration",
                     set->frames[0]);
        el_model_free(model);
        return NULL;
    }
    return model;
}
