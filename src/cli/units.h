/* What the commands that read units share: their options, their files and their figures. */
#ifndef CLI_UNITS_H
#define CLI_UNITS_H

#include "console.h"

ElUnitOptions unit_options(const Arguments *arguments);

/* What --format asks for, or EL_FORMAT_NONE. */
ElFormat wanted_format(const Arguments *arguments);

/* Opens the one input. Free the unit with el_unit_free. */
bool open_unit(const Arguments *arguments, const ElUnitOptions *options, ElUnit *unit, ElError *error);

/* Reads a sprite that goes with the input. A description beside it counts for more than the input's grid.
 * Free it with el_sprite_free. */
ElSprite *read_companion(const char *path, const ElReadOptions *options, ElError *error);

json_t *json_paths(const ElPaths *paths);
json_t *json_calibration(const ElCalibration *calibration);

/* The calibration and the counts, in one object. */
json_t *json_figures(const ElFigures *figures);

/* The finished models' fit, and the warnings. */
json_t *json_result(const ElFigures *figures);
void print_warnings(const char *input, const ElFigures *figures);

/* The warnings that only a job finds, on standard error. */
void print_job_warnings(const char *input, const ElWarnings *warnings);

/* Adds them to the object's "warnings", after any that it has. */
bool add_warnings(json_t *object, const ElWarnings *warnings, ElError *error);

/* Adds a turret's parent, and the unit's warnings. */
bool add_pairing(json_t *object, const ElUnit *unit, ElError *error);

void print_calibration(const ElCalibration *calibration, FILE *stream);

/* The calibration, with the finished models' fit in place of the hull's. */
void print_fit(const ElFigures *figures, FILE *stream);

/* Whether nothing can be carved or lifted, so that the camera is only a guess. */
static inline bool is_only_copied(const ElFigures *figures) {
    return figures->carved + figures->lifted == 0;
}

/* Says what was found of a grid beyond what was given, if anything. */
void mention_cells(const char *input, ElCells cells);

/* Does that for a build's input, and names the options that describe a grid if nothing in it turns. */
void mention_grid_options(const Arguments *arguments, const ElFigures *figures);

/* Says so if a folder of calibrations was given, and had none for the input. */
void mention_missing_calibration(const Arguments *arguments, const char *used);

#endif
