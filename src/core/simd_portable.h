/* The operations of core/simd.h that other builds take from the instruction set, in plain C. */
#ifndef EL_CORE_SIMD_PORTABLE_H
#define EL_CORE_SIMD_PORTABLE_H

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

/* Bit n is set if lane n is. */
static inline unsigned v_lane_bits(Ints mask) {
    mask &= (Ints){1, 2, 4, 8, 16, 32, 64, 128};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3] | mask[4] | mask[5] | mask[6] | mask[7]);
}

/* The lanes whose bits are set, moved to the front. The others may hold anything. */
static inline Floats v_compress(Floats value, unsigned bits) {
    for (int to = 0; bits; bits &= bits - 1, to++) {
        value[to] = value[__builtin_ctz(bits)];
    }
    return value;
}

/* Each lane takes the one that its index names. */
static inline Floats v_pick(Floats value, Ints lanes) {
#define PICKED(lane) value[lanes[lane]]
    return (Floats){EACH_LANE(PICKED)};
#undef PICKED
}

static inline Floats v_load_bytes(const uint8_t *from) {
    return (Floats){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
}

/* The values must lie between 0 and 256. */
static inline void v_store_bytes(uint8_t *to, Floats value) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        to[lane] = (uint8_t)value[lane];
    }
}

static inline Ints v_load_shorts(const int16_t *from) {
    return (Ints){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
}

/* It saturates. */
static inline void v_store_shorts(int16_t *to, Ints value) {
    for (int lane = 0; lane < EL_LANES; lane++) {
        to[lane] = (int16_t)el_clamp(value[lane], INT16_MIN, INT16_MAX);
    }
}

/* Takes each lane for two shorts, and adds their two products to the sum. */
static inline Ints v_add_products(Ints sum, Ints a, Ints b) {
    return sum + ((Ints)((Words)a << 16) >> 16) * ((Ints)((Words)b << 16) >> 16) + (a >> 16) * (b >> 16);
}

/* The sum, over each word's four bytes, of how far they are from those of `other`. */
static inline Floats v_byte_differences(Ints words, uint32_t other) {
    Floats sum = v_all(0);
    for (int shift = 0; shift < 32; shift += 8) {
        sum += v_abs(v_float((words >> shift & 255) - (int32_t)(other >> shift & 255)));
    }
    return sum;
}

static inline Shorts s_load_bytes(const uint8_t *from) {
    uint8_t bytes __attribute__((vector_size(EL_SHORTS)));
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, Shorts);
}

static inline Shorts s_min(Shorts a, Shorts b) {
    return b + ((a - b) & (a - b) >> 15);
}

static inline Shorts s_max(Shorts a, Shorts b) {
    return a - ((a - b) & (a - b) >> 15);
}

/* Times `factor` / 32768, rounded. */
static inline Shorts s_scale(Shorts a, int16_t factor) {
    for (int lane = 0; lane < EL_SHORTS; lane++) {
        a[lane] = (int16_t)((a[lane] * factor + (1 << 14)) >> 15);
    }
    return a;
}

#endif
