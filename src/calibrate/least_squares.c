#include "calibrate/least_squares.h"

#include "core/parallel.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>

/* GSL's own handler would abort the program when a matrix is singular. */
static void silence_gsl(void *unused) {
    (void)unused;
    gsl_set_error_handler_off();
}

void el_normal_solve(int count, double *matrix, double *right_side) {
    el_one_at_a_time(silence_gsl, NULL);
    gsl_matrix_view factor = gsl_matrix_view_array(matrix, count, count);
    gsl_vector_view answer = gsl_vector_view_array(right_side, count);
    if (gsl_linalg_cholesky_decomp1(&factor.matrix) != GSL_SUCCESS ||
        gsl_linalg_cholesky_svx(&factor.matrix, &answer.vector) != GSL_SUCCESS) {
        gsl_vector_set_zero(&answer.vector);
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
