/* Backpropagation through the prior's network. */
#ifndef PRIOR_GRADIENT_H
#define PRIOR_GRADIENT_H

#include "example.h"
#include "random.h"

/* Mean errors of the distances, in units of each lattice. */
typedef struct Loss {
    double nodes, cells, outline;
} Loss;

typedef struct Weights {
    float *exact;     /* in the stored order */
    int16_t *rounded; /* as the library takes them */
} Weights;

/* Adds to `gradient`, which is laid out as the exact weights are, that of the loss on an example's nodes and
 * on a random slab of its cells. */
bool add_gradient(const Example *example, const Weights *weights, Random *random, float *gradient, Loss *loss,
                  ElError *error);

#endif
