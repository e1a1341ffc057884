#include "jobs/export/models.h"

#include "core/parallel.h"
#include "core/progress.h"
#include "export/mesh.h"
#include "rebuild/memory.h"
#include "sprite/prune.h"

typedef struct Modelling {
    const ElUnit *unit;
    const int *frames;
    const ElExportOptions *options;
    ElModelTask *task;
    void *context;
    /* The first pose, or where nothing turns the first still. It sets the scale, and steadies other poses. */
    const ElSet *first_set;
    ElModel *first;
    float scale;
    ElTally done;
} Modelling;

ElExportOptions el_export_defaults(void) {
    return (ElExportOptions){.memory = EL_WORKING_MEMORY};
}

bool el_export_blame(const ElExportOptions *options, ElError *error) {
    if (options->input) {
        el_error_prefix(error, options->input);
    }
    return false;
}

const ElSet *el_set_of_frame(const ElSurvey *survey, int frame) {
    for (const ElSet *set = survey->sets; set < survey->sets + survey->set_count; set++) {
        for (int i = 0; i < set->count; i++) {
            if (set->frames[i] == frame) {
                return set;
            }
        }
    }
    return NULL;
}

static const ElSet *first_set(const ElSurvey *survey, ElTreatment treatment) {
    for (const ElSet *set = survey->sets; set < survey->sets + survey->set_count; set++) {
        if (set->treatment == treatment) {
            return set;
        }
    }
    return NULL;
}

static void keep_set(const ElSet *set, bool *kept) {
    for (int i = 0; i < set->count; i++) {
        kept[set->frames[i]] = true;
    }
}

bool el_export_prune(ElUnit *unit, int frame, ElError *error) {
    const ElSet *set = el_set_of_frame(&unit->survey, frame);
    if (!set || set->treatment != EL_CARVE) {
        return true; /* a still may lean on any other frame */
    }
    bool *kept = el_allocate((size_t)unit->sprite->frame_count, sizeof *kept, error);
    if (!kept) {
        return false;
    }
    keep_set(set, kept);
    keep_set(first_set(&unit->survey, EL_CARVE), kept);
    bool ok = el_sprite_prune(unit->sprite, kept, error);
    free(kept);
    return ok;
}

static ElModel *make_model(const Modelling *modelling, const ElSet *set, int frame, ElError *error) {
    const ElUnit *unit = modelling->unit;
    ElModel *model = set->treatment == EL_CARVE
                         ? el_model_carve_beside(modelling->first, unit->sprite, &unit->survey, set,
                                                 &modelling->options->model, error)
                         : el_model_lift(unit->sprite, &unit->survey, frame, error);
    if (!model) {
        el_export_blame(modelling->options, error);
    }
    return model;
}

static bool choose_scale(Modelling *modelling, const ElModel *model, ElError *error) {
    float height = 0;
    if (modelling->options->height == 0) {
        return true;
    }
    if (!el_mesh_height(model, &height, error)) {
        return el_export_blame(modelling->options, error);
    }
    modelling->scale = (float)modelling->options->height / height;
    return true;
}

/* It is left unmade where stills alone are wanted, at their own size. */
static bool make_first(Modelling *modelling, int count, ElError *error) {
    const ElSurvey *survey = &modelling->unit->survey;
    bool needed = modelling->options->height > 0;
    for (int i = 0; i < count; i++) {
        const ElSet *set = el_set_of_frame(survey, modelling->frames[i]);
        if (!set || set->treatment == EL_COPY) {
            el_error_set(error, EL_ERROR_USAGE, "has no model behind frame %d", modelling->frames[i]);
            return el_export_blame(modelling->options, error);
        }
        needed |= set->treatment == EL_CARVE;
    }
    const ElSet *pose = first_set(survey, EL_CARVE);
    const ElSet *set = pose ? pose : first_set(survey, EL_LIFT);
    if (!needed || !set) {
        return true;
    }
    modelling->first_set = set;
    modelling->first = make_model(modelling, set, set->frames[0], error);
    return modelling->first && choose_scale(modelling, modelling->first, error);
}

static bool run_task(void *context, int index, ElError *error) {
    Modelling *modelling = context;
    int frame = modelling->frames[index];
    const ElSet *set = el_set_of_frame(&modelling->unit->survey, frame);
    bool is_first = set == modelling->first_set && (set->treatment == EL_CARVE || frame == set->frames[0]);
    ElModel *own = is_first ? NULL : make_model(modelling, set, frame, error);
    const ElModel *model = is_first ? modelling->first : own;
    bool ok = model && modelling->task(modelling->context, index, model, modelling->scale, error);
    el_model_free(own);
    el_tally_add(&modelling->done, 1);
    return ok;
}

bool el_for_each_model(const ElUnit *unit, const int *frames, int count, const ElExportOptions *options,
                       ElModelTask *task, void *context, ElError *error) {
    if (options->height != 0 && !(options->height >= EL_MIN_HEIGHT && options->height <= EL_MAX_HEIGHT)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the height must be from %g to %g metres, not %g",
                       EL_MIN_HEIGHT, EL_MAX_HEIGHT, options->height);
    }
    Modelling modelling = {unit,
                           frames,
                           options,
                           task,
                           context,
                           .scale = 1,
                           .done = {.progress = options->progress, .total = count}};
    if (unit->model) {
        return choose_scale(&modelling, unit->model, error) &&
               task(context, 0, unit->model, modelling.scale, error);
    }
    bool ok = make_first(&modelling, count, error) &&
              el_parallel_for_at_most(el_poses_that_fit(unit->sprite, options->memory), count, run_task,
                                      &modelling, error);
    el_model_free(modelling.first);
    return ok;
}
