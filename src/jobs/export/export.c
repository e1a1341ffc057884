/* A file for each of a unit's models. */
#include "core/error.h"
#include "export/model_file.h"
#include "jobs/export/models.h"

static bool write_model(void *context, int index, const ElModel *model, float scale, ElError *error) {
    const ElPaths *paths = context;
    return el_model_write_scaled(model, scale, paths->items[index], error);
}

bool el_export(const ElUnit *unit, const int *frames, const ElPaths *paths, const ElExportOptions *options,
               ElError *error) {
    if (unit->model && paths->count != 1) {
        return EL_FAIL(error, EL_ERROR_USAGE, "a unit that is a model goes to one file, not %d",
                       paths->count);
    }
    for (int i = 0; options->height != 0 && i < paths->count; i++) {
        if (!el_path_has_extension(paths->items[i], ".glb")) {
            return EL_FAIL_AT(error, "height", EL_ERROR_USAGE, "%s: only a .glb can be given a height",
                              paths->items[i]);
        }
    }
    return el_for_each_model(unit, frames, paths->count, options, write_model, (void *)paths, error);
}
