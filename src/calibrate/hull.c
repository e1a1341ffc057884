#include "calibrate/hull.h"

#include "core/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Alphas at the hull's surface. At a half, one view's noise would remove a thin part. Hard edges are noisier.
 */
static const float SOFT_BOUND = 112;
static const float HARD_BOUND = 64;

static const float STRIDE = 0.7F;    /* texels along a ray: too short to pass through a limb */
static const float MARGIN = 0.1F;    /* texels that keep rounding from carrying a sample off its raster */
static const float FARTHEST = 65536; /* texels: beyond any box */
enum {
    RAY_COUNT = 1000, /* gives an IoU to 0.01 or better */
    HALVINGS = 3,     /* place an entry to a tenth of a texel */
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

typedef struct Span {
    float from, to;
} Span;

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
static ElVector homogeneous(const ElProjection *camera, ElVector vector, float weight) {
    ElVector seen = el_project(&camera->axes, vector);
    float divisor = weight + camera->perspective * seen.z;
    return (ElVector){seen.x * camera->zoom + camera->column * divisor,
                      seen.y * camera->zoom + camera->row * divisor, divisor};
}

/* Narrows a span of distances to where `start + distance * step` is not negative. */
static inline Span narrow(Span span, float start, float step) {
    if (fabsf(step) < MARGIN / FARTHEST) {
        return start > MARGIN ? span : (Span){FARTHEST, -FARTHEST};
    }
    return step > 0 ? (Span){el_maxf(span.from, -start / step), span.to}
                    : (Span){span.from, el_minf(span.to, -start / step)};
}

/* Past a side that is cut off, the unit is taken to reach by at most the frame's own size. */
static Span narrow_to_frame(Span span, const Track *track) {
    float width = (float)track->silhouette->width;
    float height = (float)track->silhouette->height;
    float beyond[EL_EDGE_COUNT];
    for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
        beyond[side] = track->cut_sides >> side & 1 ? el_maxf(width, height) : 0.5F - MARGIN;
    }
    ElVector start = track->start;
    ElVector step = track->step;
    float right = width + beyond[EL_RIGHT];
    float bottom = height + beyond[EL_BOTTOM];
    span = narrow(span, start.x + beyond[EL_LEFT] * start.z, step.x + beyond[EL_LEFT] * step.z);
    span = narrow(span, start.y + beyond[EL_TOP] * start.z, step.y + beyond[EL_TOP] * step.z);
    span = narrow(span, right * start.z - start.x, right * step.z - step.x);
    return narrow(span, bottom * start.z - start.y, bottom * step.z - step.y);
}

static inline bool is_outside(const Track *track, float distance, float inside) {
    const ElRaster *silhouette = track->silhouette;
    float x = track->start.x + distance * track->step.x;
    float y = track->start.y + distance * track->step.y;
    if (track->step.z != 0 || track->start.z != 1 || track->cut_sides) {
        float divisor = track->start.z + distance * track->step.z;
        x /= divisor;
        y /= divisor;
        unsigned past = (y < 0.5F) << EL_TOP | (y > (float)silhouette->height - 0.5F) << EL_BOTTOM |
                        (x < 0.5F) << EL_LEFT | (x > (float)silhouette->width - 0.5F) << EL_RIGHT;
        if (past & track->cut_sides || !el_raster_holds(silhouette, x, y)) {
            return !(past & track->cut_sides);
        }
    }
    return el_raster_sample(silhouette, x, y) < inside;
}

/* `*suspect` is the track that last said no, and is the likeliest to say so again. */
static inline bool inside_all(const Track *tracks, int count, float distance, float inside, int *suspect) {
    for (int asked = 0, i = *suspect; asked < count; asked++, i = i + 1 < count ? i + 1 : 0) {
        if (is_outside(&tracks[i], distance, inside)) {
            *suspect = i;
            return false;
        }
    }
    return true;
}

float el_hull_entry(const ElHull *hull, int view, ElPoint place, float inside) {
    const ElProjection *camera = &hull->cameras[view];
    ElVector start = el_from_image(camera, (ElVector){place.x, place.y, 0});
    ElVector direction = el_along(camera->axes.away, start, camera->perspective);
    Track tracks[EL_MAX_DIRECTIONS];
    Span span = {-FARTHEST, FARTHEST};
    int count = 0;
    for (int other = 0; other < hull->count; other++) {
        if (other != view) {
            tracks[count] = (Track){&hull->silhouettes[other], hull->cut_sides[other],
                                    homogeneous(&hull->cameras[other], start, 1),
                                    homogeneous(&hull->cameras[other], direction, 0)};
            span = narrow_to_frame(span, &tracks[count++]);
        }
    }
    int suspect = count / 2;
    int strides = (int)floorf(el_maxf(span.to - span.from, -1) / STRIDE);
    for (int i = 0; i <= strides; i++) {
        float distance = span.from + (float)i * STRIDE;
        if (!inside_all(tracks, count, distance, inside, &suspect)) {
            continue;
        }
        for (int halving = 1; i > 0 && halving <= HALVINGS; halving++) {
            float nearer = distance - STRIDE / (float)(1 << halving);
            distance = inside_all(tracks, count, nearer, inside, &suspect) ? nearer : distance;
        }
        return distance;
    }
    return NAN;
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
            hits += !isnan(el_hull_entry(hull, view, el_texel_centre(at.column, at.row), casting->inside));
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
