#include "shape/fuse.h"

#include "shape/sampling.h"

/* Texels given back: the tightest of many noisy silhouettes cuts a little too deep. */
static const float HULL_SLACK = 0.0F;
static const float DEPTH_SLACK = 0.0F;

/* Texels: however far in front of a depth a cell is, that view's vote counts for no more than this. */
static const float FREE_BAND = 2.0F;

/* Texels behind a depth at which that view has no say: the part may end there. */
static const float SOLID_BAND = 3.0F;

/* The weight, against 1 for a square view, of the belief that a cell of the hull is solid. */
static const float PRIOR_WEIGHT = 0.008F;

static const float FREE_WEIGHT = 2.0F;
static const float BEHIND_SHARE = 0.6F;
/* Cosine: how squarely a lifted surface is taken to face its view. */
static const float RAY_FACING = 0.5F;

/* Texels: the most that one ray can pull a lifted surface either way. */
static const float RAY_SAY = 1.0F;

static const float RAW = 0.0F;
static const float SQUARE = 1.0F;
static const float CUBE = 0.0F;
static const float DEPTH_BIAS = -0.15F;
static const float DOUBT = 0.35F;
static const float DOUBT_GAIN = 2.0F;
typedef struct Column {
    const ElViews *views;
    Plumb plumbs[EL_MAX_DIRECTIONS];
    float top_distances[EL_MAX_DIRECTIONS]; /* from each camera to cell 0 */
    float distance_per_cell;
} Column;

static Floats hull_distances(const Column *column, int z) {
    Floats farthest = v_all(-EL_SOLID_REACH);
    for (int i = 0; i < column->views->count; i++) {
        farthest = v_max(farthest, plumb_sample(&column->plumbs[i], column->views->view[i].outline, z));
    }
    return farthest - HULL_SLACK;
}

static Floats depth_distances(const Column *column, int z) {
    Floats descent = (LANE_NUMBERS + (float)z) * column->distance_per_cell;
    Floats sum = v_all(-FREE_BAND * PRIOR_WEIGHT);
    Floats weights = v_all(PRIOR_WEIGHT);
    for (int i = 0; i < column->views->count; i++) {
        const ElView *view = &column->views->view[i];
        Floats facing = plumb_least(&column->plumbs[i], view->trust, z);
        Floats ahead = plumb_sample(&column->plumbs[i], view->depth, z) + DEPTH_BIAS -
                       (descent + column->top_distances[i]);
        Floats weight =
            (facing * v_lerp(v_all(1), facing, v_all(SQUARE)) * v_lerp(v_all(1), facing, v_all(CUBE))) *
            (v_ramp(ahead, -SOLID_BAND, -SOLID_BAND * BEHIND_SHARE) +
             FREE_WEIGHT * v_ramp(ahead * facing, 1, 2));
        sum += weight * v_min(ahead * v_lerp(facing, v_all(1), v_all(RAW)), v_all(FREE_BAND));
        weights += weight;
    }
    return sum / weights - DEPTH_SLACK;
}

static inline void store_cells(ElSolid *solid, int x, int y, int z, Floats distances) {
    Ints in_span = LANE_NUMBERS < (float)(solid->spans[el_column_index(solid, x, y)].end - z);
    v_store_bytes(el_column(solid, x, y) + z, v_select(in_span, distances_to_cells(distances), v_all(0)));
}

void EL_KERNEL(el_fuse_slice)(ElSolid *solid, const ElViews *views, int x) {
    Column column = {.views = views, .distance_per_cell = tanf(el_radians(views->tilt))};
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan span = solid->spans[el_column_index(solid, x, y)];
        ElVector top = el_cell_centre(solid, x, y, 0);
        for (int i = 0; i < views->count && span.first < span.end; i++) {
            column.plumbs[i] = plumb_through(&views->view[i], top);
            column.top_distances[i] = el_dot(views->view[i].axes.away, top);
        }
        for (int z = span.first; z < span.end; z += EL_LANES) {
            Floats cells = LANE_NUMBERS + (float)z;
            Floats distances = v_max(hull_distances(&column, z), cells * solid->cell_height - top.z);
            if (v_any(distances < 1.5F)) {
                Floats gap = depth_distances(&column, z) - distances;
                distances += v_min(v_max(gap - DOUBT, v_all(0)) * DOUBT_GAIN, v_max(gap, v_all(0)));
            }
            store_cells(solid, x, y, z, distances);
        }
    }
}

void EL_KERNEL(el_extrude_slice)(ElSolid *solid, const ElView *view, const float *back, int x) {
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan span = solid->spans[el_column_index(solid, x, y)];
        ElVector top = el_cell_centre(solid, x, y, 0);
        Plumb plumb = plumb_through(view, top);
        for (int z = span.first; z < span.end; z += EL_LANES) {
            Floats drop = (LANE_NUMBERS + (float)z) * solid->cell_height;
            Floats distance = el_dot(view->axes.away, top) - drop * view->axes.away.z;
            /* Mixing each ray's verdict, instead of their depths, hangs no curtain from a step. */
            Floats along_ray = v_all(0);
            for (int ray = 0; ray < 4; ray++) {
                int at = plumb.at + z + ray / 2 * view->height + ray % 2;
                Floats outside = v_max(v_load(view->depth + at) - distance, distance - v_load(back + at));
                along_ray += v_clamp(outside * RAY_FACING, -RAY_SAY, RAY_SAY) * plumb.weights[ray];
            }
            store_cells(solid, x, y, z,
                        v_max(v_max(plumb_sample(&plumb, view->outline, z), drop - top.z), along_ray));
        }
    }
}
