/* Searching a few numbers for the least cost. */
#ifndef EL_CALIBRATE_MINIMISE_H
#define EL_CALIBRATE_MINIMISE_H

#include "eyelevel/base.h"

typedef struct ElSearch {
    double (*cost)(const void *context, const double values[2]);
    const void *context;
    double steps[2];  /* how far off each value may be at the start; 0 holds it still */
    double precision; /* where to stop, as a share of the steps */
} ElSearch;

/* Moves `values` to the nearest minimum. */
bool el_minimise(const ElSearch *search, double values[2], ElError *error);

enum {
    EL_UNKNOWNS = 3
};

/* The normal equations of a weighted least-squares step. Start them zeroed. */
typedef struct ElEquations {
    double matrix[EL_UNKNOWNS][EL_UNKNOWNS]; /* the lower triangle */
    double pull[EL_UNKNOWNS];
} ElEquations;

/* Adds a residual, and how it grows with each unknown. */
static inline void el_equations_add(ElEquations *equations, const float growth[EL_UNKNOWNS], float residual,
                                    float weight) {
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j <= i; j++) {
            equations->matrix[i][j] += weight * growth[i] * growth[j];
        }
        equations->pull[i] -= weight * growth[i] * residual;
    }
}

void el_equations_merge(ElEquations *sum, const ElEquations *part);

/* Gives the step for each unknown that is open, and 0 for the others. All are 0 if there is no single answer.
 */
void el_equations_solve(const ElEquations *equations, const bool open[EL_UNKNOWNS],
                        double steps[EL_UNKNOWNS]);

#endif
