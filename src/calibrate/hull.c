#include "calibrate/hull.h"

#include "calibrate/values.h"
#include "core/parallel.h"

#include <float.h>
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

/* As each view sees it, in homogeneous coordinates: each is `start + distance * step`. */
typedef struct Ray {
    const ElHull *hull;
    int view;   /* its own */
    float from; /* the distance at which it enters the last frame */
    float inside;
    int suspect; /* the view that last said no, and is the likeliest to say so again */
    float start[3][EL_MAX_DIRECTIONS], step[3][EL_MAX_DIRECTIONS];
} Ray;

typedef struct Interval {
    float from, to;
} Interval;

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

static void set_matrix(ElHull *hull, int view) {
    static const ElVector BASIS[4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    const ElProjection *camera = &hull->cameras[view];
    for (int i = 0; i < 4; i++) {
        ElVector seen = el_see(camera, BASIS[i]);
        float divisor = (float)(i == 3) + camera->perspective * seen.z;
        hull->matrices[0][i][view] = seen.x * camera->zoom + camera->column * divisor;
        hull->matrices[1][i][view] = seen.y * camera->zoom + camera->row * divisor;
        hull->matrices[2][i][view] = divisor;
    }
}

/* Past a side that is cut off, the unit is taken to reach by at most the frame's own size. */
static void set_limits(ElHull *hull, int view) {
    float width = (float)hull->silhouettes[view].width;
    float height = (float)hull->silhouettes[view].height;
    for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
        float beyond = hull->cut_sides[view] >> side & 1 ? el_maxf(width, height) : 0.5F - PRECISION;
        hull->limits[side][view] = side == EL_RIGHT    ? width + beyond
                                   : side == EL_BOTTOM ? height + beyond
                                                       : -beyond;
    }
}

void el_hull_aim(ElHull *hull, const ElCalibration *calibration, const ElPoseFit *pose) {
    hull->plain = !(calibration->eye_distance > 0);
    for (int view = 0; view < hull->count; view++) {
        hull->cameras[view] = el_view_camera(hull->sprite, calibration, pose, view);
        hull->cut_sides[view] = 0;
        for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
            hull->cut_sides[view] |= (pose->set.cut_off[side] >> pose->views[view] & 1) << side;
        }
        hull->plain &= !hull->cut_sides[view];
        set_matrix(hull, view);
        set_limits(hull, view);
    }
}

void el_hull_free(ElHull *hull) {
    for (int view = 0; view < hull->count; view++) {
        free(hull->silhouettes[view].values);
    }
    hull->count = 0;
}

/* Narrows an interval to where `start + distance * step` is positive. A ray along the side ends far away. */
static inline Interval narrow(Interval interval, float start, float step) {
    float end = -start / copysignf(fabsf(step) + FLT_EPSILON, step);
    float beyond = copysignf((float)EL_FARTHEST, step);
    return (Interval){el_maxf(interval.from, el_minf(end, beyond)),
                      el_minf(interval.to, el_maxf(end, beyond))};
}

static void project(const ElHull *restrict hull, ElVector start, ElVector direction, Ray *restrict ray) {
    for (int i = 0; i < 3; i++) {
        const float(*row)[EL_MAX_DIRECTIONS] = hull->matrices[i];
        for (int view = 0; view < hull->count; view++) {
            ray->start[i][view] =
                row[0][view] * start.x + row[1][view] * start.y + row[2][view] * start.z + row[3][view];
            ray->step[i][view] =
                row[0][view] * direction.x + row[1][view] * direction.y + row[2][view] * direction.z;
        }
    }
}

static inline Interval narrow_to_side(Interval interval, const Ray *ray, int view, ElEdge side) {
    int axis = side == EL_TOP || side == EL_BOTTOM;
    float inward = side == EL_TOP || side == EL_LEFT ? 1 : -1;
    float limit = ray->hull->limits[side][view];
    return narrow(interval, inward * (ray->start[axis][view] - limit * ray->start[2][view]),
                  inward * (ray->step[axis][view] - limit * ray->step[2][view]));
}

/* Returns how many strides of the ray lie inside every other frame; negative if none does. */
static int cast(const ElHull *hull, int view, ElPoint place, float inside, Ray *ray) {
    const ElProjection *camera = &hull->cameras[view];
    ElVector start = el_from_image(camera, (ElVector){place.x, place.y, 0});
    project(hull, start, el_along(el_origin_ray(camera), start, camera->perspective), ray);
    ray->hull = hull;
    ray->view = view;
    ray->inside = inside;
    ray->suspect = hull->count / 2;
    const Interval whole = {-(float)EL_FARTHEST, (float)EL_FARTHEST};
    float froms[EL_MAX_DIRECTIONS];
    float tos[EL_MAX_DIRECTIONS];
    for (int other = 0; other < hull->count; other++) {
        Interval across = narrow_to_side(narrow_to_side(whole, ray, other, EL_LEFT), ray, other, EL_RIGHT);
        Interval framed = narrow_to_side(narrow_to_side(across, ray, other, EL_TOP), ray, other, EL_BOTTOM);
        froms[other] = framed.from;
        tos[other] = framed.to;
    }
    Interval shared = whole;
    for (int other = 0; other < hull->count; other++) {
        if (other != view) {
            shared = (Interval){el_maxf(shared.from, froms[other]), el_minf(shared.to, tos[other])};
        }
    }
    ray->from = shared.from;
    return (int)floorf(el_maxf(shared.to - shared.from, -1) / STRIDE);
}

static inline bool is_outside(const Ray *ray, int view, float distance) {
    const ElRaster *silhouette = &ray->hull->silhouettes[view];
    float x = ray->start[0][view] + distance * ray->step[0][view];
    float y = ray->start[1][view] + distance * ray->step[1][view];
    if (ray->hull->plain) {
        return el_raster_sample(silhouette, x, y) < ray->inside;
    }
    float divisor = ray->start[2][view] + distance * ray->step[2][view];
    x /= divisor;
    y /= divisor;
    unsigned past = (y < 0.5F) << EL_TOP | (y > (float)silhouette->height - 0.5F) << EL_BOTTOM |
                    (x < 0.5F) << EL_LEFT | (x > (float)silhouette->width - 0.5F) << EL_RIGHT;
    return !(past & ray->hull->cut_sides[view]) &&
           (!el_raster_holds(silhouette, x, y) || el_raster_sample(silhouette, x, y) < ray->inside);
}

static inline bool is_in_hull(Ray *ray, float distance) {
    int count = ray->hull->count;
    for (int asked = 0, view = ray->suspect; asked < count; asked++, view = view + 1 < count ? view + 1 : 0) {
        if (view != ray->view && is_outside(ray, view, distance)) {
            ray->suspect = view;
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
