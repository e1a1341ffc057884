/* One unit outside a batch, with the calibration file and the relatives that a batch would give it. */
#include "core/file.h"
#include "jobs/unit/calibration_folder.h"
#include "jobs/unit/name.h"
#include "jobs/unit/pair.h"
#include "jobs/unit/unit.h"

/* Release `*calibration` with free, after a failure too. */
static bool find_family(const char *path, const ElUnitOptions *options, char **calibration, ElFamily *family,
                        ElError *error) {
    return el_calibration_find(options, path, NULL, calibration, error) &&
           el_family_find(&(ElOutcome){.input = (char *)path, .calibration = *calibration}, 1, options,
                          family, error);
}

static bool survey(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    ElFamily family = {0};
    bool ok = find_family(path, options, &unit->calibration, &family, error);
    ElUnitOptions own = *options;
    own.calibration = unit->calibration;
    ok = ok && el_pair_survey(&(ElPairing){path, &own, family.kin, &options->survey, false}, unit, error);
    if (ok && family.kin->hull.path) {
        unit->parent = el_string_print(error, "%s", family.kin->hull.path);
        ok = unit->parent != NULL;
    }
    el_family_free(&family);
    return ok;
}

bool el_unit_open(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    bool ok = el_unit_read(path, options, unit, error) && (unit->model || survey(path, options, unit, error));
    unit->name = ok ? el_unit_name(path, error) : NULL;
    if (!unit->name) {
        el_unit_free(unit);
    }
    return unit->name != NULL;
}

bool el_unit_inputs(const char *path, const ElUnitOptions *options, ElPaths *paths, ElError *error) {
    char *calibration = NULL;
    ElFamily family = {0};
    bool ok = el_unit_own_inputs(path, options, paths, error) &&
              find_family(path, options, &calibration, &family, error) &&
              el_kin_inputs(family.kin, &options->read, paths, error);
    el_family_free(&family);
    free(calibration);
    return ok;
}
