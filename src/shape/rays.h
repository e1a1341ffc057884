/* Sphere tracing (Hart, 1996) that also notes how near each ray comes to what it misses. That clearance gives
 * an edge its coverage, for drawing and for comparing the model with its frames alike. */
#ifndef EL_SHAPE_RAYS_H
#define EL_SHAPE_RAYS_H

#include "shape/solid.h"

enum {
    EL_CONTACTS_PER_RAY = 2 /* a part that it grazes, and what is behind that */
};

/* Where a ray meets or grazes the solid. Lengths are in the model's texels. */
typedef struct ElContact {
    float distance;  /* at which it crosses the surface, or else comes nearest */
    float deepest;   /* the distance at which the clearance is least */
    float clearance; /* the least distance from the surface; negative inside */
} ElContact;

typedef struct ElRay {
    int x, y; /* the texel */
    float start, end;
    int contact_count;
    ElContact contacts[EL_CONTACTS_PER_RAY];
} ElRay;

/* Texels before the nearest surface point about a ray at which it starts, and past the last at which it ends.
 */
#define EL_RAY_MARGIN 1.5F

/* Texels. Away from any edge, this clearance is drawn opaque, so a plate need not be a whole texel thick. */
#define EL_INTERIOR_CLEARANCE (-0.1F)

/* Aims a ray through a texel. False if no point of the surface is near it. */
static inline bool el_aim_ray(const ElRangeMap *range, const ElProjection *camera, int x, int y, ElRay *ray) {
    ElInterval interval = el_range_at(range, camera, (float)x + 0.5F, (float)y + 0.5F);
    *ray = (ElRay){
        .x = x, .y = y, .start = interval.nearest - EL_RAY_MARGIN, .end = interval.farthest + EL_RAY_MARGIN};
    return interval.nearest < EL_FAR;
}

/* The contact with the least clearance. The ray must have one. */
static inline const ElContact *el_closest_contact(const ElRay *ray) {
    const ElContact *last = &ray->contacts[ray->contact_count - 1];
    return last->clearance < ray->contacts[0].clearance ? last : ray->contacts;
}

/* Finds the rays' contacts. Each stops once it is half of one of the camera's texels inside. */
EL_DECLARE_KERNEL(void, el_cast_rays,
                  (const ElSolid *solid, const ElProjection *camera, ElRay *rays, int count));

#endif
