/* How much each view is favoured for painting through one camera. */
#ifndef EL_DRAW_FAVOUR_H
#define EL_DRAW_FAVOUR_H

#include "eyelevel/model.h"
#include "shape/view.h"

/* The arrays but `order` go by view. */
typedef struct ElFavour {
    int order[EL_MAX_DIRECTIONS]; /* the views, the most favoured first */
    float weights[EL_MAX_DIRECTIONS];
    float
        benefits[EL_MAX_DIRECTIONS]; /* 0 to 1: a like camera is believed this far, whatever the solid says */
    float sameness;                  /* 0 to 1: how nearly the first view's camera is the one being drawn */
    /* The views' cameras, laid out for vectors to gather from. */
    float cosines[EL_MAX_DIRECTIONS], sines[EL_MAX_DIRECTIONS];
    float columns[EL_MAX_DIRECTIONS], rows[EL_MAX_DIRECTIONS];
} ElFavour;

/* With no camera, all views are equal. */
void el_favour_views(ElFavour *favour, const ElViews *views, const ElCamera *camera);

#endif
