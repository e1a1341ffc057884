#include "views/light.h"

#include <gsl/gsl_linalg.h>

/* Pulls each term toward 0, relative to the data's weight: no view sees the normals that point down. */
static const float STIFFNESS = 0.002F;

enum {
    TEXEL_STRIDE = 11, /* a prime, so that no column is favoured */
};

typedef struct Equations {
    double matrix[EL_LIGHT_TERMS][EL_LIGHT_TERMS];
    double right_side[EL_LIGHT_TERMS];
} Equations;

static void add_texel(Equations *equations, const ElAxes *camera, const ElTexel *texel) {
    ElVector n = el_unproject(camera, el_texel_normal(texel));
    const double terms[] = {1, n.x, n.y, n.z, n.x * n.x, n.z * n.z, n.x * n.y, n.x * n.z, n.y * n.z};
    double even = el_brightness(texel->channels + EL_CHANNEL_BRIGHT);
    double lit = el_brightness(texel->channels + EL_CHANNEL_DIFFUSE);
    for (int row = 0; row < EL_LIGHT_TERMS; row++) {
        equations->right_side[row] += terms[row] * lit;
        for (int column = 0; column <= row; column++) {
            equations->matrix[row][column] += terms[row] * even * terms[column];
        }
    }
}

ElLight el_fit_light(const ElViews *views) {
    ElLight light = {{1}};
    if (!(views->layers & EL_LAYER_BIT(EL_BRIGHT)) || !(views->layers & EL_LAYER_BIT(EL_NORMAL))) {
        return light;
    }
    Equations equations = {0};
    ElAxes camera = el_axes(0, views->tilt);
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        for (int at = 0; at < el_view_area(view); at += TEXEL_STRIDE) {
            if (el_outline_at(view, at) < -1) {
                add_texel(&equations, &camera, &view->texels[at]);
            }
        }
    }
    double weight = equations.matrix[0][0];
    double mean = equations.right_side[0] / weight;
    if (!(weight > 0 && mean > 0)) {
        return light;
    }
    /* This also makes the matrix positive definite, so the solver cannot fail. */
    for (int term = 1; term < EL_LIGHT_TERMS; term++) {
        equations.matrix[term][term] += STIFFNESS * weight;
    }
    gsl_matrix_view square = gsl_matrix_view_array(equations.matrix[0], EL_LIGHT_TERMS, EL_LIGHT_TERMS);
    gsl_vector_view solution = gsl_vector_view_array(equations.right_side, EL_LIGHT_TERMS);
    gsl_linalg_cholesky_decomp1(&square.matrix);
    gsl_linalg_cholesky_svx(&square.matrix, &solution.vector);
    for (int term = 0; term < EL_LIGHT_TERMS; term++) {
        light.terms[term] = (float)(equations.right_side[term] / mean);
    }
    return light;
}
