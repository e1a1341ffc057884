/* Seeded random numbers: SplitMix64. */
#ifndef PRIOR_RANDOM_H
#define PRIOR_RANDOM_H

#include "core/vector.h"

typedef struct Random {
    uint64_t state;
} Random;

static inline float uniform(Random *random, float low, float high) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return el_lerp(low, high, (float)((bits ^ bits >> 31) >> 40) / (1 << 24));
}

/* Every ratio is as likely as any other. */
static inline float log_uniform(Random *random, float low, float high) {
    return expf(uniform(random, logf(low), logf(high)));
}

static inline bool chance(Random *random, float probability) {
    return uniform(random, 0, 1) < probability;
}

static inline int whole(Random *random, int first, int last) {
    return el_min(first + (int)uniform(random, 0, (float)(last - first + 1)), last);
}

/* Each coordinate lies within `reach` of 0. */
static inline ElVector scatter(Random *random, float reach) {
    float x = uniform(random, -reach, reach);
    float y = uniform(random, -reach, reach);
    return (ElVector){x, y, uniform(random, -reach, reach)};
}

#endif
