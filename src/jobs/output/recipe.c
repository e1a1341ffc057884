/* Each struct of options is copied field by field, with no field named. So a new option stops the build here,
 * until it is either KEYED or shown to leave the output alone. */
#include "jobs/output/recipe.h"

#include "core/file.h"
#include "core/fingerprint.h"
#include "jobs/hash.h"
#include "jobs/unit/unit.h"

#include <inttypes.h>
#include <xxhash.h>

#pragma GCC diagnostic error "-Wmissing-field-initializers"

#define KEYED(field) (el_buffer_add(key, &(field), sizeof(field)), (field))
#define BY_CONTENT(field) (field) /* what it points to is hashed */
#define NO_EFFECT(field) (field)

static ElReadOptions key_read(const ElReadOptions *read, ElBuffer *key) {
    const ElGrid *grid = &read->grid;
    return (ElReadOptions){{KEYED(grid->cell_width), KEYED(grid->cell_height), KEYED(grid->directions),
                            KEYED(grid->half_turn), KEYED(grid->by_rows), KEYED(grid->first),
                            KEYED(grid->turn)},
                           BY_CONTENT(read->palette),
                           KEYED(read->keep_shadows)};
}

static ElSurveyOptions key_survey(const ElSurveyOptions *survey, ElBuffer *key) {
    for (int i = 0; i < survey->ruling_count; i++) {
        const ElRuling *ruling = &survey->rulings[i];
        (void)(ElRuling){KEYED(ruling->first), KEYED(ruling->last), KEYED(ruling->treatment)};
    }
    el_buffer_u8(key, survey->corrections != NULL);
    for (int i = 0; survey->corrections && i < survey->correction_count; i++) {
        const ElCorrection *given = &survey->corrections[i];
        (void)(ElCorrection){KEYED(given->frame), KEYED(given->heading), KEYED(given->turn), KEYED(given->dx),
                             KEYED(given->dy)};
    }
    const ElCalibration *camera = &survey->given;
    return (ElSurveyOptions){{KEYED(camera->tilt), KEYED(camera->axis_dx), KEYED(camera->ground_dy),
                              KEYED(camera->levels_per_px), KEYED(camera->centre_level),
                              NO_EFFECT(camera->iou), KEYED(camera->eye_distance), KEYED(camera->aim_dy)},
                             BY_CONTENT(survey->rulings),
                             KEYED(survey->ruling_count),
                             KEYED(survey->without),
                             BY_CONTENT(survey->corrections),
                             KEYED(survey->correction_count)};
}

static ElRebuildOptions key_rebuild(const ElRebuildOptions *rebuild, ElBuffer *key) {
    return (ElRebuildOptions){KEYED(rebuild->elevation),
                              KEYED(rebuild->source_elevation),
                              KEYED(rebuild->stills),
                              KEYED(rebuild->directions),
                              KEYED(rebuild->scale),
                              NO_EFFECT(rebuild->storage),
                              {KEYED(rebuild->model.without), NO_EFFECT(rebuild->model.cache_folder)},
                              NO_EFFECT(rebuild->progress),
                              NO_EFFECT(rebuild->memory)};
}

static ElBuildOptions key_build(const ElBuildOptions *build, ElBuffer *key) {
    const ElUnitOptions *unit = &build->unit;
    return (ElBuildOptions){{key_read(&unit->read, key), key_survey(&unit->survey, key),
                             BY_CONTENT(unit->calibration), BY_CONTENT(unit->bands), BY_CONTENT(unit->mask)},
                            key_rebuild(&build->rebuild, key),
                            KEYED(build->format),
                            NO_EFFECT(build->hd2), /* but whether there is a twin has */
                            NO_EFFECT(build->report),
                            KEYED(build->store_tilt),
                            NO_EFFECT(build->force),
                            NO_EFFECT(build->command),
                            KEYED(build->target),
                            BY_CONTENT(build->retouch)};
}

bool el_recipe(const ElOutcome *outcome, const ElBuildOptions *options, const ElKin *kin, uint64_t retouches,
               uint64_t *recipe, ElError *error) {
    ElBuffer key = {0};
    el_buffer_print(&key, "%s %d %d %d %" PRIx64, EL_FINGERPRINT, outcome->twin_output != NULL,
                    kin->is_turret, kin->chained, retouches);
    key_build(options, &key);
    ElPaths inputs = {0};
    bool ok = el_buffer_check(&key, error) &&
              el_unit_own_inputs(outcome->input, &options->unit, &inputs, error) &&
              el_kin_inputs(kin, &options->unit.read, &inputs, error);
    *recipe = XXH3_64bits(key.data, key.size);
    for (int i = 0; ok && i < inputs.count; i++) {
        if (el_path_kind(inputs.items[i]) == EL_PATH_STREAM) {
            *recipe = EL_NO_RECIPE;
            break;
        }
        ok = el_hash_file(inputs.items[i], recipe, error);
    }
    el_paths_free(&inputs);
    el_buffer_free(&key);
    return ok;
}
