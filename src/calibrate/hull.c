#include "calibrate/hull.h"

#include "calibrate/values.h"
#include "core/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Alphas at the hull's surface. At a half, one view's noise would remove a thin part. Hard edges are noisier.
 */
static const float SOFT_BOUND = 112;
static const float HARD_BOUND = 64;

static const float STRIDE = 0.7F;    /* texels along a ray: too short to pass through a limb */
static const float PRECISION = 0.1F; /* texels to which a place is found, and kept inside its raster */
enum {
    RAY_COUNT = 1000, /* gives an IoU to 0.01 or better */
};

typedef struct Reading {
    const ElPoseFit *pose;
    ElHull *hull;
} Reading;

typedef struct Casting {
    const ElHull *hull;
    float inside;
    int rays_a_view;
    atomic_int rays, hits;
} Casting;

/* A ray as another view sees it, in homogeneous coordinates: each is `start + distance * step`. */
typedef struct Track {
    const ElRaster *silhouette;
    unsigned cut_sides;
    ElVector start, step;
} Track;

typedef struct Ray {
    float from, to; /* distances */
    float inside;
    bool plain;  /* it has no perspective and no cut side, so it stays on every raster */
    int suspect; /* the track that last said no, and is the likeliest to say so again */
    int count;
    Track tracks[EL_MAX_DIRECTIONS];
} Ray;

static bool read_view(void *context, int view, ElError *error) {
    const Reading *reading = context;
    return el_silhouette_read(reading->hull->sprite, el_view_frame(reading->pose, view),
                              &reading->hull->silhouettes[view], error);
}

bool el_hull_read(const ElSprite *sprite, const ElPoseFit *pose, ElHull *hull, ElError *error) {
    *hull = (ElHull){
        .sprite = sprite, .bound = sprite->hard_edged ? HARD_BOUND : SOFT_BOUND, .count = pose->view_count};
    return el_parallel_for(hull->count, read_view, &(Reading){pose, hull}, error);
}

void el_hull_aim(ElHull *hull, const ElCalibration *calibration, const ElPoseFit *pose) {
    for (int view = 0; view < hull->count; view++) {
        hull->cameras[view] = el_view_camera(hull->sprite, calibration, pose, view);
        hull->cut_sides[view] = 0;
        for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
            hull->cut_sides[view] |= (pose->set.cut_off[side] >> pose->views[view] & 1) << side;
        }
    }
}

void el_hull_free(ElHull *hull) {
    for (int view = 0; view < hull->count; view++) {
        free(hull->silhouettes[view].values);
    }
    hull->count = 0;
}

/* Of a point if `weight` is 1, and of a direction if it is 0. */
static inline ElVector homogeneous(const ElProjection *camera, ElVector vector, float weight) {
    ElVector seen = el_see(camera, vector);
    float divisor = weight + camera->perspective * seen.z;
    return (ElVector){seen.x * camera->zoom + camera->column * divisor,
                      seen.y * camera->zoom + camera->row * divisor, divisor};
}

/* Narrows a ray to where `start + distance * step` is not negative. */
static inline void narrow(Ray *ray, float start, float step) {
    if (fabsf(step) < PRECISION / (float)EL_FARTHEST) {
        ray->to = start > PRECISION ? ray->to : -(float)EL_FARTHEST;
        return;
    }
    float end = -start / step;
    ray->from = el_maxf(ray->from, step > 0 ? end : -(float)EL_FARTHEST);
    ray->to = el_minf(ray->to, step > 0 ? (float)EL_FARTHEST : end);
}

/* Past a side that is cut off, the unit is taken to reach by at most the frame's own size. */
static inline void narrow_to_frame(Ray *ray, const Track *track) {
    float width = (float)track->silhouette->width;
    float height = (float)track->silhouette->height;
    float beyond[EL_EDGE_COUNT];
    for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
        beyond[side] = track->cut_sides >> side & 1 ? el_maxf(width, height) : 0.5F - PRECISION;
    }
    ElVector start = track->start;
    ElVector step = track->step;
    float right = width + beyond[EL_RIGHT];
    float bottom = height + beyond[EL_BOTTOM];
    narrow(ray, start.x + beyond[EL_LEFT] * start.z, step.x + beyond[EL_LEFT] * step.z);
    narrow(ray, start.y + beyond[EL_TOP] * start.z, step.y + beyond[EL_TOP] * step.z);
    narrow(ray, right * start.z - start.x, right * step.z - step.x);
    narrow(ray, bottom * start.z - start.y, bottom * step.z - step.y);
}

