/* Functions of floats that come out the same on every system. C libraries round sinf and the like
 * differently, but their errors in double precision are too small to reach a float. */
#ifndef EL_CORE_FUNCTIONS_H
#define EL_CORE_FUNCTIONS_H

#include <math.h>

static inline float el_sin(double x) {
    return (float)sin(x);
}

static inline float el_cos(double x) {
    return (float)cos(x);
}

static inline float el_tan(double x) {
    return (float)tan(x);
}

static inline float el_asin(double x) {
    return (float)asin(x);
}

static inline float el_exp(double x) {
    return (float)exp(x);
}

static inline float el_log(double x) {
    return (float)log(x);
}

static inline float el_atan2(double y, double x) {
    return (float)atan2(y, x);
}

static inline float el_pow(double base, double exponent) {
    return (float)pow(base, exponent);
}

static inline float el_hypot(float x, float y) {
    return sqrtf(x * x + y * y);
}

#endif
