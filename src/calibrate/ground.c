/* The visual hull reaches too low: it keeps a wedge under every sole. But each ray through a silhouette's
 * lower edge touches the unit, and can do so no higher than where it enters the hull (its "bounding edge":
 * Cheung, Baker and Kanade, "Shape-from-silhouette across time"). So the unit reaches down at least to the
 * lowest such entry, and a sole's rim, which is on that edge, brings it there. */
#include "calibrate/ground.h"

#include "core/parallel.h"

#include <gsl/gsl_statistics_float.h>

/* A ray that just missed the rim would run on into the wedge, so rays are aimed inside the edge by as much
 * as it may be off, and any trace of the unit stops them.
 *
 * Texels, measured on units of known shape: what those two add to the height, and how far in from the rim a
 * rounded sole is still falling, unseen. */
static const float SHORTFALL = 1.05F;
static const float HIDDEN = 0.7F;
static const float HARD_SHORTFALL =
    0.25F;                       /* the first, where edges are hard, as a trace then reaches further */
static const float STEEPEST = 1; /* texels that a ray may reach below its neighbour and be believed */
enum {
    MOST_VIEWS = 9, /* whose rays are cast; of that many, the lowest is set aside as noise */
};

typedef struct Casting {
    const ElHull *hull;
    int count;
    float lowest[MOST_VIEWS]; /* height of each view's lowest entry */
} Casting;

static float entry_height(const ElHull *hull, int view, int column) {
    ElPoint place = {(float)column + 0.5F, el_silhouette_edge(&hull->silhouettes[view], EL_BOTTOM, column) -
                                               (EL_EDGE_SLACK + EL_GAP_NOISE)};
    float distance = isnan(place.y) ? NAN : el_hull_entry(hull, view, place, EL_TRACE);
    return isnan(distance) ? INFINITY
                           : el_from_image(&hull->cameras[view], (ElVector){place.x, place.y, distance}).z;
}

static bool cast_view(void *context, int index, ElError *error) {
    (void)error;
    Casting *casting = context;
    int view = (2 * index + 1) * casting->hull->count / (2 * casting->count);
    float lowest = INFINITY;
    float previous = INFINITY;
    for (int column = 0; column < casting->hull->silhouettes[view].width; column++) {
        float height = entry_height(casting->hull, view, column);
        lowest = el_minf(lowest, el_maxf(el_minf(height, previous), el_maxf(height, previous) - STEEPEST));
        previous = height;
    }
    casting->lowest[index] = lowest;
    return true;
}

float el_ground_find(const ElHull *hull, const ElCalibration *camera) {
    Casting casting = {.hull = hull, .count = el_min(hull->count, MOST_VIEWS)};
    el_parallel_for(casting.count, cast_view, &casting, &(ElError){0}); /* no task fails */
    float height = gsl_stats_float_select(casting.lowest, 1, casting.count, casting.count / (MOST_VIEWS - 1));
    float tilt = el_radians(camera->tilt);
    float drop = ((hull->sprite->hard_edged ? HARD_SHORTFALL : SHORTFALL) - height) * el_cos(tilt) +
                 HIDDEN * el_sin(tilt);
    return (float)camera->ground_dy + drop * (float)hull->sprite->texel_size;
}
