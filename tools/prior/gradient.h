/* Backpropagation through the prior's network. */
#ifndef PRIOR_GRADIENT_H
#define PRIOR_GRADIENT_H

#include "example.h"
#include "random.h"

/* Mean errors of the distances, in units of each lattice. */
typedef struct Loss {
    double nodes, cells, outline;
} Loss;

/* Adds to `gradient`, which is laid out as the weights are, that of the loss on an example's nodes and on a
 * random slab of its cells. */
bool add_gradient(const Example *example, const float *weights, Random *random, float *gradient, Loss *loss,
                  ElError *error);

#endif