/* Returns how many strides of the ray lie inside every other frame; negative if none does. */
static int cast(const ElHull *hull, int view, ElPoint place, float inside, Ray *ray) {
    const ElProjection *camera = &hull->cameras[view];
    ElVector start = el_from_image(camera, (ElVector){place.x, place.y, 0});
    ElVector direction = el_along(el_origin_ray(camera), start, camera->perspective);
    ray->from = -(float)EL_FARTHEST;
    ray->to = (float)EL_FARTHEST;
    ray->inside = inside;
    ray->plain = camera->perspective == 0;
    ray->count = 0;
    for (int other = 0; other < hull->count; other++) {
        if (other != view) {
            Track *track = &ray->tracks[ray->count++];
            *track = (Track){&hull->silhouettes[other], hull->cut_sides[other],
                             homogeneous(&hull->cameras[other], start, 1),
                             homogeneous(&hull->cameras[other], direction, 0)};
            ray->plain &= !track->cut_sides;
            narrow_to_frame(ray, track);
        }
    }
    ray->suspect = ray->count / 2;
    return (int)floorf(el_maxf(ray->to - ray->from, -1) / STRIDE);
}

static bool is_outside(const Track *track, float x, float y, float inside) {
    const ElRaster *silhouette = track->silhouette;
    unsigned past = (y < 0.5F) << EL_TOP | (y > (float)silhouette->height - 0.5F) << EL_BOTTOM |
                    (x < 0.5F) << EL_LEFT | (x > (float)silhouette->width - 0.5F) << EL_RIGHT;
    return !(past & track->cut_sides) &&
           (!el_raster_holds(silhouette, x, y) || el_raster_sample(silhouette, x, y) < inside);
}

static inline bool is_in_hull(Ray *ray, float distance) {
    for (int asked = 0, i = ray->suspect; asked < ray->count; asked++, i = i + 1 < ray->count ? i + 1 : 0) {
        const Track *track = &ray->tracks[i];
        ElVector at = el_along(track->start, track->step, distance);
        if (ray->plain ? el_raster_sample(track->silhouette, at.x, at.y) < ray->inside
                       : is_outside(track, at.x / at.z, at.y / at.z, ray->inside)) {
            ray->suspect = i;
            return false;
        }
    }
    return true;
}

float el_hull_entry(const ElHull *hull, int view, ElPoint place, float inside) {
    Ray ray;
    int strides = cast(hull, view, place, inside, &ray);
    for (int i = 0; i <= strides; i++) {
        float distance = ray.from + (float)i * STRIDE;
        if (!is_in_hull(&ray, distance)) {
            continue;
        }
        for (int halving = 1; i > 0 && STRIDE / (float)(1 << (halving - 1)) > PRECISION; halving++) {
            float nearer = distance - STRIDE / (float)(1 << halving);
            distance = is_in_hull(&ray, nearer) ? nearer : distance;
        }
        return distance;
    }
    return NAN;
}

/* Most of a hull is thick, so the strides are tried coarsely first, and then ever more finely. */
bool el_hull_hits(const ElHull *hull, int view, ElPoint place, float inside) {
    Ray ray;
    int count = cast(hull, view, place, inside, &ray) + 1;
    int gap = 1;
    while (2 * gap <= count) {
        gap *= 2;
    }
    for (; gap > 0; gap /= 2) {
        for (int i = gap - 1; i < count; i += 2 * gap) {
            if (is_in_hull(&ray, ray.from + (float)i * STRIDE)) {
                return true;
            }
        }
    }
    return false;
}

static bool cast_view(void *context, int view, ElError *error) {
    (void)error;
    Casting *casting = context;
    const ElHull *hull = casting->hull;
    int rays = 0;
    int hits = 0;
    ElScatter at = el_scatter(&hull->silhouettes[view]);
    while (rays < casting->rays_a_view && el_scatter_next(&at)) {
        if (at.value >= EL_HALF_COVERED) {
            hits += el_hull_hits(hull, view, el_texel_centre(at.column, at.row), casting->inside);
            rays++;
        }
    }
    casting->rays += rays;
    casting->hits += hits;
    return true;
}

double el_hull_iou(const ElHull *hull, float inside) {
    Casting casting = {.hull = hull, .inside = inside, .rays_a_view = RAY_COUNT / hull->count + 1};
    el_parallel_for(hull->count, cast_view, &casting, &(ElError){0}); /* no task fails */
    return casting.rays > 0 ? (double)casting.hits / casting.rays : 0;
}
