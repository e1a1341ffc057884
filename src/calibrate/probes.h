/* Texels with depth, each paired with another view of its pose that should show the same point. */
#ifndef EL_CALIBRATE_PROBES_H
#define EL_CALIBRATE_PROBES_H

#include "calibrate/hull.h"
#include "calibrate/levels.h"

enum {
    EL_MOST_PROBES = 12000,
    EL_PROBES_A_RAY = 40,
};

typedef struct ElProbe {
    ElPoint place;
    float level;
    int view, target; /* the last is the other view */
} ElProbe;

typedef struct ElProbes {
    const ElPoseFit *pose;
    ElCalibration camera; /* through which the hull is aimed */
    ElHull hull;
    ElRaster levels[EL_MAX_DIRECTIONS];
    ElClipping clipping;
    int count;
    ElProbe items[EL_MOST_PROBES];
    /* For a few of the probes: the level, and the distance at which the ray enters the hull. */
    int ray_count;
    double ray_levels[EL_MOST_PROBES / EL_PROBES_A_RAY], ray_entries[EL_MOST_PROBES / EL_PROBES_A_RAY];
} ElProbes;

/* Spreads probes over a pose. The sprite must have a depth layer. Free them with el_probes_free. */
ElProbes *el_probes_spread(const ElSprite *sprite, const ElPoseFit *pose, const ElCalibration *camera,
                           ElError *error);
void el_probes_free(ElProbes *probes);

#endif
