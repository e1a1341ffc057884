/* What is found is rounded as a calibration file holds it before anything else is made from it, so that a
 * survey that is given the file's values comes out the same. */
#ifndef EL_CALIBRATE_ROUNDING_H
#define EL_CALIBRATE_ROUNDING_H

#include <math.h>

enum {
    EL_HUNDREDTHS = 100,
    EL_TEN_THOUSANDTHS = 10000
};

/* Adding zero clears the sign of -0. */
static inline double el_rounded(double value, int parts) {
    return round(value * parts) / parts + 0.0;
}

/* Gives a value that is not yet known what was found for it. */
static inline void el_settle(double *value, double found, int parts) {
    if (isnan(*value)) {
        *value = el_rounded(found, parts);
    }
}

#endif
