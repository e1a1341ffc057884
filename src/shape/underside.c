#include "shape/underside.h"

#include "core/parallel.h"

/* Nodes: the film is smooth, so this many serve a unit of any size. */
static const float MOST_NODES = 400000;
static const float LEAST_STEP = 2.0F;

/* The share of directions that lead to seen surface, on the film. Under a half, it sags like a real belly. */
static const float FILM_SHARE = 0.3F;
static const float RING0 = 2;
static const float RING1 = 2;
static const float RING2 = 1;
static const float UPW = 0;

enum {
    POINTS_PER_TASK = 2048,
    STEEPEST_RAY = 2, /* nodes up or down for each one across */
    NODE_BORDER = STEEPEST_RAY,
};

typedef struct Closing {
    ElSolid *solid;
    const ElSurface *surface;
    const ElViews *views;
    ElCoarseGrid grid;
    size_t node_count;
    float *point_seen, *point_hold, *hold_sums;
    float *seen_sums, *point_counts;
    uint8_t *ray_ends;
    uint16_t *ray_sums;
    float *shares;
} Closing;

static bool rate_points(void *context, int index, ElError *error) {
    (void)error;
    const Closing *closing = context;
    int first = index * POINTS_PER_TASK;
    int end = el_min(first + POINTS_PER_TASK, closing->surface->count);
    EL_DISPATCH(el_rate_points)
    (closing->solid, closing->surface, closing->views, first, end, closing->point_seen, closing->point_hold);
    return true;
}

/* Each point speaks for the eight nodes round it. */
static void spread_points(const Closing *closing) {
    const ElCoarseGrid *grid = &closing->grid;
    const ElSurface *surface = closing->surface;
    for (int i = 0; i < surface->count; i++) {
        ElVector cell = el_to_cells(closing->solid, (ElVector){surface->x[i], surface->y[i], surface->z[i]});
        ElVector node = el_scale(cell, 1 / (float)grid->step);
        for (int corner = 0; corner < 8; corner++) {
            size_t at = el_node_index(grid, (int)node.x + (corner >> 2), (int)node.y + (corner >> 1 & 1),
                                      (int)node.z + (corner & 1));
            closing->seen_sums[at] += closing->point_seen[i];
            closing->point_counts[at]++;
            closing->hold_sums[at] += closing->point_hold[i];
        }
    }
}

static bool sample_slice(void *context, int x, ElError *error) {
    (void)error;
    const Closing *closing = context;
    const ElCoarseGrid *grid = &closing->grid;
    const ElSolid *solid = closing->solid;
    for (size_t at = el_node_index(grid, x, 0, 0); at < el_node_index(grid, x + 1, 0, 0); at++) {
        grid->hold[at] = (uint8_t)(255 * closing->hold_sums[at] / el_maxf(closing->point_counts[at], 1));
        grid->seen[at] = (uint8_t)(255 * closing->seen_sums[at] / el_maxf(closing->point_counts[at], 1));
    }
    for (int y = 0; x * grid->step < solid->size_x && y * grid->step < solid->size_y; y++) {
        const uint8_t *cells = el_column(solid, x * grid->step, y * grid->step);
        ElSpan span = solid->spans[el_column_index(solid, x * grid->step, y * grid->step)];
        for (int z = span.first / grid->step; z * grid->step < span.end; z++) {
            grid->inside[el_node_index(grid, x, y, z)] = cells[z * grid->step] >= EL_SURFACE_CELL ? 255 : 0;
        }
    }
    return true;
}

static void sweep(const Closing *closing) {
    const ElCoarseGrid *grid = &closing->grid;
    int total = 0;
    for (int dx = -1; dx <= 1; dx++) {
        for (int dy = -1; dy <= 1; dy++) {
            for (int dz = -STEEPEST_RAY; dz <= STEEPEST_RAY && (dx || dy); dz++) {
                int weight = (int)(dz == 0 ? RING0 : abs(dz) == 1 ? RING1 : RING2) + (dz < 0 ? (int)UPW : 0);
                ptrdiff_t offset = ((ptrdiff_t)dx * grid->size_y + dy) * grid->size_z + dz;
                EL_DISPATCH(el_sweep_rays)
                (grid, offset, (uint16_t)weight, closing->ray_ends, closing->ray_sums);
                total += weight;
            }
        }
    }
    for (size_t at = 0; at < closing->node_count; at++) {
        closing->shares[at] = (float)closing->ray_sums[at] * (1 / (255 * (float)total));
    }
}

