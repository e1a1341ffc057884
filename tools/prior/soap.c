#include "soap.h"

#include "core/vector.h"

#include <gsl/gsl_eigen.h>
#include <string.h>

static const float MOMENTUM = 0.93F;
static const float SQUARE_MOMENTUM = 0.99F;
static const float WEIGHT_DECAY = 0.02F; /* of each weight, for each unit of rate */

enum {
    REBASE_STEPS = 256 /* between new eigenvectors, which are dear; at first they come sooner */
};

static Side side_of(int size, ElPool *pool, ElError *error) {
    return (Side){size, el_pool_allocate(pool, size, size * sizeof(float), error),
                  el_pool_allocate(pool, size, size * sizeof(float), error)};
}

bool soap_start(Soap *soap, int rows, int columns, ElPool *pool, ElError *error) {
    *soap = (Soap){.rows = side_of(rows, pool, error), .columns = side_of(columns, pool, error)};
    float **matrices[] = {&soap->momentum, &soap->squares, &soap->scratch[0], &soap->scratch[1]};
    for (size_t i = 0; i < sizeof matrices / sizeof *matrices; i++) {
        *matrices[i] = el_pool_allocate(pool, rows, columns * sizeof(float), error);
    }
    return !pool->failed;
}

static void add_scaled(float *restrict sum, const float *restrict row, float scale, int count) {
    for (int i = 0; i < count; i++) {
        sum[i] += row[i] * scale;
    }
}

static void transpose(const float *from, int rows, int columns, float *to) {
    for (int i = 0; i < rows * columns; i++) {
        to[i % columns * rows + i / columns] = from[i];
    }
}

/* `lines` holds `count` vectors of the side's size. */
static void accumulate(const Side *side, const float *lines, int count) {
    for (int i = 0; i < side->size; i++) {
        float *row = side->covariance + i * side->size;
        for (int k = 0; k < side->size; k++) {
            row[k] *= SQUARE_MOMENTUM;
        }
        for (const float *line = lines; line < lines + count * side->size; line += side->size) {
            add_scaled(row, line, line[i], side->size);
        }
    }
}

static void rebase(const Side *side) {
    gsl_matrix *matrix = gsl_matrix_alloc(side->size, side->size);
    gsl_matrix *vectors = gsl_matrix_alloc(side->size, side->size);
    gsl_vector *values = gsl_vector_alloc(side->size);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(side->size);
    for (int i = 0; i < side->size * side->size; i++) {
        matrix->data[i] = side->covariance[i] + (i % (side->size + 1) ? 0 : 1e-12);
    }
    gsl_eigen_symmv(matrix, values, vectors, workspace);
    gsl_eigen_symmv_sort(values, vectors, GSL_EIGEN_SORT_VAL_DESC);
    for (int i = 0; i < side->size * side->size; i++) {
        side->basis[i] = (float)gsl_matrix_get(vectors, i % side->size, i / side->size);
    }
    gsl_eigen_symmv_free(workspace);
    gsl_vector_free(values);
    gsl_matrix_free(vectors);
    gsl_matrix_free(matrix);
}

/* Turns a matrix's columns into a side's basis, or back, and transposes it. `to` may be `from`. */
static void turn_side(const Side *side, bool back, const float *from, int columns, float *scratch,
                      float *to) {
    memset(scratch, 0, (size_t)side->size * (size_t)columns * sizeof(float));
    for (int i = 0; i < side->size; i++) {
        for (int k = 0; k < side->size; k++) {
            add_scaled(scratch + i * columns, from + k * columns,
                       side->basis[back ? k * side->size + i : i * side->size + k], columns);
        }
    }
    transpose(scratch, side->size, columns, to);
}

/* The result lasts until the next turn. */
static float *turn(const Soap *soap, bool back, const float *matrix) {
    turn_side(&soap->rows, back, matrix, soap->columns.size, soap->scratch[0], soap->scratch[1]);
    turn_side(&soap->columns, back, soap->scratch[1], soap->rows.size, soap->scratch[0], soap->scratch[1]);
    return soap->scratch[1];
}

void soap_step(Soap *soap, const float *gradient, float rate, float *weights) {
    int count = soap->rows.size * soap->columns.size;
    transpose(gradient, soap->rows.size, soap->columns.size, soap->scratch[0]);
    accumulate(&soap->rows, soap->scratch[0], soap->columns.size);
    accumulate(&soap->columns, gradient, soap->rows.size);
    int step = ++soap->steps;
    if (step % REBASE_STEPS == 0 || (step & (step - 1)) == 0) {
        rebase(&soap->rows);
        rebase(&soap->columns);
    }
    const float *turned = turn(soap, false, gradient);
    for (int i = 0; i < count; i++) {
        soap->momentum[i] = el_lerp(gradient[i], soap->momentum[i], MOMENTUM);
        soap->squares[i] = el_lerp(turned[i] * turned[i], soap->squares[i], SQUARE_MOMENTUM);
    }
    float unbias = 1 / (1 - powf(SQUARE_MOMENTUM, (float)step));
    float *move = turn(soap, false, soap->momentum);
    for (int i = 0; i < count; i++) {
        move[i] = el_clampf(move[i] / (sqrtf(soap->squares[i] * unbias) + 1e-8F), -1, 1);
    }
    move = turn(soap, true, move);
    for (int i = 0; i < count; i++) {
        weights[i] -= rate * (move[i] + WEIGHT_DECAY * weights[i]);
    }
}
