/* Eight numbers at once, for *_kernel.c files. Both builds of each operation give the same bits. */
#ifndef EL_CORE_SIMD_H
#define EL_CORE_SIMD_H

#include "core/vector.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

enum {
    EL_LANES = 8
};

typedef float Floats __attribute__((vector_size(4 * EL_LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * EL_LANES))); /* also a comparison's result: 0 or -1 */
typedef uint32_t Words __attribute__((vector_size(4 * EL_LANES)));
typedef int16_t Shorts __attribute__((vector_size(4 * EL_LANES))); /* twice as many */

#define LANE_NUMBERS ((Floats){0, 1, 2, 3, 4, 5, 6, 7})

static inline Floats v_all(float value) {
    return (Floats){value, value, value, value, value, value, value, value};
}

static inline Floats v_load(const float *from) {
    Floats value;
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

static inline Floats v_float(Ints value) {
    return __builtin_convertvector(value, Floats);
}

static inline void v_store_shorts(int16_t *to, Floats value) {
    typedef int16_t Eight __attribute__((vector_size(2 * EL_LANES)));
    Eight shorts = __builtin_convertvector(v_truncate(value), Eight);
    memcpy(to, &shorts, sizeof shorts);
}

static inline Floats v_abs(Floats value) {
    return (Floats)((Ints)value & INT32_MAX);
}

#ifdef __AVX2__

static inline Floats v_select(Ints mask, Floats yes, Floats no) {
    return _mm256_blendv_ps(no, yes, (Floats)mask);
}

static inline Floats v_min(Floats a, Floats b) {
    return _mm256_min_ps(a, b);
}

static inline Floats v_max(Floats a, Floats b) {
    return _mm256_max_ps(a, b);
}

static inline Floats v_sqrt(Floats value) {
    return _mm256_sqrt_ps(value);
}

/* Bit n is set if lane n is. */
static inline unsigned v_lane_bits(Ints mask) {
    return (unsigned)_mm256_movemask_ps((Floats)mask);
}

static inline Floats v_load_bytes(const uint8_t *from) {
    return v_float((Ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

/* The values must lie between 0 and 256. */
static inline void v_store_bytes(uint8_t *to, Floats value) {
    __m256i whole = (__m256i)v_truncate(value);
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(words, words));
}

/* The sum, over each word's four bytes, of how far they are from those of `other`. */
static inline Floats v_byte_differences(Ints words, uint32_t other) {
    __m256i a = (__m256i)words;
    __m256i b = _mm256_set1_epi32((int)other);
    __m256i apart = _mm256_or_si256(_mm256_subs_epu8(a, b), _mm256_subs_epu8(b, a));
    return v_float(
        (Ints)_mm256_madd_epi16(_mm256_maddubs_epi16(apart, _mm256_set1_epi8(1)), _mm256_set1_epi16(1)));
}

static inline Shorts s_load_bytes(const uint8_t *from) {
    return (Shorts)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from));
}

static inline Shorts s_min(Shorts a, Shorts b) {
    return (Shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

static inline Shorts s_max(Shorts a, Shorts b) {
    return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

/* Times `factor` / 32768, rounded. */
static inline Shorts s_scale(Shorts a, int16_t factor) {
    return (Shorts)_mm256_mulhrs_epi16((__m256i)a, _mm256_set1_epi16(factor));
}

/* The first or second eight. */
static inline Floats s_half(Shorts a, int half) {
    __m128i eight = half ? _mm256_extracti128_si256((__m256i)a, 1) : _mm256_castsi256_si128((__m256i)a);
    return v_float((Ints)_mm256_cvtepi16_epi32(eight));
}

#else

static inline Shorts s_load_bytes(const uint8_t *from) {
    uint8_t bytes __attribute__((vector_size(2 * EL_LANES)));
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, Shorts);
}

static inline Shorts s_min(Shorts a, Shorts b) {
    return b + ((a - b) & (a - b) >> 15);
}

static inline Shorts s_max(Shorts a, Shorts b) {
    return a - ((a - b) & (a - b) >> 15);
}

static inline Shorts s_scale(Shorts a, int16_t factor) {
    for (int lane = 0; lane < 2 * EL_LANES; lane++) {
        a[lane] = (int16_t)((a[lane] * factor + (1 << 14)) >> 15);
    }
    return a;
}

static inline Floats s_half(Shorts a, int half) {
    int at = half * EL_LANES;
    return (Floats){a[at], a[at + 1], a[at + 2], a[at + 3], a[at + 4], a[at + 5], a[at + 6], a[at + 7]};
}

static inline Floats v_byte_differences(Ints words, uint32_t other) {
    Floats sum = v_all(0);
    for (int shift = 0; shift < 32; shift += 8) {
        sum += v_abs(v_float((words >> shift & 255) - (int32_t)(other >> shift & 255)));
    }
    return sum;
}

static inline Floats v_select(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

static inline Floats v_min(Floats a, Floats b) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        a[lane] = el_minf(a[lane], b[lane]);
    }
    return a;
}

static inline Floats v_max(Floats a, Floats b) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        a[lane] = el_maxf(a[lane], b[lane]);
    }
    return a;
}

static inline Floats v_sqrt(Floats value) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        value[lane] = sqrtf(value[lane]);
    }
    return value;
}

static inline unsigned v_lane_bits(Ints mask) {
    mask &= (Ints){1, 2, 4, 8, 16, 32, 64, 128};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3] | mask[4] | mask[5] | mask[6] | mask[7]);
}

static inline Floats v_load_bytes(const uint8_t *from) {
    return (Floats){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
}

static inline void v_store_bytes(uint8_t *to, Floats value) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        to[lane] = (uint8_t)value[lane];
    }
}

#endif

static inline bool v_any(Ints mask) {
    return v_lane_bits(mask) != 0;
}

static inline Floats v_gather(const float *from, Ints at) {
    return (Floats){from[at[0]], from[at[1]], from[at[2]], from[at[3]],
                    from[at[4]], from[at[5]], from[at[6]], from[at[7]]};
}

/* From an array of any items of four bytes. */
static inline Ints v_gather_words(const void *from, Ints at) {
    typedef int32_t __attribute__((may_alias, aligned(1))) Word;
    const Word *words = from;
    return (Ints){words[at[0]], words[at[1]], words[at[2]], words[at[3]],
                  words[at[4]], words[at[5]], words[at[6]], words[at[7]]};
}

/* The least lane, in every lane. */
static inline Shorts s_least(Shorts value) {
    value = s_min(value, (Shorts)__builtin_shufflevector((Ints)value, (Ints)value, 4, 5, 6, 7, 0, 1, 2, 3));
    value = s_min(value, (Shorts)__builtin_shufflevector((Ints)value, (Ints)value, 2, 3, 0, 1, 6, 7, 4, 5));
    value = s_min(value, (Shorts)__builtin_shufflevector((Ints)value, (Ints)value, 1, 0, 3, 2, 5, 4, 7, 6));
    return s_min(value, (Shorts)((Words)value << 16 | (Words)value >> 16));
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

static inline void v_set_lane(Vectors *a, int lane, ElVector value) {
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

/* Lanes past `count` repeat the last point. */
static inline Vectors v_load_points(const ElVector *points, int count) {
    Vectors loaded = {0};
    for (int lane = 0; lane < EL_LANES; lane++) {
        v_set_lane(&loaded, lane, points[el_min(lane, count - 1)]);
    }
    return loaded;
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
