#include "calibrate/hull.h"

#include "core/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Alphas. Under a half, or a thin part would be lost to any one view's noise, which hard edges have more of.
 */
static const float SOFT_BOUND = 112;
static const float HARD_BOUND = 64;

static const float STRIDE = 0.7F;    /* texels along a ray: too short to pass through a limb */
static const float MARGIN = 0.1F;    /* texels that keep rounding from carrying a sample off its raster */
static const float FARTHEST = 65536; /* texels: beyond any box */
enum {
    HALVINGS = 3, /* place an entry to a tenth of a texel */
};

typedef struct Reading {
    const ElSprite *sprite;
    const ElPoseFit *pose;
    ElHull *hull;
} Reading;

typedef struct Casting {
    const ElHull *hull;
    float inside;
    int rays_a_view;
    atomic_int rays, hits;
} Casting;

/* A ray as another view sees it. */
typedef struct Track {
    const ElRaster *silhouette;
    float column, row, column_step, row_step;
} Track;

typedef struct Span {
    float from, to;
} Span;

static bool read_view(void *context, int view, ElError *error) {
    const Reading *reading = context;
    ElHullView *into = &reading->hull->views[view];
    into->heading = el_view_heading(reading->pose, view);
    return el_silhouette_read(reading->sprite, el_view_frame(reading->pose, view), &into->silhouette, error);
}

bool el_hull_read(const ElSprite *sprite, const ElPoseFit *pose, ElRig rig, ElHull *hull, ElError *error) {
    *hull = (ElHull){.bound = sprite->hard_edged ? HARD_BOUND : SOFT_BOUND, .count = pose->view_count};
    bool ok = el_parallel_for(hull->count, read_view, &(Reading){sprite, pose, hull}, error);
    el_hull_aim(hull, rig);
    return ok;
}

void el_hull_aim(ElHull *hull, ElRig rig) {
    hull->rig = rig;
    for (int view = 0; view < hull->count; view++) {
        hull->views[view].axes = el_axes(hull->views[view].heading, rig.tilt);
    }
}

void el_hull_free(ElHull *hull) {
    for (int view = 0; view < hull->count; view++) {
        free(hull->views[view].silhouette.values);
    }
    hull->count = 0;
}

/* Narrows a span of distances to where `start + distance * step` can be sampled in a raster of this size. */
static Span narrow(Span span, float start, float step, int size) {
    float last = (float)(size - 1) - MARGIN;
    if (fabsf(step) < MARGIN / FARTHEST) {
        return start > 2 * MARGIN && start < last - MARGIN ? span : (Span){FARTHEST, -FARTHEST};
    }
    float first_end = (MARGIN - start) / step;
    float other_end = (last - start) / step;
    return (Span){el_maxf(span.from, el_minf(first_end, other_end)),
                  el_minf(span.to, el_maxf(first_end, other_end))};
}

/* `*suspect` is the track that last said no, and is the likeliest to say so again. */
static inline bool inside_all(const Track *tracks, int count, float distance, float inside, int *suspect) {
    for (int asked = 0, i = *suspect; asked < count; asked++, i = i + 1 < count ? i + 1 : 0) {
        const Track *track = &tracks[i];
        if (el_raster_sample(track->silhouette, track->column + distance * track->column_step,
                             track->row + distance * track->row_step) < inside) {
            *suspect = i;
            return false;
        }
    }
    return true;
}

float el_hull_entry(const ElHull *hull, int view, float column, float row, float inside) {
    ElVector start = el_hull_unproject(hull, view, (ElVector){column, row, 0});
    Track tracks[EL_MAX_DIRECTIONS];
    Span span = {-FARTHEST, FARTHEST};
    int count = 0;
    for (int other = 0; other < hull->count; other++) {
        if (other != view) {
            const ElRaster *silhouette = &hull->views[other].silhouette;
            ElVector seen = el_hull_project(hull, other, start);
            ElVector step = el_project(&hull->views[other].axes, hull->views[view].axes.away);
            tracks[count++] = (Track){silhouette, seen.x, seen.y, step.x, step.y};
            span =
                narrow(narrow(span, seen.x, step.x, silhouette->width), seen.y, step.y, silhouette->height);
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
    ElScatter at = el_scatter(&hull->views[view].silhouette);
    while (rays < casting->rays_a_view && el_scatter_next(&at)) {
        if (at.value >= EL_HALF_COVERED) {
            hits += !isnan(el_hull_entry(hull, view, (float)at.column, (float)at.row, casting->inside));
            rays++;
        }
    }
    casting->rays += rays;
    casting->hits += hits;
    return true;
}

double el_hull_iou(const ElHull *hull, int ray_count, float inside) {
    Casting casting = {.hull = hull, .inside = inside, .rays_a_view = ray_count / hull->count + 1};
    el_parallel_for(hull->count, cast_view, &casting, &(ElError){0}); /* no task fails */
    return casting.rays > 0 ? (double)casting.hits / casting.rays : 0;
}
