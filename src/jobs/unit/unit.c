#include "jobs/unit/unit.h"

#include "core/file.h"
#include "core/parallel.h"
#include "eyelevel/bands.h"
#include "eyelevel/calibration.h"
#include "eyelevel/export.h"
#include "formats/sprites/files.h"
#include "formats/sprites/sheet.h"
#include "jobs/unit/calibration_folder.h"

#include <math.h>
#include <string.h>

ElUnitOptions el_unit_defaults(void) {
    return (ElUnitOptions){.survey = el_survey_defaults()};
}

bool el_unit_own_inputs(const char *path, const ElUnitOptions *options, ElPaths *paths, ElError *error) {
    if (options->bands) {
        return el_paths_add(paths, path, error) && el_paths_add(paths, options->bands, error) &&
               (!options->mask || el_paths_add(paths, options->mask, error));
    }
    char *calibration = NULL;
    return el_sprite_inputs(path, &options->read, paths, error) &&
           el_calibration_find(options, path, NULL, &calibration, error) &&
           (!calibration || el_paths_take(paths, calibration, error));
}

bool el_read_options_check(const ElReadOptions *options, const ElPaths *paths, ElError *error) {
    bool grid_given = el_grid_is_given(&options->grid);
    bool grid = false;
    bool shadows = false;
    bool palette = false;
    for (int i = 0; i < paths->count; i++) {
        const ElSpriteFormat *format =
            el_format(grid_given ? el_format_of_input(paths->items[i]) : el_format_of(paths->items[i]));
        grid |= format->takes_grid;
        shadows |= format->takes_keep_shadows;
        palette |= format->takes_palette;
    }
    if (grid_given && !grid) {
        return EL_FAIL_AT(error, "grid", EL_ERROR_USAGE,
                          "a grid is for .png sheets and other pictures, and no input is one");
    }
    if (options->keep_shadows && !shadows) {
        return EL_FAIL_AT(error, "keep_shadows", EL_ERROR_USAGE,
                          "keeping shadows is for sheets, and no input is one");
    }
    return !options->palette || palette ||
           EL_FAIL_AT(error, "palette", EL_ERROR_USAGE, "a palette is for .grp files, and no input is one");
}

bool el_is_model(const char *path, const ElUnitOptions *options) {
    return options->bands || (el_format_of(path) == EL_FORMAT_PNG && el_is_voxel_png(path));
}

bool el_is_lone_picture(const char *path) {
    ElPaths files = {0};
    ElError damaged = {0};
    bool lone = el_format_by_name(path)->is_picture && el_sprite_inputs(path, NULL, &files, &damaged) &&
                files.count == 1;
    el_paths_free(&files);
    return lone;
}

ElSprite *el_unit_read_sprite(const char *path, const ElReadOptions *options, ElError *error) {
    ElSprite *sprite = el_sprite_read(path, options, error);
    if (sprite && !el_grid_is_given(&options->grid) && !el_sprite_origin(sprite).cells.found &&
        el_is_lone_picture(path)) {
        const char *likely = sprite->store->form.likely_grids;
        el_error_point_at(error, "grid directions bands");
        el_error_set(
            error, EL_ERROR_INPUT,
            "%s: is one picture of %d x %d. For a sheet, give its grid and directions%s%s%s, or name its "
            "description instead; for a building, give its band table",
            path, sprite->box_width, sprite->box_height, *likely ? " (the grid is likely " : "", likely,
            *likely ? ")" : "");
        el_sprite_free(sprite);
        return NULL;
    }
    return sprite;
}

static ElModel *read_building(const char *path, const ElUnitOptions *options, ElError *error) {
    ElArt art = {0};
    ElBandTable table;
    ElModel *model = NULL;
    if (el_art_read(path, options->mask, &art, error) &&
        el_band_table_read(options->bands, &art, &table, error)) {
        model = el_model_from_bands(&art, &table, NULL, error);
        if (!model) {
            el_error_prefix(error, options->bands);
        }
    }
    el_art_free(&art);
    return model;
}

static bool open_model(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    const ElCalibration *given = &options->survey.given;
    if (options->calibration || options->survey.without || el_grid_is_given(&options->read.grid) ||
        !isnan(given->tilt) || !isnan(given->axis_dx) || !isnan(given->ground_dy)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: is a model, which has no camera, grid or directions",
                       path);
    }
    unit->model = options->bands ? read_building(path, options, error) : el_model_read(path, error);
    return unit->model != NULL;
}

static bool check_left_out(const ElSurvey *survey, uint64_t without, ElError *error) {
    int most = 0;
    for (int i = 0; i < survey->set_count; i++) {
        const ElSet *set = &survey->sets[i];
        most = set->treatment == EL_CARVE && set->count > most ? set->count : most;
    }
    return most == 0 || without >> (most - 1) <= 1 ||
           EL_FAIL_AT(error, "without", EL_ERROR_USAGE,
                      "a direction to leave out is one that it lacks: it has 0 to %d", most - 1);
}

static bool survey_sprite(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    ElCalibrationFile file = {0};
    if (options->calibration && !el_calibration_read(options->calibration, &file, error)) {
        return false;
    }
    ElSurveyOptions merged =
        options->calibration ? el_calibration_apply(&file, &options->survey) : options->survey;
    bool ok = el_survey(unit->sprite, &merged, &unit->survey, error) &&
              check_left_out(&unit->survey, merged.without, error);
    if (!ok) {
        if (file.ruling_count > 0) {
            el_error_prefix(error, options->calibration);
        }
        el_error_prefix(error, path);
    }
    el_calibration_free(&file);
    return ok;
}

bool el_unit_read(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    *unit = (ElUnit){0};
    double start = el_seconds();
    if (el_is_model(path, options)) {
        open_model(path, options, unit, error);
    } else {
        unit->sprite = el_unit_read_sprite(path, &options->read, error);
    }
    unit->read_seconds = el_seconds() - start;
    return unit->model || unit->sprite;
}

bool el_unit_survey(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    double start = el_seconds();
    bool ok = !unit->sprite || survey_sprite(path, options, unit, error);
    unit->survey_seconds = el_seconds() - start;
    return ok;
}

void el_unit_free(ElUnit *unit) {
    if (unit) {
        el_sprite_free(unit->sprite);
        el_survey_free(&unit->survey);
        el_model_free(unit->model);
        free(unit->calibration);
        free(unit->name);
        free(unit->parent);
        *unit = (ElUnit){0};
    }
}
