/* Arithmetic on numbers and 3D vectors. */
#ifndef EL_CORE_VECTOR_H
#define EL_CORE_VECTOR_H

#include "core/functions.h"
#include "eyelevel/base.h"

#include <math.h>

#define EL_PI 3.14159265358979323846

static inline float el_radians(double degrees) {
    return (float)(degrees * EL_PI / 180);
}

static inline int el_min(int a, int b) {
    return a < b ? a : b;
}

static inline int el_max(int a, int b) {
    return a > b ? a : b;
}

static inline int el_clamp(int value, int low, int high) {
    return el_min(el_max(value, low), high);
}

/* Unlike fminf and fmaxf, these compile to one instruction. */
static inline float el_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float el_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float el_clampf(float value, float low, float high) {
    return el_minf(el_maxf(value, low), high);
}

static inline float el_lerp(float from, float to, float share) {
    return from + (to - from) * share;
}

/* 0 at `from`, 1 at `to`, and level beyond them. */
static inline float el_ramp(float value, float from, float to) {
    return el_clampf((value - from) * (1 / (to - from)), 0, 1);
}

static inline uint8_t el_to_byte(float value) {
    return (uint8_t)(el_clampf(value, 0, 255) + 0.5F);
}

static inline ElVector el_add(ElVector a, ElVector b) {
    return (ElVector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ElVector el_subtract(ElVector a, ElVector b) {
    return (ElVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ElVector el_scale(ElVector a, float factor) {
    return (ElVector){a.x * factor, a.y * factor, a.z * factor};
}

static inline ElVector el_along(ElVector start, ElVector direction, float distance) {
    return el_add(start, el_scale(direction, distance));
}

/* The corners of the box that two points span. */
static inline ElVector el_lowest(ElVector a, ElVector b) {
    return (ElVector){el_minf(a.x, b.x), el_minf(a.y, b.y), el_minf(a.z, b.z)};
}

static inline ElVector el_highest(ElVector a, ElVector b) {
    return (ElVector){el_maxf(a.x, b.x), el_maxf(a.y, b.y), el_maxf(a.z, b.z)};
}

static inline float el_dot(ElVector a, ElVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ElVector el_cross(ElVector a, ElVector b) {
    return (ElVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float el_length(ElVector a) {
    return sqrtf(el_dot(a, a));
}

/* The zero vector stays zero. */
static inline ElVector el_normalise(ElVector a) {
    float length = el_length(a);
    return length > 0 ? el_scale(a, 1 / length) : a;
}

/* A camera's axes in the model's space: the formulas of eyelevel/base.h as three dot products. */
typedef struct ElAxes {
    ElVector right, down, away;
} ElAxes;

static inline ElAxes el_axes(double heading, double tilt) {
    float ch = el_cos(el_radians(heading));
    float sh = el_sin(el_radians(heading));
    float ct = el_cos(el_radians(tilt));
    float st = el_sin(el_radians(tilt));
    return (ElAxes){{ch, sh, 0}, {sh * st, -ch * st, -ct}, {-sh * ct, ch * ct, -st}};
}

/* Those of a camera that sees the model's mirror image across x = 0. */
static inline ElAxes el_mirrored_axes(ElAxes axes) {
    axes.right.x = -axes.right.x;
    axes.down.x = -axes.down.x;
    axes.away.x = -axes.away.x;
    return axes;
}

/* A model point as (right, down, away). */
static inline ElVector el_project(const ElAxes *axes, ElVector point) {
    return (ElVector){el_dot(axes->right, point), el_dot(axes->down, point), el_dot(axes->away, point)};
}

static inline ElVector el_unproject(const ElAxes *axes, ElVector seen) {
    return el_along(el_along(el_scale(axes->right, seen.x), axes->down, seen.y), axes->away, seen.z);
}

#endif
