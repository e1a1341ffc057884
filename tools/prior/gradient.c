#include "gradient.h"

#include "outline.h"

/* Distances are fitted up to these, in units of each lattice; beyond, only their side matters. */
static const float NODE_TRUNCATION = 2;
static const float CELL_TRUNCATION = 1.5F;
static const float OVERSHOOT = 1.05F; /* of those, so that a distance that is beyond them gets there */

/* What too full a shape costs, against 1 for too slim. The silhouettes later regrow what they show to be
 * missing, but nothing removes what hangs hidden under a part. */
static const float EXCESS_COST = 1.3F;

/* The same with few views. Far more is then in doubt, and a hole looks worse than a bulge. */
static const float SPARSE_EXCESS_COST = 0.85F;

enum {
    FEW_VIEWS = 8,
    SLAB_CELLS = 20000, /* about; more would slow a step, and teach it little more */
    TILE = 128,         /* sites whose values stay in the cache */
    GROUP = 8,          /* sums that are kept in registers */
};

typedef float Block __attribute__((vector_size(4 * EL_CHANNEL_BLOCK), aligned(4)));

/* A stage, with the loss's derivatives by its output, input and weights. */
typedef struct Backward {
    ElStageWork work;
    const float *weights, *input;
    const float *by_output;
    float *by_input, *by_weights;
} Backward;

static void weights_of_tile(const Backward *back, int tap, int input, int channel, int first, int end) {
    const ElStageWork *work = &back->work;
    Block sums[GROUP] = {0};
    for (int site = first; site < end; site++) {
        const float *values = back->input + work->taps[site].sites[tap] * work->input_width + input;
        Block by_output = *(const Block *)(back->by_output + (site + 1) * work->width + channel);
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++) {
            sums[i] += by_output * values[i];
        }
    }
    /* A last, short group starts early, and leaves out what the one before it did. */
    for (int i = input % GROUP ? GROUP - input % GROUP : 0; i < GROUP; i++) {
        *(Block *)(back->by_weights + (tap * work->input_width + input + i) * work->width + channel) +=
            sums[i];
    }
}

static void inputs_of_group(const Backward *back, const float *transposed, int tap, int input, int first,
                            int end) {
    const ElStageWork *work = &back->work;
    Block sums[GROUP] = {0};
    const float *rows[GROUP];
    for (int i = 0; i < GROUP; i++) {
        rows[i] = back->by_output + (first + i < end ? first + i + 1 : 0) * work->width;
    }
    for (int channel = 0; channel < work->width; channel++) {
        Block weights = *(const Block *)(transposed + channel * work->input_width + input);
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++) {
            sums[i] += weights * rows[i][channel];
        }
    }
    for (int i = 0; i < GROUP && first + i < end; i++) {
        *(Block *)(back->by_input + work->taps[first + i].sites[tap] * work->input_width + input) += sums[i];
    }
}

static void convolve_back(const Backward *back, float *transposed) {
    const ElStageWork *work = &back->work;
    int per_tap = work->input_width * work->width;
    for (int i = 0; i < work->tap_count * per_tap; i++) {
        transposed[i / per_tap * per_tap + i % work->width * work->input_width + i % per_tap / work->width] =
            back->weights[i];
    }
    for (int first = 0; first < work->count; first += TILE) {
        int end = el_min(first + TILE, work->count);
        for (int tap = 0; tap < work->tap_count; tap++) {
            for (int channel = 0; channel < work->width; channel += EL_CHANNEL_BLOCK) {
                for (int input = 0; input < work->input_width; input += GROUP) {
                    weights_of_tile(back, tap, el_min(input, work->input_width - GROUP), channel, first, end);
                }
            }
            for (int input = 0; back->by_input && input < work->input_width; input += EL_CHANNEL_BLOCK) {
                for (int site = first; site < end; site += GROUP) {
                    inputs_of_group(back, transposed + tap * per_tap, tap, input, site, end);
                }
            }
        }
    }
    float *by_biases = back->by_weights + work->tap_count * per_tap;
    for (int at = work->width; at < (work->count + 1) * work->width; at += EL_CHANNEL_BLOCK) {
        *(Block *)(by_biases + (at & (work->width - 1))) += *(const Block *)(back->by_output + at);
    }
}

