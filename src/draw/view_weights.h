/* How much each view counts for painting through one camera. */
#ifndef EL_DRAW_VIEW_WEIGHTS_H
#define EL_DRAW_VIEW_WEIGHTS_H

#include "draw/canvas.h"

/* The arrays but `order` go by source. */
typedef struct ElViewWeights {
    int count;
    int order[EL_MAX_DIRECTIONS]; /* the sources that are of use, the heaviest first */
    float weights[EL_MAX_DIRECTIONS];
    float trust[EL_MAX_DIRECTIONS]; /* 0 to 1: a like camera is believed this far, whatever the solid hides */
} ElViewWeights;

/* With no canvas, no heading is preferred. */
void el_weigh_views(ElViewWeights *weights, const ElModel *model, const ElCanvas *canvas);

/* From 0 at the source's elevation, where its frames have smoothed every edge already, to 1 well away from
 * it. */
float el_novelty(const ElModel *model, const ElCanvas *canvas);

#endif
