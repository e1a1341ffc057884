#include "calibrate/least_squares.h"

#include <math.h>
#include <string.h>

/* Four sums, which the processor can work on at once: GSL's reference BLAS is several times slower. */
static double dot(const double *first, const double *second, ptrdiff_t count) {
    double sums[4] = {0};
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int lane = 0; lane < 4; lane++) {
            sums[lane] += first[i + lane] * second[i + lane];
        }
    }
    for (; i < count; i++) {
        sums[0] += first[i] * second[i];
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* Solves the first `count` rows of a lower triangle, in place. */
static void substitute_forwards(const double *matrix, ptrdiff_t stride, ptrdiff_t count, double *values) {
    for (ptrdiff_t i = 0; i < count; i++) {
        values[i] = (values[i] - dot(matrix + i * stride, values, i)) / matrix[i * stride + i];
    }
}

/* In place, in the lower triangle. GSL's own reports a singular matrix to a handler that belongs to the host
 * program, and that aborts it by default. */
static bool factorise(int count, double *matrix) {
    for (ptrdiff_t i = 0; i < count; i++) {
        double *row = matrix + i * count;
        substitute_forwards(matrix, count, i, row);
        double square = row[i] - dot(row, row, i);
        if (!(square > 0)) {
            return false;
        }
        row[i] = sqrt(square);
    }
    return true;
}

void el_normal_solve(int count, double *matrix, double *right_side) {
    if (count == 0 || !factorise(count, matrix)) {
        memset(right_side, 0, (size_t)count * sizeof *right_side);
        return;
    }
    substitute_forwards(matrix, count, count, right_side);
    for (ptrdiff_t i = count - 1; i >= 0; i--) {
        right_side[i] /= matrix[i * count + i];
        for (ptrdiff_t j = 0; j < i; j++) {
            right_side[j] -= right_side[i] * matrix[i * count + j];
        }
    }
}

void el_equations_merge(ElEquations *sum, const ElEquations *part) {
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j <= i; j++) {
            sum->matrix[i][j] += part->matrix[i][j];
        }
        sum->right_side[i] += part->right_side[i];
    }
}

void el_equations_solve(const ElEquations *equations, const bool open[EL_UNKNOWNS],
                        double steps[EL_UNKNOWNS]) {
    double cells[EL_UNKNOWNS * EL_UNKNOWNS];
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j < EL_UNKNOWNS; j++) {
            cells[i * EL_UNKNOWNS + j] = open[i] && open[j] ? equations->matrix[i][j] : i == j;
        }
        steps[i] = open[i] ? equations->right_side[i] : 0;
    }
    el_normal_solve(EL_UNKNOWNS, cells, steps);
}
