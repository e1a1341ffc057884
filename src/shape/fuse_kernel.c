#include "shape/fuse.h"

#include "shape/sampling.h"

/* Texels: however far in front of a depth a cell is, that view's vote counts for no more than this. */
static const float FREE_BAND = 2.0F;

/* The extra weight of a vote from well in front of a depth: seeing through a cell is surer than guessing
 * that it lies behind a surface. */
static const float FREE_WEIGHT = 2.0F;

/* Texels behind a depth at which a view's say starts to fade, and is gone: the part may end there. */
static const float SOLID_SURE = 1.8F;
static const float SOLID_BAND = 3.0F;

/* The weight, against 1 for a square view, of the belief that a cell of the hull is solid. */
static const float PRIOR_WEIGHT = 0.008F;

/* Texels. Silhouettes are more exact than depth, so depth must cut deeper than this to cut at all. */
static const float DEPTH_DOUBT = 0.35F;

/* Texels toward the camera: averaging across curved surfaces puts depth a little too deep. */
static const float DEPTH_BIAS = 0.15F;

/* Texels outside the hull beyond which depth could change nothing that is drawn. */
static const float BEYOND_NOTICE = 1.5F;

/* A lifted surface is taken to face its view by this cosine, and one ray moves it by at most so many texels.
 */
static const float RAY_FACING = 0.5F;
static const float RAY_SAY = 1.0F;

typedef struct Column {
    const ElViews *views;
    Plumb plumbs[EL_MAX_DIRECTIONS];
    float top_distances[EL_MAX_DIRECTIONS]; /* from each camera to cell 0 */
    float distance_per_cell;
} Column;

static inline Floats hull_distances(const Column *column, int z) {
    Floats farthest = v_all(-EL_SOLID_REACH);
    for (int i = 0; i < column->views->count; i++) {
        farthest = v_max(farthest, plumb_sample(&column->plumbs[i], column->views->view[i].outline, z));
    }
    return farthest;
}

/* The mean of the views' distances to their depths, weighted by how squarely each faces the surface. */
static inline Floats depth_distances(const Column *column, int z) {
    Floats descent = (LANE_NUMBERS + (float)z) * column->distance_per_cell + DEPTH_BIAS;
    Floats sum = v_all(-FREE_BAND * PRIOR_WEIGHT);
    Floats weights = v_all(PRIOR_WEIGHT);
    for (int i = 0; i < column->views->count; i++) {
        const ElView *view = &column->views->view[i];
        Floats ahead =
            plumb_sample(&column->plumbs[i], view->depth, z) - (descent + column->top_distances[i]);
        if (!v_any(ahead > -SOLID_BAND)) {
            continue;
        }
        Floats facing = plumb_least(&column->plumbs[i], view->trust, z);
        Floats clear = v_min(ahead * facing, v_all(FREE_BAND));
        Floats weight =
            facing * facing *
            (v_ramp(ahead, -SOLID_BAND, -SOLID_SURE) + FREE_WEIGHT * v_ramp(clear, FREE_BAND / 2, FREE_BAND));
        sum += weight * clear;
        weights += weight;
    }
    return sum / weights;
}

static inline Floats carved_distances(const Column *column, int z, Floats underground) {
    Floats hull = v_max(hull_distances(column, z), underground);
    if (!v_any(hull < BEYOND_NOTICE)) {
        return hull;
    }
    Floats cut = depth_distances(column, z) - hull;
    return hull + v_max(v_min(2 * (cut - DEPTH_DOUBT), cut), v_all(0));
}

static inline void store_cells(ElSolid *solid, int x, int y, int z, Floats distances) {
    Ints in_span = LANE_NUMBERS < (float)(solid->spans[el_column_index(solid, x, y)].end - z);
    v_store_bytes(el_column(solid, x, y) + z, v_select(in_span, distances_to_cells(distances), v_all(0)));
}

/* Whether the key columns round (x, y) are deep inside at these eight cells, and one more at each end. */
static inline bool is_buried(const ElSolid *solid, int x, int y, int z) {
    int left = x - x % EL_KEY_SPACING;
    int front = y - y % EL_KEY_SPACING;
    if (left + EL_KEY_SPACING >= solid->size_x || front + EL_KEY_SPACING >= solid->size_y) {
        return false;
    }
    Floats least = v_all(255);
    for (int corner = 0; corner < 4; corner++) {
        const uint8_t *cells =
            el_column(solid, left + corner / 2 * EL_KEY_SPACING, front + corner % 2 * EL_KEY_SPACING) + z;
        least = v_min(least, v_min(v_load_bytes(cells - 1), v_load_bytes(cells + 1)));
    }
    return !v_any(cells_to_distances(least) > -FREE_BAND);
}

static inline void fuse_column(ElSolid *solid, Column *column, int x, int y, bool key) {
    const ElViews *views = column->views;
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    ElVector top = el_cell_centre(solid, x, y, 0);
    for (int i = 0; i < views->count && span.first < span.end; i++) {
        column->plumbs[i] = plumb_through(&views->view[i], top);
        column->top_distances[i] = el_dot(views->view[i].axes.away, top);
    }
    for (int z = span.first; z < span.end; z += EL_LANES) {
        Floats underground = (LANE_NUMBERS + (float)z) * solid->cell_height - top.z;
        bool buried = !key && is_buried(solid, x, y, z);
        store_cells(solid, x, y, z, buried ? v_all(-FREE_BAND) : carved_distances(column, z, underground));
    }
}

void EL_KERNEL(el_fuse_slice)(ElSolid *solid, const ElViews *views, int x, bool keys) {
    Column column = {.views = views, .distance_per_cell = tanf(el_radians(views->tilt))};
    for (int y = 0; y < solid->size_y; y++) {
        if ((x % EL_KEY_SPACING == 0 && y % EL_KEY_SPACING == 0) == keys) {
            fuse_column(solid, &column, x, y, keys);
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
