/* Random units of the kinds that games have. */
#ifndef PRIOR_BODIES_H
#define PRIOR_BODIES_H

#include "parts.h"

/* Fills a builder that has only its size, its random numbers and `is_building`. The unit is not yet on the
 * ground. */
void build_body(Builder *builder);

#endif
