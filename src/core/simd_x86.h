/* The operations of core/simd_portable.h, for AVX2 and AVX-512. */
#ifndef EL_CORE_SIMD_X86_H
#define EL_CORE_SIMD_X86_H

#include <immintrin.h>

#ifdef __AVX512F__

#define WIDE(operation) _mm512_##operation
typedef __m512i Register;

static inline Floats v_select(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

static inline unsigned v_lane_bits(Ints mask) {
    return _mm512_movepi32_mask((Register)mask);
}

static inline Floats v_pick(Floats value, Ints lanes) {
    return _mm512_permutexvar_ps((Register)lanes, value);
}

static inline Floats v_compress(Floats value, unsigned bits) {
    return _mm512_mask_compress_ps(value, (__mmask16)bits, value);
}

static inline Floats v_load_bytes(const uint8_t *from) {
    return v_float((Ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from)));
}

static inline void v_store_bytes(uint8_t *to, Floats value) {
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((Register)v_truncate(value)));
}

static inline Ints v_load_shorts(const int16_t *from) {
    return (Ints)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
}

static inline void v_store_shorts(int16_t *to, Ints value) {
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtsepi32_epi16((Register)value));
}

static inline Ints v_add_products(Ints sum, Ints a, Ints b) {
    return (Ints)_mm512_dpwssd_epi32((Register)sum, (Register)a, (Register)b);
}

#else

#define WIDE(operation) _mm256_##operation
typedef __m256i Register;

static inline Floats v_select(Ints mask, Floats yes, Floats no) {
    return _mm256_blendv_ps(no, yes, (Floats)mask);
}

static inline unsigned v_lane_bits(Ints mask) {
    return (unsigned)_mm256_movemask_ps((Floats)mask);
}

static inline Floats v_pick(Floats value, Ints lanes) {
    return _mm256_permutevar8x32_ps(value, (Register)lanes);
}

static inline Floats v_compress(Floats value, unsigned bits) {
    /* For each four bits, the numbers of those that are set, a hexadecimal digit each. */
    static const uint32_t SET[16] = {0,   0,    0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                     0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t lanes = SET[bits & 15] | (SET[bits >> 4] + 0x4444) << 4 * __builtin_popcount(bits & 15);
    return v_pick(value, (Ints)(((Words){0} + lanes) >> (Words){0, 4, 8, 12, 16, 20, 24, 28}));
}

static inline Floats v_load_bytes(const uint8_t *from) {
    return v_float((Ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

static inline __m128i packed_shorts(Ints value) {
    return _mm_packs_epi32(_mm256_castsi256_si128((Register)value),
                           _mm256_extracti128_si256((Register)value, 1));
}

static inline void v_store_bytes(uint8_t *to, Floats value) {
    __m128i shorts = packed_shorts(v_truncate(value));
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(shorts, shorts));
}

static inline Ints v_load_shorts(const int16_t *from) {
    return (Ints)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
}

static inline void v_store_shorts(int16_t *to, Ints value) {
    _mm_storeu_si128((__m128i *)to, packed_shorts(value));
}

static inline Ints v_add_products(Ints sum, Ints a, Ints b) {
    return sum + (Ints)_mm256_madd_epi16((Register)a, (Register)b);
}

#endif

static inline Floats v_min(Floats a, Floats b) {
    return WIDE(min_ps)(a, b);
}

static inline Floats v_max(Floats a, Floats b) {
    return WIDE(max_ps)(a, b);
}

static inline Floats v_sqrt(Floats value) {
    return WIDE(sqrt_ps)(value);
}

static inline Floats v_byte_differences(Ints words, uint32_t other) {
    Register a = (Register)words;
    Register b = WIDE(set1_epi32)((int)other);
    Register apart = WIDE(subs_epu8)(a, b) | WIDE(subs_epu8)(b, a);
    return v_float(
        (Ints)WIDE(madd_epi16)(WIDE(maddubs_epi16)(apart, WIDE(set1_epi8)(1)), WIDE(set1_epi16)(1)));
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

static inline Shorts s_scale(Shorts a, int16_t factor) {
    return (Shorts)_mm256_mulhrs_epi16((__m256i)a, _mm256_set1_epi16(factor));
}

#endif
