#include "prior/network.h"

#include "core/simd.h"

enum {
    HALVES = EL_CHANNEL_BLOCK / EL_LANES,
    GROUP = 5, /* sites that share each load of weights: as many as leave their sums in registers */
};

/* Adds the skip, applies the ReLU, and stores eight channels. */
static inline void finish(const ElStageWork *work, int site, int channel, Floats sum) {
    int at = (site + 1) * work->width + channel;
    sum = work->skip ? sum + v_load(work->skip + at) : sum;
    v_store(work->output + at, work->operation == EL_POINTWISE ? sum : v_max(sum, sum * EL_LEAK));
}

static inline void convolve_group(const ElStageWork *work, const int sites[GROUP], int channel) {
    const float *weights = work->weights + channel;
    const float *biases = weights + work->tap_count * work->input_width * work->width;
    Floats sums[GROUP][HALVES];
    for (int i = 0; i < GROUP * HALVES; i++) {
        sums[i / HALVES][i % HALVES] = v_load(biases + i % HALVES * EL_LANES);
    }
    for (int tap = 0; tap < work->tap_count; tap++) {
        const float *inputs[GROUP];
        for (int i = 0; i < GROUP; i++) {
            inputs[i] = work->input + work->taps[sites[i]].sites[tap] * work->input_width;
        }
        for (int input = 0; input < work->input_width; input++, weights += work->width) {
#pragma GCC unroll 10
            for (int i = 0; i < GROUP * HALVES; i++) {
                sums[i / HALVES][i % HALVES] +=
                    v_load(weights + i % HALVES * EL_LANES) * inputs[i / HALVES][input];
            }
        }
    }
#pragma GCC unroll 10
    for (int i = 0; i < GROUP * HALVES; i++) {
        finish(work, sites[i / HALVES], channel + i % HALVES * EL_LANES, sums[i / HALVES][i % HALVES]);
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
                sum += v_load(work->input + work->taps[site].sites[tap] * work->width + channel) *
                       work->shares[site].shares[tap];
            }
            finish(work, site, channel, sum);
        }
    }
}

void EL_KERNEL(el_stage_run)(const ElStageWork *work, int first, int end) {
    (work->operation == EL_UPSAMPLE ? upsample : convolve)(work, first, end);
}
