#include "draw/view_weights.h"

/* A view's weight falls with the square of its angle from the camera. A degree of elevation counts as this
 * many of heading, since all views share it: it only lets neighbours in as the camera drops. */
static const float RISE_WEIGHT = 0.45F;

/* Square degrees, added so that a view's own camera gives it a finite weight. */
static const float LEAST_APART = 0.01F;

/* Degrees within which a view is believed where the solid would hide it: the parallax is less than the
 * solid's error. */
static const float LIKE_CAMERA = 13.0F;

void el_weigh_views(ElViewWeights *weights, const ElModel *model, const ElCanvas *canvas) {
    weights->count = 0;
    float nearest_own = INFINITY;
    for (int i = 0; i < model->source_count; i++) {
        const ElView *view = &model->sources[i].view;
        float turn = canvas ? remainderf(view->heading - canvas->heading, 360) : 0;
        /* Borrowed sources come last, and are of use only where the pose's own are farther off. */
        if (!model->sources[i].borrowed) {
            nearest_own = el_minf(nearest_own, fabsf(turn));
        } else if (fabsf(turn) > nearest_own) {
            continue;
        }
        float rise = canvas ? model->views.tilt - canvas->elevation : 90;
        weights->weights[i] =
            view->weight / (turn * turn + rise * rise * RISE_WEIGHT * RISE_WEIGHT + LEAST_APART);
        weights->trust[i] = model->sources[i].borrowed ? 0 : el_ramp(el_hypot(turn, rise), LIKE_CAMERA, 0);
        int place = weights->count++;
        for (; place > 0 && weights->weights[weights->order[place - 1]] < weights->weights[i]; place--) {
            weights->order[place] = weights->order[place - 1];
        }
        weights->order[place] = i;
    }
}

float el_novelty(const ElModel *model, const ElCanvas *canvas) {
    return el_ramp(fabsf(model->views.tilt - canvas->elevation), 0, LIKE_CAMERA);
}
