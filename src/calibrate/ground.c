/* The hull reaches too low: it keeps a wedge under every sole. But each ray through a silhouette's lower edge
 * touches the unit, and can do so no higher than where it enters the hull. So the unit reaches down at least
 * to the lowest such entry, and a sole's rim, which is on that edge, brings it there. */
#include "calibrate/ground.h"

#include "core/parallel.h"

#include <gsl/gsl_statistics_float.h>

/* A ray that just missed the rim would run on into the wedge, so rays are aimed inside the edge, and any
 * trace of the unit stops them. */
static const float INSET = 0.75F; /* texels */
/* Texels, measured on units of known shape: what those two add to the height, and how far in from the rim a
 * rounded sole is still falling, unseen. */
static const float SHORTFALL = 0.6F;
static const float HIDDEN = 1.2F;
static const float STEEPEST = 1; /* texels that a ray may reach below its neighbour and be believed */
enum {
    OUTVOTED = 8, /* the lowest one in this many views is set aside */
};

typedef struct Sounding {
    const ElHull *hull;
    float lowest[EL_MAX_DIRECTIONS]; /* height of each view's lowest entry */
} Sounding;

static float entry_height(const ElHull *hull, int view, int column) {
    ElPoint place = {(float)column + 0.5F,
                     el_silhouette_edge(&hull->silhouettes[view], EL_BOTTOM, column) - INSET};
    float distance = isnan(place.y) ? NAN : el_hull_entry(hull, view, place, EL_TRACE);
    return isnan(distance) ? INFINITY
                           : el_from_image(&hull->cameras[view], (ElVector){place.x, place.y, distance}).z;
}

static bool sound_view(void *context, int view, ElError *error) {
    (void)error;
    Sounding *sounding = context;
    float lowest = INFINITY;
    float previous = INFINITY;
    for (int column = 0; column < sounding->hull->silhouettes[view].width; column++) {
        float height = entry_height(sounding->hull, view, column);
        lowest = el_minf(lowest, el_maxf(el_minf(height, previous), el_maxf(height, previous) - STEEPEST));
        previous = height;
    }
    sounding->lowest[view] = lowest;
    return true;
}

float el_ground_find(const ElHull *hull, const ElCalibration *camera) {
    Sounding sounding = {.hull = hull};
    el_parallel_for(hull->count, sound_view, &sounding, &(ElError){0}); /* no task fails */
    float height = gsl_stats_float_select(sounding.lowest, 1, hull->count, hull->count / OUTVOTED);
    float tilt = el_radians(camera->tilt);
    float drop = (SHORTFALL - height) * cosf(tilt) + HIDDEN * sinf(tilt);
    return (float)camera->ground_dy + drop * (float)hull->sprite->texel_size;
}