static void upsample_back(const Backward *back) {
    const ElStageWork *work = &back->work;
    for (int site = 0; site < work->count; site++) {
        for (int channel = 0; channel < work->width; channel += EL_CHANNEL_BLOCK) {
            Block by_output = *(const Block *)(back->by_output + (site + 1) * work->width + channel);
            for (int tap = 0; tap < EL_TAPS; tap++) {
                *(Block *)(back->by_input + work->taps[site].sites[tap] * work->width + channel) +=
                    by_output * work->shares[site].shares[tap];
            }
        }
    }
}

static int value_count(const ElInference *inference, int stage) {
    return (inference->lattices[EL_NETWORK[stage].level].count + 1) * EL_NETWORK[stage].width;
}

/* Room for any stage's weights, and for its input. */
typedef struct Scratch {
    float *transposed, *input;
} Scratch;

static void stage_back(const ElInference *inference, const float *weights, int stage,
                       float *const by_values[], float *gradient, Scratch scratch) {
    const ElStageDesign *design = &EL_NETWORK[stage];
    Backward back = {.work = el_stage_work(inference, stage),
                     .weights = weights + el_weights_before(stage),
                     .input = scratch.input,
                     .by_output = by_values[stage],
                     .by_input = by_values[design->input]};
    back.by_weights = gradient + el_weights_before(stage);
    float *by_output = by_values[stage];
    int total = value_count(inference, stage);
    for (int at = 0; design->operation != EL_POINTWISE && at < total; at++) {
        by_output[at] *= back.work.output[at] > 0 ? 1 : EL_LEAK;
    }
    for (int at = 0; design->skip && at < total; at++) {
        by_values[design->skip][at] += by_output[at];
    }
    if (design->operation == EL_UPSAMPLE) {
        upsample_back(&back);
    } else {
        for (int at = 0; at < value_count(inference, design->input); at++) {
            scratch.input[at] = (float)back.work.input[at] * (1.0F / (1 << EL_VALUE_BITS));
        }
        convolve_back(&back, scratch.transposed);
    }
}

/* The distances that a lattice's sites were given, and the loss's derivatives by them. */
typedef struct Result {
    int stage;
    const ElLattice *lattice;
    float *distances, *by_distances;
    float excess_cost;
} Result;

static Result result_of(const ElViews *views, const ElInference *inference, int stage, const float *guesses,
                        ElPool *pool, ElError *error) {
    const ElLattice *lattice = &inference->lattices[EL_NETWORK[stage].level];
    Result result = {stage, lattice, el_pool_allocate(pool, lattice->count, sizeof(float), error),
                     el_pool_allocate(pool, lattice->count, sizeof(float), error),
                     views->count > FEW_VIEWS ? EXCESS_COST : SPARSE_EXCESS_COST};
    for (int i = 0; result.distances && i < lattice->count; i++) {
        result.distances[i] = el_stage_result(inference, stage, i) +
                              (guesses ? guesses[i] * inference->lattices[EL_NODES].spacing : 0);
    }
    return result;
}

/* Returns the mean error. Sites outside `first_x` to `end_x` lack some of their neighbours. */
static double compare_distances(const Result *result, const ElSolid *truth, float truncation, int first_x,
                                int end_x) {
    double sum = 0;
    for (int i = 0; i < result->lattice->count; i++) {
        ElCell site = result->lattice->sites[i];
        float got = result->distances[i];
        float wanted = true_distance(truth, site);
        bool beyond = el_minf(got, wanted) > truncation || el_maxf(got, wanted) < -truncation;
        if (!beyond && site.at[0] >= first_x && site.at[0] < end_x) {
            float miss = got - el_clampf(wanted, -truncation * OVERSHOOT, truncation * OVERSHOOT);
            result->by_distances[i] =
                huber_slope(miss) * (miss < 0 ? result->excess_cost : 1) / (float)result->lattice->count;
            sum += fabsf(miss);
        }
    }
    return sum / el_max(result->lattice->count, 1);
}

