#include "units.h"

#include <math.h>

static const double COMPASS_STEP = 45; /* degrees from one word of --first to the next */

static ElGrid grid_of(const Arguments *arguments) {
    if (given(arguments, OPT_BANDS)) { /* there --directions is the output's */
        return (ElGrid){0};
    }
    const Value *first = &arguments->values[OPT_FIRST];
    return (ElGrid){
        .cell_width = arguments->values[OPT_GRID].width,
        .cell_height = arguments->values[OPT_GRID].height,
        .directions = (int)number_or(arguments, OPT_DIRECTIONS, 0),
        .half_turn = given(arguments, OPT_HALF_TURN),
        .by_rows = given(arguments, OPT_BY_ROWS),
        .first = !given(arguments, OPT_FIRST) || first->word == NO_WORD ? first->number
                                                                        : first->word * COMPASS_STEP,
        .turn = given(arguments, OPT_CLOCKWISE)           ? EL_TURN_CLOCKWISE
                : given(arguments, OPT_COUNTER_CLOCKWISE) ? EL_TURN_COUNTER_CLOCKWISE
                                                          : EL_TURN_UNKNOWN,
    };
}

ElUnitOptions unit_options(const Arguments *arguments) {
    ElUnitOptions options = el_unit_defaults();
    options.read.grid = grid_of(arguments);
    options.read.palette = text_of(arguments, OPT_PALETTE);
    options.read.keep_shadows = given(arguments, OPT_KEEP_SHADOWS);
    options.survey.given.tilt = number_or(arguments, OPT_TILT, NAN);
    options.survey.given.axis_dx = number_or(arguments, OPT_AXIS_DX, NAN);
    options.survey.given.ground_dy = number_or(arguments, OPT_GROUND_DY, NAN);
    options.survey.without = arguments->values[OPT_WITHOUT].directions;
    options.calibration = text_of(arguments, OPT_CALIB);
    options.bands = text_of(arguments, OPT_BANDS);
    options.mask = text_of(arguments, OPT_MASK);
    return options;
}

ElFormat wanted_format(const Arguments *arguments) {
    static const ElFormat FORMATS[] = {EL_FORMAT_ANIM, EL_FORMAT_PNG, EL_FORMAT_GRP, EL_FORMAT_ASEPRITE,
                                       EL_FORMAT_FLARE};
    return given(arguments, OPT_FORMAT) ? FORMATS[arguments->values[OPT_FORMAT].word] : EL_FORMAT_NONE;
}

bool open_unit(const Arguments *arguments, const ElUnitOptions *options, ElUnit *unit, ElError *error) {
    *unit = (ElUnit){0};
    if (!el_read_options_check(&options->read, &arguments->inputs, error) ||
        !el_unit_open(arguments->inputs.items[0], options, unit, error)) {
        return false;
    }
    mention_missing_calibration(arguments, unit->calibration);
    print_job_warnings(arguments->inputs.items[0], &unit->warnings);
    if (unit->sprite) {
        mention_cells(arguments->inputs.items[0], el_sprite_origin(unit->sprite).cells);
    }
    return true;
}

ElSprite *read_companion(const char *path, const ElReadOptions *options, ElError *error) {
    ElReadOptions own = *options;
    if (el_format_of(path) == EL_FORMAT_PATTERN) {
        own.grid.cell_width = own.grid.cell_height = 0; /* its cells may have grown */
    } else if (!el_is_lone_picture(path)) {
        own.grid = (ElGrid){0};
    }
    return el_sprite_read(path, &own, error);
}

json_t *json_paths(const ElPaths *paths) {
    json_t *list = json_array();
    for (int i = 0; i < paths->count; i++) {
        list = append(list, json_text(paths->items[i]));
    }
    return list;
}

json_t *json_calibration(const ElCalibration *calibration) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "tilt", json_figure(calibration->tilt), "axis_dx",
                     json_figure(calibration->axis_dx), "ground_dy", json_figure(calibration->ground_dy),
                     "levels_per_px", json_figure(calibration->levels_per_px), "centre_level",
                     json_figure(calibration->centre_level), "iou", json_figure(calibration->iou));
}

