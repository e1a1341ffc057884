/* From a surveyed unit to its redrawn sprite: at the target's scale, and standing where it must. */
#ifndef EL_JOBS_REDRAW_H
#define EL_JOBS_REDRAW_H

#include "eyelevel/build.h"
#include "rebuild/request.h"
#include "sprite/vantage.h"

typedef struct ElRedrawing {
    ElRebuildOptions options;
    ElRebuildRequest request;
    ElVantage vantage;
} ElRedrawing;

/* Fails on art that is at eye level already, or that the target would misread. */
bool el_redrawing_plan(const ElUnit *unit, const ElBuildOptions *options, ElRedrawing *redrawing,
                       ElError *error);

/* As el_rebuild. */
ElSprite *el_redraw(const ElUnit *unit, const ElRedrawing *redrawing, ElRebuildStats *stats, ElError *error);

#endif
