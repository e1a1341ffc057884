#include "prior/network.h"

#include "core/simd.h"

enum {
    PARTS = EL_CHANNEL_BLOCK / EL_LANES,
    GROUP = PARTS == 1 ? 8 : 5, /* sites that share each load of weights: as many as stay in registers */
};

/* Takes sums of values times weights, adds the skip, applies the ReLU, and stores them. */
static inline void finish(const ElStageWork *work, int site, int channel, Ints sums) {
    int at = (site + 1) * work->width + channel;
    Floats values = v_float(sums) * (1.0F / (1 << EL_WEIGHT_BITS));
    values = work->skip ? values + v_float(v_load_shorts(work->skip + at)) : values;
    v_store_shorts(work->output + at,
                   v_round(work->operation == EL_POINTWISE ? values : v_max(values, values * EL_LEAK)));
}

/* Two shorts, in every lane. */
static inline Ints pair_at(const int16_t *values) {
    int32_t pair = 0;
    memcpy(&pair, values, sizeof pair);
    return (Ints){0} + pair;
}

static inline void convolve_group(const ElStageWork *work, const int sites[GROUP], int channel) {
    const int16_t *biases = work->weights + work->tap_count * work->input_width * work->width + channel;
    const int16_t *weights = work->weights + 2 * channel;
    Ints sums[GROUP][PARTS];
#pragma GCC unroll 10
    for (int i = 0; i < GROUP * PARTS; i++) {
        sums[i / PARTS][i % PARTS] = v_load_shorts(biases + i % PARTS * EL_LANES) * (1 << EL_VALUE_BITS);
    }
    for (int tap = 0; tap < work->tap_count; tap++) {
        const int16_t *inputs[GROUP];
#pragma GCC unroll 10
        for (int i = 0; i < GROUP; i++) {
            inputs[i] = work->input + work->taps[sites[i]].sites[tap] * work->input_width;
        }
        for (ptrdiff_t input = 0; input < work->input_width; input += 2, weights += 2 * work->width) {
#pragma GCC unroll 10
            for (int i = 0; i < GROUP * PARTS; i++) {
                sums[i / PARTS][i % PARTS] = v_add_products(sums[i / PARTS][i % PARTS],
                                                            v_load_words(weights + i % PARTS * 2 * EL_LANES),
                                                            pair_at(inputs[i / PARTS] + input));
            }
        }
    }
#pragma GCC unroll 10
    for (int i = 0; i < GROUP * PARTS; i++) {
        finish(work, sites[i / PARTS], channel + i % PARTS * EL_LANES, sums[i / PARTS][i % PARTS]);
    }
}

static void convolve(const ElStageWork *work, int first, int end) {
    for (; first < end; first += GROUP) {
        int sites[GROUP];
        for (int i = 0; i < GROUP; i++) {
            sites[i] = el_min(first + i, end - 1);
        }
        for (int channel = 0; channel < work->width; channel += EL_CHANNEL_BLOCK) {
            convolve_group(work, sites, channel);
        }
    }
}

static void upsample(const ElStageWork *work, int first, int end) {
    for (int site = first; site < end; site++) {
        for (int channel = 0; channel < work->width; channel += EL_LANES) {
            Floats sum = v_all(0);
            for (int tap = 0; tap < EL_TAPS; tap++) {
                sum += v_float(
                           v_load_shorts(work->input + work->taps[site].sites[tap] * work->width + channel)) *
                       work->shares[site].shares[tap];
            }
            finish(work, site, channel, v_truncate(sum * (1 << EL_WEIGHT_BITS)));
        }
    }
}

void EL_KERNEL(el_stage_run)(const ElStageWork *work, int first, int end) {
    const ElStageWork own = *work; /* which no store can change */
    (own.operation == EL_UPSAMPLE ? upsample : convolve)(&own, first, end);
}