static void blur_along(const float *restrict from, float *restrict to, size_t count, size_t stride) {
    for (size_t at = stride; at < count - stride; at++) {
        to[at] = 0.5F * from[at] + 0.25F * (from[at - stride] + from[at + stride]);
    }
}

static const float CUT_SLOPE = 0.07F;
static void measure_cut(const Closing *closing) {
    const ElCoarseGrid *grid = &closing->grid;
    size_t along_y = (size_t)grid->size_z;
    size_t along_x = along_y * (size_t)grid->size_y;
    float *restrict shares = closing->seen_sums;
    blur_along(closing->shares, shares, closing->node_count, 1);
    blur_along(shares, closing->shares, closing->node_count, along_y);
    blur_along(closing->shares, shares, closing->node_count, along_x);
    for (size_t at = along_x; at < closing->node_count - along_x; at++) {
        ElVector slope = {shares[at + along_x] - shares[at - along_x],
                          shares[at + along_y] - shares[at - along_y], shares[at + 1] - shares[at - 1]};
        float distance = (FILM_SHARE - shares[at]) * 2 * (float)grid->step / (el_length(slope) + CUT_SLOPE);
        grid->cut[at] = el_clampf(distance, -3.0F * (float)grid->step, 3.0F * (float)grid->step);
    }
}

static bool cut_slice(void *context, int x, ElError *error) {
    const Closing *closing = context;
    float *scratch = el_allocate(2 * (size_t)closing->grid.size_z + EL_MAP_SLACK, sizeof(float), error);
    if (scratch) {
        EL_DISPATCH(el_cut_slice)(closing->solid, &closing->grid, x, scratch);
    }
    free(scratch);
    return scratch != NULL;
}

static bool allocate(Closing *closing, ElPool *pool, ElError *error) {
    const ElSolid *solid = closing->solid;
    ElCoarseGrid *grid = &closing->grid;
    float cells = (float)solid->size_x * (float)solid->size_y * (float)solid->size_z;
    int step = (int)el_maxf(ceilf(cbrtf(cells / MOST_NODES)), LEAST_STEP);
    *grid = (ElCoarseGrid){.step = step,
                           .size_x = solid->size_x / step + 2,
                           .size_y = solid->size_y / step + 2,
                           .size_z = el_max(solid->size_z / step + 2, 32 + NODE_BORDER)};
    size_t nodes = closing->node_count = el_node_index(grid, grid->size_x, 0, 0);
    closing->point_seen =
        el_pool_allocate(pool, (size_t)closing->surface->count + EL_MAP_SLACK, sizeof(float), error);
    closing->seen_sums = el_pool_allocate(pool, nodes, sizeof(float), error);
    closing->point_counts = el_pool_allocate(pool, nodes, sizeof(float), error);
    closing->shares = grid->cut = closing->point_counts;
    closing->ray_sums = el_pool_allocate(pool, nodes, sizeof(uint16_t), error);
    closing->ray_ends = el_pool_allocate(pool, nodes, 1, error);
    grid->inside = el_pool_allocate(pool, nodes, 1, error);
    grid->hold = el_pool_allocate(pool, nodes, 1, error);
    closing->hold_sums = el_pool_allocate(pool, nodes, 4, error);
    closing->point_hold =
        el_pool_allocate(pool, (size_t)closing->surface->count + EL_MAP_SLACK, sizeof(float), error);
    grid->seen = el_pool_allocate(pool, nodes, 1, error);
    return closing->point_seen && closing->seen_sums && closing->point_counts && closing->ray_sums &&
           closing->ray_ends && grid->inside && grid->seen && grid->hold && closing->hold_sums &&
           closing->point_hold;
}

bool el_close_undersides(ElSolid *solid, const ElSurface *surface, const ElViews *views, ElError *error) {
    Closing closing = {.solid = solid, .surface = surface, .views = views};
    ElPool pool = {0};
    bool ok = allocate(&closing, &pool, error) &&
              el_parallel_for((surface->count + POINTS_PER_TASK - 1) / POINTS_PER_TASK, rate_points, &closing,
                              error);
    if (ok) {
        spread_points(&closing);
        ok = el_parallel_for(closing.grid.size_x, sample_slice, &closing, error);
    }
    if (ok) {
        sweep(&closing);
        measure_cut(&closing);
        ok = el_parallel_for(solid->size_x, cut_slice, &closing, error);
    }
    el_pool_free(&pool);
    return ok;
}