static bool propagate(const ElInference *inference, const float *weights, const Result results[2],
                      float *gradient, ElPool *pool, ElError *error) {
    float *by_values[EL_STAGE_TOTAL] = {0};
    int most_values = 0;
    for (int stage = 0; stage < EL_STAGE_TOTAL; stage++) {
        most_values = el_max(most_values, value_count(inference, stage));
        if (EL_NETWORK[stage].operation != EL_INPUT) {
            by_values[stage] = el_pool_allocate(pool, value_count(inference, stage), sizeof(float), error);
        }
    }
    Scratch scratch = {el_pool_allocate(pool, el_weights_before(EL_STAGE_TOTAL), sizeof(float), error),
                       el_pool_allocate(pool, most_values, sizeof(float), error)};
    if (pool->failed) {
        return false;
    }
    for (const Result *result = results; result < results + 2; result++) {
        for (int i = 0; i < result->lattice->count; i++) {
            by_values[result->stage][(i + 1) * EL_NETWORK[result->stage].width] = result->by_distances[i];
        }
    }
    for (int stage = EL_STAGE_TOTAL - 1; stage > 0; stage--) {
        if (by_values[stage]) {
            stage_back(inference, weights, stage, by_values, gradient, scratch);
        }
    }
    return true;
}

static bool go_back(const Example *example, const float *weights, const ElBand *band, int first_x, int end_x,
                    float *gradient, Loss *loss, ElError *error) {
    ElPool pool = {0};
    const Result results[] = {
        result_of(&example->views, &band->inference, EL_NODE_RESULT, NULL, &pool, error),
        result_of(&example->views, &band->inference, EL_CELL_RESULT, (const float *)band->guesses.data, &pool,
                  error)};
    const Result *cells = &results[1];
    bool ok = !pool.failed;
    if (ok) {
        loss->nodes +=
            compare_distances(results, &example->true_nodes, NODE_TRUNCATION, INT16_MIN, INT16_MAX);
        loss->cells += compare_distances(cells, &example->true_cells, CELL_TRUNCATION, first_x, end_x);
        loss->outline += compare_outline(&example->outline_rays, cells->lattice, first_x, end_x,
                                         cells->distances, cells->by_distances);
        ok = propagate(&band->inference, weights, results, gradient, &pool, error);
    }
    el_pool_free(&pool);
    return ok;
}

bool add_gradient(const Example *example, const Weights *weights, Random *random, float *gradient, Loss *loss,
                  ElError *error) {
    ElCompletion completion = {.evidence = &example->evidence,
                               .inference = {.weights = weights->rounded, .keeps_values = true}};
    ElBand band = {0};
    bool ok = el_complete_nodes(&completion, error);
    const ElLattice *nodes = &completion.inference.lattices[EL_NODES];
    if (ok && nodes->count > 0) {
        int middle = (int)el_site_point(nodes->sites[whole(random, 0, nodes->count - 1)], nodes->spacing).x;
        int half = (int)(SLAB_CELLS / (40 * example->views.size)) + 3;
        int spacing = (int)nodes->spacing;
        ElTile slab = {{middle - half, nodes->low.at[1] * spacing},
                       {middle + half, (nodes->low.at[1] + nodes->size.at[1]) * spacing}};
        ok = el_complete_band(&completion, slab, NULL, &band, error) &&
             go_back(example, weights->exact, &band, middle - half, middle + half, gradient, loss, error);
    }
    el_band_free(&band);
    el_completion_free(&completion);
    return ok;
}
