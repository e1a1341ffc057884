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

/* Texels. Away from any edge, this clearance is drawn opaque, so a plate need not be a whole texel thick. */
#define EL_INTERIOR_CLEARANCE (-0.1F)

/* The contact with the least clearance. The ray must have one. */
static inline const ElContact *el_closest_contact(const ElRay *ray) {
    return &ray->contacts[ray->contacts[ray->contact_count - 1].clearance < ray->contacts[0].clearance];
}

/* Aims a ray through each texel of a picture that has a point of the surface near it, column by column, and
 * returns how many. With a map of the `wanted` texels, it is those that get one, whatever is near. */
EL_DECLARE_KERNEL(int, el_aim_rays,
                  (const ElRangeMap *range, const ElProjection *camera, int width, int height,
                   const uint8_t *wanted, ElRay *rays));

/* Marks the texels of a view whose rays need casting, and counts them. It spares those that are unknown,
 * empty with no surface near, or `within` texels inside its outline and plainly in the solid too. */
EL_DECLARE_KERNEL(int, el_find_doubtful,
                  (const ElSolid *solid, const ElRangeMap *range, const ElView *view, float within,
                   uint8_t *doubtful));

/* Finds the rays' contacts. Each stops once it is half of one of the camera's texels inside. */
EL_DECLARE_KERNEL(void, el_cast_rays,
                  (const ElSolid *solid, const ElProjection *camera, ElRay *rays, int count));

#endif
