/* Comparing pictures: the sums behind an ElScore. */
#ifndef EL_MEASURE_SCORE_H
#define EL_MEASURE_SCORE_H

#include "eyelevel/check.h"

/* Start it zeroed. */
typedef struct ElScoreSums {
    double overlap, cover; /* the lesser and the greater of the two alphas */
    double squared_error;
    double texels, similarity; /* where the wanted picture shows the unit */
    double wanted_gradient, got_gradient;
} ElScoreSums;

/* Adds a comparison of two diffuse layers. Here both pictures' `left` and `top` count texels. */
bool el_score_pictures(const ElPicture *wanted, const ElPicture *got, ElScoreSums *sums, ElError *error);

void el_score_merge(ElScoreSums *sums, const ElScoreSums *more);
ElScore el_score_of(const ElScoreSums *sums);

/* Fails unless the sprites can be compared frame by frame. */
bool el_score_can_pair(const ElSprite *wanted, const ElSprite *got, ElError *error);

#endif
