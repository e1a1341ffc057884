/* Which points a distant light reaches. */
#ifndef EL_SYNTH_SHADOW_H
#define EL_SYNTH_SHADOW_H

#include "core/memory.h"
#include "synth/convex.h"

enum {
    EL_SKY_LIGHTS = 24
};

/* Lights from all round, whose shadows add up to ambient occlusion. */
typedef struct ElSky {
    ElRays lights[EL_SKY_LIGHTS];
} ElSky;

/* Casts a light's rays. `toward` is a unit vector to the light. The rays live in `pool`. */
bool el_shadow_cast(ElRays *light, ElVector toward, const ElConvex *solids, int count, ElPool *pool,
                    ElError *error);
bool el_sky_cast(ElSky *sky, const ElConvex *solids, int count, ElPool *pool, ElError *error);

/* The share of the light that reaches a point of the surface, 0 to 1. */
float el_shadow_lit(const ElRays *light, ElVector point, ElVector normal);
float el_sky_lit(const ElSky *sky, ElVector point, ElVector normal);

#endif
