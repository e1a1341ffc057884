/* Searching two numbers for the least cost. */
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

#endif
