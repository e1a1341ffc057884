/* Fits the shape prior to random units, and writes its weights. */
#include "gradient.h"
#include "soap.h"

#include "core/file.h"
#include "core/parallel.h"

#include <stdio.h>
#include <string.h>

enum {
    BATCH = 4,        /* examples a step */
    STORE_SIZE = 600, /* examples that are kept to draw on */
    NEW_EXAMPLES = 8, /* that join them each round: making one takes as long as many uses of it */
    STEPS_PER_ROUND = 32,
    ROUNDS_PER_REPORT = 10,
    WARM_UP_STEPS = 100,
};

static const float LEARNING_RATE = 0.0018F;
static const float LONGEST_GRADIENT = 3; /* of one example, so that an odd one cannot throw the fit */

typedef struct Fitting {
    int weight_count, step;
    uint64_t first_seed;
    Weights weights;
    ElBuffer stored;
    float *gradients[BATCH];
    Soap optimisers[EL_STAGE_TOTAL];
    float rate;
    Loss losses[BATCH];
    Example *store;
    int made;
} Fitting;

static bool make_example(void *context, int index, ElError *error) {
    const Fitting *fitting = context;
    Example *example = &fitting->store[(fitting->made + index) % STORE_SIZE];
    example_free(example);
    return example_make(example, fitting->first_seed + (uint64_t)(fitting->made + index), error);
}

static bool study_example(void *context, int index, ElError *error) {
    Fitting *fitting = context;
    Random random = {(uint64_t)fitting->step * BATCH + (uint64_t)index};
    const Example *example = &fitting->store[whole(&random, 0, el_min(fitting->made, STORE_SIZE) - 1)];
    float *gradient = memset(fitting->gradients[index], 0, (size_t)fitting->weight_count * sizeof(float));
    if (!add_gradient(example, &fitting->weights, &random, gradient, &fitting->losses[index], error)) {
        return false;
    }
    float square = 0;
    for (int i = 0; i < fitting->weight_count; i++) {
        square += gradient[i] * gradient[i];
    }
    for (int i = 0; i < fitting->weight_count; i++) {
        gradient[i] *= el_minf(LONGEST_GRADIENT / sqrtf(square + 1e-12F), 1);
    }
    return true;
}

static bool descend(void *context, int stage, ElError *error) {
    (void)error;
    Fitting *fitting = context;
    int first = el_weights_before(stage);
    int end = el_weights_before(stage + 1);
    for (int example = 1; example < BATCH; example++) {
        for (int i = first; i < end; i++) {
            fitting->gradients[0][i] += fitting->gradients[example][i];
        }
    }
    if (first < end) {
        soap_step(&fitting->optimisers[stage], fitting->gradients[0] + first, fitting->rate,
                  fitting->weights.exact + first);
    }
    return true;
}

/* He et al.'s scale, but small where a stage only corrects its skip or gives a result. */
static void start_at_random(float *weights) {
    Random random = {0};
    for (int stage = 0; stage < EL_STAGE_TOTAL; stage++) {
        const ElStageDesign *design = &EL_NETWORK[stage];
        int first = el_weights_before(stage);
        int count = el_weights_before(stage + 1) - first;
        bool corrects = design->skip || stage == EL_NODE_RESULT || stage == EL_CELL_RESULT;
        float reach = sqrtf(6.0F * (float)design->width / (float)el_max(count, 1)) * (corrects ? 0.25F : 1);
        for (int i = 0; i < count; i++) {
            weights[first + i] = i < count - design->width ? uniform(&random, -reach, reach) : 0;
        }
    }
}

/* The library runs on rounded weights, and the optimiser's small steps add up in the exact ones. */
static bool round_weights(Fitting *fitting, ElError *error) {
    fitting->stored.size = 0;
    for (int i = 0; i < fitting->weight_count; i++) {
        float steps = fitting->weights.exact[i] * (1 << EL_WEIGHT_BITS);
        el_buffer_u16(&fitting->stored, (uint16_t)lrintf(el_clampf(steps, INT16_MIN, INT16_MAX)));
    }
    free(fitting->weights.rounded);
    fitting->weights.rounded =
        el_buffer_check(&fitting->stored, error) ? el_weights_unpack(fitting->stored.data, error) : NULL;
    return fitting->weights.rounded != NULL;
}