json_t *json_figures(const ElFigures *figures) {
    json_t *object = json_calibration(&figures->calibration);
    json_t *counts = json_pack("{s:i, s:i, s:i, s:i, s:i, s:o, s:o}", "frames", figures->frames, "poses",
                               figures->poses, "carved", figures->carved, "lifted", figures->lifted, "copied",
                               figures->copied, "misfit_iou", json_figure(figures->misfit_iou), "reason",
                               json_text(*figures->reason ? figures->reason : NULL));
    if (json_object_update_new(object, counts) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *with_warnings(json_t *list, const ElWarnings *warnings) {
    for (int i = 0; i < warnings->count; i++) {
        list = append(list, json_text(warnings->items[i].text));
    }
    return list;
}

json_t *json_result(const ElFigures *figures) {
    const ElFit *fit = &figures->fit;
    ElWarnings warnings = el_warnings(fit, figures->top_down, figures->reason);
    json_t *list = with_warnings(json_array(), &warnings);
    bool carved = fit->poses > 0;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "iou", json_figure(carved ? fit->iou : NAN),
                     "worst_iou", json_figure(carved ? fit->worst_iou.value : NAN), "worst_frame",
                     carved ? json_integer(fit->worst_iou.first_frame) : json_null(), "outline_error",
                     json_figure(carved ? fit->outline_error.value : NAN), "lost_share",
                     json_figure(carved ? fit->lost_share.value : NAN), "hole_share",
                     json_figure(carved ? fit->hole_share.value : NAN), "warnings", list);
}

void print_warnings(const char *input, const ElFigures *figures) {
    static const char *const SEE[EL_WARNING_KIND_COUNT] = {
        [EL_WARNING_POOR_FIT] = "eyelevel calibrate --plot",
        [EL_WARNING_LOST_PART] = "eyelevel calibrate --plot, --without",
        [EL_WARNING_HOLES] = "--without",
        [EL_WARNING_TOP_DOWN] = "eyelevel info",
    };
    ElWarnings warnings = el_warnings(&figures->fit, figures->top_down, figures->reason);
    for (int i = 0; i < warnings.count; i++) {
        say("Warning: %s: %s (see %s)", input, warnings.items[i].text, SEE[warnings.items[i].kind]);
    }
}

void print_job_warnings(const char *input, const ElWarnings *warnings) {
    for (int i = 0; i < warnings->count; i++) {
        say("Warning: %s: %s", input, warnings->items[i].text);
    }
}

bool add_warnings(json_t *object, const ElWarnings *warnings, ElError *error) {
    json_t *earlier = json_object_get(object, "warnings");
    json_t *list = with_warnings(earlier ? json_incref(earlier) : json_array(), warnings);
    return add_members(object, json_pack("{s:o}", "warnings", list), error);
}

bool add_pairing(json_t *object, const ElUnit *unit, ElError *error) {
    return (!unit->parent ||
            add_members(object, json_pack("{s:o}", "parent", json_text(unit->parent)), error)) &&
           add_warnings(object, &unit->warnings, error);
}

void print_fit(const ElFigures *figures, FILE *stream) {
    ElCalibration calibration = figures->calibration;
    calibration.iou = figures->fit.poses > 0 ? figures->fit.iou : NAN;
    print_calibration(&calibration, stream);
    if (figures->fit.poses > 1) {
        fprintf(stream, " (worst pose %.3f)", figures->fit.worst_iou.value);
    }
}

void print_calibration(const ElCalibration *calibration, FILE *stream) {
    fprintf(stream, "tilt %.1f, axis %+.1f, ground %+.1f", calibration->tilt, calibration->axis_dx,
            calibration->ground_dy);
    if (isnan(calibration->levels_per_px)) {
        fputs(", no depth", stream);
    } else {
        fprintf(stream, ", depth %.2f levels/px", calibration->levels_per_px);
    }
    if (!isnan(calibration->iou)) {
        fprintf(stream, ", IoU %.3f", calibration->iou);
    }
}

void mention_cells(const char *input, ElCells cells) {
    const ElCellAxis *axes = cells.axes;
    char gaps[96] = "";
    if (axes[0].margin + axes[1].margin + axes[0].spacing + axes[1].spacing > 0) {
        snprintf(gaps, sizeof gaps, ", with a margin of %dx%d and a spacing of %dx%d", axes[0].margin,
                 axes[1].margin, axes[0].spacing, axes[1].spacing);
    }
    char wrap[64] = "";
    if (cells.wrapped > 0) {
        snprintf(wrap, sizeof wrap, "; a pose has %d directions, and wraps", cells.wrapped);
    }
    if (cells.found || cells.ruled || *gaps || *wrap) {
        say("%s: read as a grid of %dx%d, %d cells across and %d down%s%s%s", input, axes[0].size,
            axes[1].size, axes[0].count, axes[1].count, gaps,
            cells.ruled ? "; its ruled lines are left out" : "", wrap);
    }
}

void mention_grid_options(const Arguments *arguments, const ElFigures *figures) {
    mention_cells(arguments->inputs.items[0], figures->cells);
    if ((given(arguments, OPT_GRID) || figures->cells.found) && figures->poses == 0) {
        say("If it is a turntable, check --grid, --directions, --half-turn and --by-rows");
    }
}

void mention_missing_calibration(const Arguments *arguments, const char *used) {
    if (given(arguments, OPT_CALIB) && !used) {
        say("%s has no calibration file for %s, so the pixels decided", text_of(arguments, OPT_CALIB),
            arguments->inputs.count == 1 ? arguments->inputs.items[0] : "any input");
    }
}
