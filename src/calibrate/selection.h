/* Choosing how much freedom a unit's cameras need, and fitting them over its best poses. */
#ifndef EL_CALIBRATE_SELECTION_H
#define EL_CALIBRATE_SELECTION_H

#include "calibrate/bundle.h"

typedef struct ElSelection {
    ElBundle bundle; /* the fit; it points into the poses, and has no contours */
    bool by_frame;   /* no two poses share their offsets */
    double miss,
        score; /* the share of the silhouettes that its hull misses, and its rating; 0 if it had no rival */
} ElSelection;

/* Fits the simplest model that explains the poses, of which at least one can be tried. It may reverse them,
 * if the sprite's turning order is unknown. */
bool el_select_model(const ElEvidence *evidence, ElPoses *poses, ElSelection *selection, ElError *error);

/* Fits the same model again, round the values and corrections that a user gives. The poses must already hold
 * those corrections. */
bool el_refit_model(const ElPoses *poses, const ElCalibration *given, ElSelection *selection, ElError *error);

/* Whether offsets recover enough of what a hull misses, as shares of the silhouettes, to pay their penalty.
 */
bool el_offsets_are_worthwhile(double miss_without, double miss_with);

#endif
