/* A random unit as the library would see it, with its true shape. */
#ifndef PRIOR_EXAMPLE_H
#define PRIOR_EXAMPLE_H

#include "shape/completion.h"

typedef struct Example {
    ElViews views;
    ElShapeEvidence evidence;
    ElSolid true_nodes, true_cells;
    ElBuffer outline_rays;
} Example;

/* The same seed always gives the same example. Free it with example_free, after a failure too. */
bool example_make(Example *example, uint64_t seed, ElError *error);
void example_free(Example *example);

/* In units of the solid's spacing. */
float true_distance(const ElSolid *truth, ElCell site);

#endif
