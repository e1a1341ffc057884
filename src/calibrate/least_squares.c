#include "calibrate/least_squares.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

/* In place, in the lower triangle. GSL's own reports a singular matrix to a handler that belongs to the host
 * program, and that aborts it by default. */
static bool factorise(int count, double *matrix) {
    for (ptrdiff_t i = 0; i < count; i++) {
        double *row = matrix + i * count;
        cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)i, matrix, count, row, 1);
        double square = row[i] - cblas_ddot((int)i, row, 1, row, 1);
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
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, count, matrix, count, right_side, 1);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, count, matrix, count, right_side, 1);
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
