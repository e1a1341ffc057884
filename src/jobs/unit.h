/* What the jobs share with el_unit_open. The paths are new: release them with free. */
#ifndef EL_JOBS_UNIT_H
#define EL_JOBS_UNIT_H

#include "eyelevel/unit.h"

/* As el_sprite_read, but it refuses a lone picture, of which nothing could be redrawn. */
ElSprite *el_unit_read_sprite(const char *path, const ElReadOptions *options, ElError *error);

/* Where `folder` keeps the calibration of the unit called `name`. */
char *el_calibration_path(const char *folder, const char *name, ElError *error);

/* The calibration file that `given`, a file or a folder or NULL, has for a unit; NULL if it has none.
 * A folder may mirror any part of the input's path, so the longest end of it that has a file counts, down to
 * `shortest`. */
bool el_calibration_find(const char *given, const char *input, const char *shortest, char **path,
                         ElError *error);

/* Figures with nothing known. */
ElFigures el_no_figures(void);

#endif