static void start_from_stored(float *weights, int count) {
    ElReader reader = {EL_STORED_WEIGHTS, EL_STORED_WEIGHTS_SIZE, 0, false};
    for (int i = 0; i < count; i++) {
        weights[i] = (float)el_read_i16(&reader) / (1 << EL_WEIGHT_BITS);
    }
}

static bool report(Fitting *fitting, const char *path, ElError *error) {
    Loss sum = {0};
    for (int i = 0; i < BATCH; i++) {
        sum = (Loss){sum.nodes + fitting->losses[i].nodes, sum.cells + fitting->losses[i].cells,
                     sum.outline + fitting->losses[i].outline};
        fitting->losses[i] = (Loss){0};
    }
    int uses = BATCH * STEPS_PER_ROUND * ROUNDS_PER_REPORT;
    printf("step %d: mean error %.4f at the nodes, %.4f at the cells, %.4f at the outline\n", fitting->step,
           sum.nodes / uses, sum.cells / uses, sum.outline / uses);
    fflush(stdout);
    return el_file_write(path, fitting->stored.data, fitting->stored.size, error);
}

static bool fit(Fitting *fitting, int reports, const char *path, ElError *error) {
    int rounds = reports * ROUNDS_PER_REPORT;
    bool ok = round_weights(fitting, error);
    for (int round = 1; ok && round <= rounds; round++) {
        ok = el_parallel_for(NEW_EXAMPLES, make_example, fitting, error);
        fitting->made += NEW_EXAMPLES;
        for (int step = 0; ok && step < STEPS_PER_ROUND; step++) {
            float done = (float)++fitting->step;
            fitting->rate = LEARNING_RATE * el_ramp(done, 0, WARM_UP_STEPS) *
                            el_ramp(done, (float)(rounds * STEPS_PER_ROUND + 1), 0);
            ok = el_parallel_for(BATCH, study_example, fitting, error) &&
                 el_parallel_for(EL_STAGE_TOTAL, descend, fitting, error) && round_weights(fitting, error);
        }
        ok = ok && (round % ROUNDS_PER_REPORT != 0 || report(fitting, path, error));
    }
    return ok;
}

int main(int argc, char **argv) {
    long steps = argc >= 3 ? strtol(argv[2], NULL, 10) : 0;
    bool resume = argc == 4 && strcmp(argv[3], "--resume") == 0;
    if (steps <= 0 || steps > INT16_MAX * 1000L || argc > 3 + resume) {
        fputs("usage: fit_prior WEIGHTS STEPS [--resume]\n--resume starts from the weights that are built "
              "in.\n",
              stderr);
        return 2;
    }
    ElError error = {0};
    ElPool pool = {0};
    Fitting fitting = {.weight_count = el_weights_before(EL_STAGE_TOTAL),
                       .first_seed = resume ? (uint64_t)steps << 32 : 0,
                       .weights.exact =
                           el_pool_allocate(&pool, el_weights_before(EL_STAGE_TOTAL), sizeof(float), &error),
                       .store = el_pool_allocate(&pool, STORE_SIZE, sizeof(Example), &error)};
    for (int stage = 0; stage < EL_STAGE_TOTAL; stage++) {
        int width = EL_NETWORK[stage].width;
        int rows = (el_weights_before(stage + 1) - el_weights_before(stage)) / width;
        soap_start(&fitting.optimisers[stage], rows, width, &pool, &error);
    }
    for (int i = 0; i < BATCH; i++) {
        fitting.gradients[i] = el_pool_allocate(&pool, fitting.weight_count, sizeof(float), &error);
    }
    bool ok = !pool.failed;
    if (ok && resume) {
        start_from_stored(fitting.weights.exact, fitting.weight_count);
    } else if (ok) {
        start_at_random(fitting.weights.exact);
    }
    int per_report = STEPS_PER_ROUND * ROUNDS_PER_REPORT;
    ok = ok && fit(&fitting, (int)(steps + per_report - 1) / per_report, argv[1], &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (int i = 0; fitting.store && i < STORE_SIZE; i++) {
        example_free(&fitting.store[i]);
    }
    el_pool_free(&pool);
    free(fitting.weights.rounded);
    el_buffer_free(&fitting.stored);
    return ok ? 0 : 1;
}
