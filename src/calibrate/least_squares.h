/* One Gauss-Newton step: weighted linear least squares, by the normal equations and Cholesky's method. */
#ifndef EL_CALIBRATE_LEAST_SQUARES_H
#define EL_CALIBRATE_LEAST_SQUARES_H

#include "eyelevel/base.h"

/* Solves `count` normal equations, of whose matrix only the lower triangle is read, and overwrites both
 * arguments. `right_side` becomes the answer, which is all 0 if there is no single one. */
void el_normal_solve(int count, double *matrix, double *right_side);

enum {
    EL_UNKNOWNS = 3,
    EL_MOST_STEPS = 30, /* a fit that has not settled by then only wanders */
};

#define EL_SETTLED 0.03 /* texels, levels or degrees that a last step moves */

/* The normal equations of a small problem. Start them zeroed. */
typedef struct ElEquations {
    double matrix[EL_UNKNOWNS][EL_UNKNOWNS]; /* the lower triangle */
    double right_side[EL_UNKNOWNS];
} ElEquations;

static inline void el_equations_add(ElEquations *equations, const float jacobian[EL_UNKNOWNS], float residual,
                                    float weight) {
    for (int i = 0; i < EL_UNKNOWNS; i++) {
        for (int j = 0; j <= i; j++) {
            equations->matrix[i][j] += weight * jacobian[i] * jacobian[j];
        }
        equations->right_side[i] -= weight * jacobian[i] * residual;
    }
}

void el_equations_merge(ElEquations *sum, const ElEquations *part);

/* Gives the step for each unknown that is open, and 0 for the others. */
void el_equations_solve(const ElEquations *equations, const bool open[EL_UNKNOWNS],
                        double steps[EL_UNKNOWNS]);

/* The weight of a residual under Cauchy's loss. Its square is the weight under Geman and McClure's, which
 * gives outliers no say at all. */
static inline float el_cauchy_weight(float residual, float scale) {
    return scale * scale / (scale * scale + residual * residual);
}

#endif
