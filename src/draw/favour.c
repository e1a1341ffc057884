#include "draw/favour.h"

/* A view's weight falls with the square of its angle from the camera. A degree of elevation counts as this
 * many of heading, since all views share it: it only lets neighbours in as the camera drops. */
static const float RISE_WEIGHT = 0.3F;

/* Square degrees, added so that a view's own camera gives it a finite weight. */
static const float LEAST_APART = 0.01F;

/* Degrees within which a view is believed where the solid would hide it: the parallax is less than the
 * solid's error. */
static const float LIKE_CAMERA = 13.0F;

/* Degrees within which its coverage is better than the solid's, too. */
static const float SAME_CAMERA = 6.0F;

void el_favour_views(ElFavour *favour, const ElViews *views, const ElCamera *camera) {
    favour->sameness = 0;
    for (int i = 0; i < views->count; i++) {
        const ElView *view = &views->view[i];
        float turn = camera ? remainderf(view->heading - camera->heading, 360) : 0;
        float rise = camera ? views->tilt - camera->elevation : 90;
        float angle = sqrtf(turn * turn + rise * rise);
        favour->weights[i] = 1 / (turn * turn + rise * rise * RISE_WEIGHT * RISE_WEIGHT + LEAST_APART);
        favour->benefits[i] = el_ramp(angle, LIKE_CAMERA, 0);
        favour->sameness = el_maxf(favour->sameness, el_ramp(angle, SAME_CAMERA, 0));
        favour->cosines[i] = view->axes.right.x;
        favour->sines[i] = view->axes.right.y;
        favour->columns[i] = view->column;
        favour->rows[i] = view->row;
        int place = i;
        for (; place > 0 && favour->weights[favour->order[place - 1]] < favour->weights[i]; place--) {
            favour->order[place] = favour->order[place - 1];
        }
        favour->order[place] = i;
    }
}
