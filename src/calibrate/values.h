/* The values of a calibration that users may give: their names and ranges. */
#ifndef EL_CALIBRATE_VALUES_H
#define EL_CALIBRATE_VALUES_H

#include "eyelevel/survey.h"

#include <math.h>

enum {
    EL_VALUE_COUNT = 7
};

#define EL_FARTHEST 100000.0 /* pixels or levels: beyond any box, and still exact in a float */

/* Levels per pixel. Past these, 256 levels would span a few pixels, or far more than the largest frame. */
#define EL_STEEPEST_SCALE (-64.0)
#define EL_FLATTEST_SCALE (-0.02)

static inline bool el_is_depth_scale(double levels_per_px) {
    return levels_per_px >= EL_STEEPEST_SCALE && levels_per_px <= EL_FLATTEST_SCALE;
}

static inline bool el_has_depth_scale(const ElCalibration *calibration) {
    return !isnan(calibration->levels_per_px + calibration->centre_level);
}

typedef struct ElValueKind {
    const char *name;
    size_t offset; /* in an ElCalibration */
    double low, high;
} ElValueKind;

extern const ElValueKind EL_VALUE_KINDS[EL_VALUE_COUNT];

double el_value_get(const ElCalibration *calibration, const ElValueKind *kind);
void el_value_set(ElCalibration *calibration, const ElValueKind *kind, double value);

/* Fails on a value that is given and out of range. */
bool el_values_check(const ElCalibration *given, ElError *error);

#endif
