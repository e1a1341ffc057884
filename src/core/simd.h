/* Eight or sixteen numbers at once, for *_kernel.c files. Every build of an operation gives the same bits,
 * and no kernel's result may depend on how many lanes there are. */
#ifndef EL_CORE_SIMD_H
#define EL_CORE_SIMD_H

#include "core/vector.h"

#include <string.h>

#ifdef __AVX512F__
#define EACH_LANE(f)                                                                                         \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
enum {
    EL_LANES = 16
};
#else
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
enum {
    EL_LANES = 8
};
#endif

enum {
    EL_SHORTS = 16 /* in every build */
};

typedef float Floats __attribute__((vector_size(4 * EL_LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * EL_LANES))); /* also a comparison's result: 0 or -1 */
typedef uint32_t Words __attribute__((vector_size(4 * EL_LANES)));
typedef int16_t Shorts __attribute__((vector_size(2 * EL_SHORTS)));

#define LANE_NUMBERS ((Floats){EACH_LANE()})

static inline Floats v_all(float value) {
    return value - (Floats){0};
}

static inline Floats v_load(const float *from) {
    Floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline Ints v_load_words(const void *from) {
    Ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void v_store(float *to, Floats value) {
    memcpy(to, &value, sizeof value);
}

static inline Shorts s_all(int16_t value) {
    return (Shorts){0} + value;
}

static inline Shorts s_load(const int16_t *from) {
    Shorts value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void s_store(int16_t *to, Shorts value) {
    memcpy(to, &value, sizeof value);
}

static inline Ints v_truncate(Floats value) {
    return __builtin_convertvector(value, Ints);
}

/* To the nearest, for sizes under 4 million: adding this leaves no bits for a fraction. */
static inline Ints v_round(Floats value) {
    const float shift = 0x1.8p23F;
    return (Ints)(value + shift) - (Ints)v_all(shift);
}

static inline Floats v_float(Ints value) {
    return __builtin_convertvector(value, Floats);
}

static inline Floats v_byte(Ints words, int byte) {
    return v_float(words >> 8 * byte & 255);
}

static inline Floats v_abs(Floats value) {
    return (Floats)((Ints)value & INT32_MAX);
}

#ifdef __AVX2__
#include "core/simd_x86.h"
#else
#include "core/simd_portable.h"
#endif

/* Which lanes are among the first `count`. */
static inline Ints v_first(int count) {
    return LANE_NUMBERS < (float)count;
}

/* The lanes' numbers, with those past `count` repeating the last. */
static inline Ints v_up_to(int count) {
    return v_truncate(v_min(LANE_NUMBERS, v_all((float)count - 1)));
}

static inline bool v_any(Ints mask) {
    return v_lane_bits(mask) != 0;
}

/* The four bytes at each offset, however they are aligned. Single loads are faster than gather instructions.
 */
static inline Ints v_gather_bytes(const void *from, Ints offsets) {
    typedef int32_t __attribute__((may_alias, aligned(1))) Word;
#define WORD(lane) *(const Word *)((const char *)from + offsets[lane])
    return (Ints){EACH_LANE(WORD)};
#undef WORD
}

/* From an array of any items of four bytes. */
static inline Ints v_gather_words(const void *from, Ints at) {
    return v_gather_bytes(from, at * 4);
}

/* As v_gather_words, from memory to memory. A gather is a long wait, so where there are many it is much
 * faster to find all the indices, fetch them all, and only then use the words. */
static inline void v_fetch_words(const void *from, const Ints *at, Ints *to) {
    typedef int32_t __attribute__((may_alias, aligned(1))) Word;
#pragma GCC unroll 16
    for (int lane = 0; lane < EL_LANES; lane++) {
        ((Word *)to)[lane] = ((const Word *)from)[((const Word *)at)[lane]];
    }
}

static inline Floats v_gather(const float *from, Ints at) {
    return (Floats)v_gather_words(from, at);
}

/* Those of the lanes from `first` on that a vector holds. */
static inline Floats s_floats(Shorts value, int first) {
    return v_float(v_load_shorts((const int16_t *)&value + first));
}

/* The least lane, in every lane. */
static inline Shorts s_least(Shorts value) {
    typedef uint32_t Pairs __attribute__((vector_size(sizeof value)));
    value = s_min(value, (Shorts)__builtin_shufflevector((Pairs)value, (Pairs)value, 4, 5, 6, 7, 0, 1, 2, 3));
    value = s_min(value, (Shorts)__builtin_shufflevector((Pairs)value, (Pairs)value, 2, 3, 0, 1, 6, 7, 4, 5));
    value = s_min(value, (Shorts)__builtin_shufflevector((Pairs)value, (Pairs)value, 1, 0, 3, 2, 5, 4, 7, 6));
    return s_min(value, (Shorts)((Pairs)value << 16 | (Pairs)value >> 16));
}

static inline Floats v_clamp(Floats value, float low, float high) {
    return v_min(v_max(value, v_all(low)), v_all(high));
}

static inline Floats v_lerp(Floats from, Floats to, Floats share) {
    return from + (to - from) * share;
}

/* 0 at `from`, 1 at `to`, and level beyond them. */
static inline Floats v_ramp(Floats value, float from, float to) {
    return v_clamp((value - from) * (1 / (to - from)), 0, 1);
}

typedef struct Vectors {
    Floats x, y, z;
} Vectors;

static inline Vectors v_spread(ElVector a) {
    return (Vectors){v_all(a.x), v_all(a.y), v_all(a.z)};
}

static inline ElVector v_lane(Vectors a, int lane) {
    return (ElVector){a.x[lane], a.y[lane], a.z[lane]};
}

/* Lanes past `count` repeat the last point. */
static inline Vectors v_load_points(const ElVector *points, int count) {
    Ints at = v_up_to(count) * 3;
    return (Vectors){v_gather(&points->x, at), v_gather(&points->y, at), v_gather(&points->z, at)};
}

static inline Floats v_dots(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Floats v_dot(Vectors a, ElVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vectors v_along(Vectors start, ElVector direction, Floats distance) {
    return (Vectors){start.x + direction.x * distance, start.y + direction.y * distance,
                     start.z + direction.z * distance};
}

static inline Vectors v_project(const ElAxes *axes, Vectors a) {
    return (Vectors){v_dot(a, axes->right), v_dot(a, axes->down), v_dot(a, axes->away)};
}

static inline Vectors v_unproject(const ElAxes *axes, Vectors a) {
    return v_along(v_along(v_along((Vectors){0}, axes->right, a.x), axes->down, a.y), axes->away, a.z);
}

static inline Vectors v_add_scaled(Vectors a, Vectors b, Floats scale) {
    return (Vectors){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline Vectors v_normalise(Vectors a) {
    Floats scale = 1 / v_sqrt(v_dots(a, a) + 1e-12F);
    return (Vectors){a.x * scale, a.y * scale, a.z * scale};
}

#endif
