#include "prior/network.h"

#include "core/bytes.h"
#include "core/parallel.h"

#include <string.h>

enum {
    SITES_PER_TASK = 4096
};

/* clang-format off */
const ElStageDesign EL_NETWORK[EL_STAGE_TOTAL] = {
    [EL_NODE_FEATURES] = {EL_INPUT, EL_NODES, EL_FEATURE_COUNT, 0, 0},
    [1]  = {EL_CONVOLVE,   1, 16,  0,  0},
    [2]  = {EL_CONVOLVE,   1, 16,  1,  1},
    [3]  = {EL_DOWNSAMPLE, 2, 32,  2,  0},
    [4]  = {EL_CONVOLVE,   2, 32,  3,  3},
    [5]  = {EL_DOWNSAMPLE, 3, 32,  4,  0},
    [6]  = {EL_CONVOLVE,   3, 32,  5,  5},
    [7]  = {EL_DOWNSAMPLE, 4, 32,  6,  0},
    [8]  = {EL_CONVOLVE,   4, 32,  7,  7},
    [9]  = {EL_CONVOLVE,   4, 32,  8,  8},
    [10] = {EL_CONVOLVE,   4, 32,  9,  9},
    [11] = {EL_UPSAMPLE,   3, 32, 10,  6},
    [12] = {EL_CONVOLVE,   3, 32, 11, 11},
    [13] = {EL_CONVOLVE,   3, 32, 12, 12},
    [14] = {EL_UPSAMPLE,   2, 32, 13,  4},
    [15] = {EL_CONVOLVE,   2, 32, 14, 14},
    [16] = {EL_CONVOLVE,   2, 32, 15, 15},
    [17] = {EL_POINTWISE,  2, 16, 16,  0},
    [18] = {EL_UPSAMPLE,   1, 16, 17,  2},
    [19] = {EL_CONVOLVE,   1, 16, 18, 18},
    [20] = {EL_CONVOLVE,   1, 16, 19, 19},
    [EL_NODE_RESULT] = {EL_POINTWISE, EL_NODES, 16, 20, 0},

    [EL_CELL_FEATURES] = {EL_INPUT, EL_CELLS, EL_FEATURE_COUNT, 0, 0},
    [23] = {EL_POINTWISE,  0, 16, 22,  0},
    [24] = {EL_UPSAMPLE,   0, 16, 21, 23},
    [25] = {EL_CONVOLVE,   0, 16, 24, 24},
    [26] = {EL_CONVOLVE,   0, 16, 25, 25},
    [EL_CELL_RESULT] = {EL_POINTWISE, EL_CELLS, 16, 26, 0},
};
/* clang-format on */

/* Cells come in tiles, which do not hold their mirror images. */
static int tap_count(const ElStageDesign *design) {
    if (design->operation == EL_POINTWISE) {
        return 1;
    }
    return design->operation == EL_CONVOLVE && design->level == EL_CELLS ? EL_TAPS - 1 : EL_TAPS;
}

int el_weights_before(int stage) {
    int count = 0;
    for (const ElStageDesign *design = EL_NETWORK; design < EL_NETWORK + stage; design++) {
        if (design->operation != EL_INPUT && design->operation != EL_UPSAMPLE) {
            count += (tap_count(design) * EL_NETWORK[design->input].width + 1) * design->width;
        }
    }
    return count;
}

int16_t *el_weights_unpack(const uint8_t *stored, ElError *error) {
    int16_t *weights = el_reallocate(NULL, el_weights_before(EL_STAGE_TOTAL), sizeof *weights, error);
    for (int stage = 0, at = 0; weights && stage < EL_STAGE_TOTAL; stage++) {
        int width = EL_NETWORK[stage].width;
        for (int end = el_weights_before(stage + 1); at < end;) {
            int rows = el_min((end - at) / width, 2);
            for (int row = 0; row < rows; row++) {
                for (int channel = 0; channel < width; channel++, stored += 2) {
                    weights[at + channel * rows + row] = (int16_t)el_load_u16(stored);
                }
            }
            at += rows * width;
        }
    }
    return weights;
}

int16_t *el_stage_allocate(ElInference *inference, int stage, ElError *error) {
    const ElStageDesign *design = &EL_NETWORK[stage];
    size_t row = (size_t)design->width * sizeof(int16_t);
    int16_t *values = el_reallocate(NULL, (size_t)inference->lattices[design->level].count + 1, row, error);
    inference->values[stage] = values;
    return values ? (int16_t *)memset(values, 0, row) + design->width : NULL;
}

ElStageWork el_stage_work(const ElInference *inference, int stage) {
    const ElStageDesign *design = &EL_NETWORK[stage];
    const ElLattice *lattice = &inference->lattices[design->level];
    const ElTaps *const taps[] = {[EL_POINTWISE] = lattice->neighbours,
                                  [EL_CONVOLVE] = lattice->neighbours,
                                  [EL_DOWNSAMPLE] = lattice->children,
                                  [EL_UPSAMPLE] = lattice->parents};
    return (ElStageWork){.operation = design->operation,
                         .count = lattice->count,
                         .width = design->width,
                         .input_width = EL_NETWORK[design->input].width,
                         .tap_count = tap_count(design),
                         .taps = taps[design->operation],
                         .shares = lattice->shares,
                         .weights = inference->weights + el_weights_before(stage),
                         .input = inference->values[design->input],
                         .skip = design->skip ? inference->values[design->skip] : NULL,
                         .output = inference->values[stage]};
}

static bool run_sites(void *context, int task, ElError *error) {
    (void)error;
    const ElStageWork *work = context;
    EL_DISPATCH(el_stage_run)(work, task * SITES_PER_TASK, el_min((task + 1) * SITES_PER_TASK, work->count));
    return true;
}

static bool is_read_after(int stage, int done) {
    for (int later = done + 1; later < EL_STAGE_TOTAL; later++) {
        const ElStageDesign *design = &EL_NETWORK[later];
        if (design->operation != EL_INPUT && (design->input == stage || (stage && design->skip == stage))) {
            return true;
        }
    }
    return false;
}

bool el_network_run(ElInference *inference, int first, int last, ElError *error) {
    for (int stage = first + 1; stage <= last; stage++) {
        if (!el_stage_allocate(inference, stage, error)) {
            return false;
        }
        ElStageWork work = el_stage_work(inference, stage);
        el_parallel_for((work.count + SITES_PER_TASK - 1) / SITES_PER_TASK, run_sites, &work, error);
        for (int earlier = first; !inference->keeps_values && earlier < stage; earlier++) {
            if (!is_read_after(earlier, stage)) {
                free(inference->values[earlier]);
                inference->values[earlier] = NULL;
            }
        }
    }
    return true;
}

void el_network_release(ElInference *inference, int first) {
    for (int stage = first; stage < EL_STAGE_TOTAL; stage++) {
        free(inference->values[stage]);
        inference->values[stage] = NULL;
    }
}
