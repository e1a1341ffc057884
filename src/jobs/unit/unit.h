/* What the jobs share with el_unit_open. */
#ifndef EL_JOBS_UNIT_UNIT_H
#define EL_JOBS_UNIT_UNIT_H

#include "eyelevel/unit.h"

/* As el_sprite_read, but it refuses a lone picture, of which nothing could be redrawn. */
ElSprite *el_unit_read_sprite(const char *path, const ElReadOptions *options, ElError *error);

/* The two halves of el_unit_open. Free the unit after a failure too. */
bool el_unit_read(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error);
bool el_unit_survey(const char *path, const ElUnitOptions *options, ElUnit *unit, ElError *error);

/* Figures with nothing known. */
ElFigures el_no_figures(void);

#endif
