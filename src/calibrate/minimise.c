#include "calibrate/minimise.h"

#include "core/error.h"
#include "core/parallel.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multimin.h>

enum {
    MOST_ITERATIONS = 100, /* a search that converges needs about 25 */
};

/* GSL sees the values in steps from where they began, so that one precision serves both. */
typedef struct Walk {
    const ElSearch *search;
    double start[2];
} Walk;

static void values_at(const Walk *walk, const gsl_vector *position, double values[2]) {
    for (size_t i = 0; i < 2; i++) {
        values[i] = walk->start[i] + walk->search->steps[i] * gsl_vector_get(position, i);
    }
}

static double cost_at(const gsl_vector *position, void *context) {
    const Walk *walk = context;
    double values[2];
    values_at(walk, position, values);
    return walk->search->cost(walk->search->context, values);
}

/* GSL's own handler would abort the program when memory runs out, or a matrix is singular. */
static void silence_gsl(void *unused) {
    (void)unused;
    gsl_set_error_handler_off();
}

bool el_minimise(const ElSearch *search, double values[2], ElError *error) {
    if (search->steps[0] == 0 && search->steps[1] == 0) {
        return true;
    }
    el_one_at_a_time(silence_gsl, NULL);
    gsl_multimin_fminimizer *simplex = gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, 2);
    if (!simplex) {
        return EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    Walk walk = {search, {values[0], values[1]}};
    gsl_multimin_function function = {cost_at, 2, &walk};
    gsl_vector_view origin = gsl_vector_view_array((double[]){0, 0}, 2);
    gsl_vector_view steps = gsl_vector_view_array((double[]){1, 1}, 2);
    int status = gsl_multimin_fminimizer_set(simplex, &function, &origin.vector, &steps.vector);
    for (int i = 0; i < MOST_ITERATIONS && status == GSL_SUCCESS; i++) {
        status = gsl_multimin_fminimizer_iterate(simplex);
        if (gsl_multimin_fminimizer_size(simplex) < search->precision) {
            break;
        }
    }
    values_at(&walk, gsl_multimin_fminimizer_x(simplex), values);
    gsl_multimin_fminimizer_free(simplex);
    return true;
}

void el_equations_merge(ElEquations *sum, const ElEquations *part) {
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j <= i; j++) {
            sum->matrix[i][j] += part->matrix[i][j];
        }
        sum->pull[i] += part->pull[i];
    }
}

void el_equations_solve(const ElEquations *equations, const bool open[EL_UNKNOWNS],
                        double steps[EL_UNKNOWNS]) {
    double cells[EL_UNKNOWNS * EL_UNKNOWNS];
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j < EL_UNKNOWNS; j++) {
            cells[i * EL_UNKNOWNS + j] = open[i] && open[j] ? equations->matrix[i][j] : i == j;
        }
        steps[i] = open[i] ? equations->pull[i] : 0;
    }
    el_one_at_a_time(silence_gsl, NULL);
    gsl_matrix_view matrix = gsl_matrix_view_array(cells, EL_UNKNOWNS, EL_UNKNOWNS);
    gsl_vector_view answer = gsl_vector_view_array(steps, EL_UNKNOWNS);
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) != GSL_SUCCESS ||
        gsl_linalg_cholesky_svx(&matrix.matrix, &answer.vector) != GSL_SUCCESS) {
        gsl_vector_set_zero(&answer.vector);
    }
}
