/* The steps of el_unit_open, for jobs that have many units. */
#ifndef EL_JOBS_UNIT_UNIT_H
#define EL_JOBS_UNIT_UNIT_H

#include "eyelevel/unit.h"

/* As el_sprite_read, but it refuses a lone picture, of which nothing could be redrawn. */
ElSprite *el_unit_read_sprite(const char *path, const ElReadOptions *options, ElError *error);

/* As el_unit_inputs, without its hull's or its turret's. */
bool el_unit_own_inputs(const char *path, const ElUnitOptions *options, ElPaths *paths, ElError *error);

/* Reads the sprite or the model. Free the unit after a failure too. */
bool el_unit_read(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error);

/* Surveys it alone. The options' calibration is a file, if they have one. */
bool el_unit_survey(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error);

/* Figures with nothing known. */
ElFigures el_no_figures(void);

#endif
