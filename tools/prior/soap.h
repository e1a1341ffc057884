/* SOAP (Vyas et al., 2024): Adam, run in the eigenbasis of each layer's gradients. Neighbouring sites' values
 * are nearly equal, and this learns their small differences many times sooner than plain Adam does. */
#ifndef PRIOR_SOAP_H
#define PRIOR_SOAP_H

#include "core/memory.h"

/* One side of a matrix of weights. */
typedef struct Side {
    int size;
    float *covariance; /* of the gradients */
    float *basis;      /* its eigenvectors, one in each row */
} Side;

typedef struct Soap {
    Side rows, columns;
    float *momentum;
    float *squares; /* in the eigenbasis */
    float *scratch[2];
    int steps;
} Soap;

/* All of it lives in the pool. */
bool soap_start(Soap *soap, int rows, int columns, ElPool *pool, ElError *error);

/* Moves the weights against their gradient. */
void soap_step(Soap *soap, const float *gradient, float rate, float *weights);

#endif
