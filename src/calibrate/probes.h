/* Texels with depth, each paired with another view that should show the same point. */
#ifndef EL_CALIBRATE_PROBES_H
#define EL_CALIBRATE_PROBES_H

#include "calibrate/hull.h"
#include "calibrate/levels.h"

enum {
    EL_MOST_STUDIES = 4,
    EL_MOST_PROBES = 12000,
    EL_PROBES_A_RAY = 40,
};

typedef struct ElProbe {
    ElPoint place;
    float level;
    uint8_t study, view, target; /* the last is the other view */
} ElProbe;

/* A pose with its depth decoded. */
typedef struct ElStudy {
    const ElPoseFit *pose;
    ElHull hull;
    ElRaster levels[EL_MAX_DIRECTIONS];
} ElStudy;

typedef struct ElProbes {
    ElCalibration camera; /* through which the hulls are aimed */
    int study_count;
    ElStudy studies[EL_MOST_STUDIES];
    ElClipping clipping; /* where it is plain, no probe starts from a level that it may have harmed */
    int count;
    ElProbe items[EL_MOST_PROBES];
    /* For a few of the probes: the level, and the distance at which the ray enters the hull. */
    int ray_count;
    double ray_levels[EL_MOST_PROBES / EL_PROBES_A_RAY], ray_entries[EL_MOST_PROBES / EL_PROBES_A_RAY];
} ElProbes;

/* Spreads probes over the poses that fit best. The sprite must have a depth layer.
 * Free them with el_probes_free. */
ElProbes *el_probes_spread(const ElSprite *sprite, const ElPoseFit *poses, int count,
                           const ElCalibration *camera, ElError *error);
void el_probes_free(ElProbes *probes);

#endif
