#include "shape/underside.h"

#include "core/parallel.h"

/* The film is smooth, so this many nodes serve a unit of any size, and one for every second cell a small one.
 */
static const float MOST_NODES = 400000.0F;
enum {
    LEAST_STEP = 2
};

enum {
    POINTS_PER_TASK = 2048,
    HALVES = 2, /* of the rays, to the left and to the right, which are swept side by side */
};

/* The ways that rays go across, in one half; each also goes up and down. */
static const int HEADINGS[][2] = {{1, -1}, {1, 0}, {1, 1}, {0, 1}};
#define HEADING_COUNT ((int)(sizeof HEADINGS / sizeof *HEADINGS))

/* A ray's weight, from the steepest up to the steepest down: about the solid angle that it stands for. */
static const uint16_t RAY_WEIGHTS[2 * EL_STEEPEST_RAY + 1] = {1, 2, 2, 2, 1};
enum {
    HEADING_WEIGHT = 8 /* their sum */
};

/* The points in the box between eight nodes. */
typedef struct Tally {
    float count, seen, hold;
} Tally;

typedef struct Closing {
    ElSolid *solid;
    const ElSurface *surface;
    const ElViews *views;
    ElSightings sightings;
    ElFilm film;
    Tally *tallies; /* by the box's lowest node */
    uint8_t *ray_ends[HALVES];
    uint16_t *ray_sums[HALVES];
    float *shares;
    bool symmetric;
} Closing;

static bool rate_points(void *context, int index, ElError *error) {
    (void)error;
    const Closing *closing = context;
    int first = index * POINTS_PER_TASK;
    int end = el_min(first + POINTS_PER_TASK, closing->surface->count);
    EL_DISPATCH(el_rate_points)
    (closing->solid, closing->surface, closing->views, first, end, &closing->sightings);
    return true;
}

static void tally_points(const Closing *closing) {
    const ElSurface *surface = closing->surface;
    for (int i = 0; i < surface->count; i++) {
        ElVector cell = el_to_cells(closing->solid, (ElVector){surface->x[i], surface->y[i], surface->z[i]});
        ElVector node = el_scale(cell, 1 / (float)closing->film.step);
        Tally *tally =
            &closing->tallies[el_node_index(&closing->film, (int)node.x, (int)node.y, (int)node.z)];
        tally->count++;
        tally->seen += closing->sightings.seen[i];
        tally->hold += closing->sightings.hold[i];
    }
}

/* Each node takes the mean of the eight boxes round it, and the cell that it sits on. */
static bool sample_slice(void *context, int x, ElError *error) {
    (void)error;
    const Closing *closing = context;
    const ElFilm *film = &closing->film;
    const ElSolid *solid = closing->solid;
    for (size_t at = el_node_index(film, x, 0, 0); at < el_node_index(film, x + 1, 0, 0); at++) {
        Tally sum = {0};
        for (int corner = 0; corner < 8; corner++) {
            const Tally *box =
                closing->tallies + at - el_node_index(film, corner >> 2, corner >> 1 & 1, corner & 1);
            sum = (Tally){sum.count + box->count, sum.seen + box->seen, sum.hold + box->hold};
        }
        float scale = 255 / el_maxf(sum.count, 1);
        film->seen[at] = (uint8_t)(sum.seen * scale);
        film->hold[at] = (uint8_t)(sum.hold * scale);
    }
    for (int y = 0; x * film->step < solid->size_x && y * film->step < solid->size_y; y++) {
        const uint8_t *cells = el_column(solid, x * film->step, y * film->step);
        ElSpan span = solid->spans[el_column_index(solid, x * film->step, y * film->step)];
        for (int z = span.first / film->step * film->step; z < span.end; z += film->step) {
            film->inside[el_node_index(film, x, y, z / film->step)] = cells[z] >= EL_SURFACE_CELL ? 255 : 0;
        }
    }
    return true;
}

static bool sweep_half(void *context, int half, ElError *error) {
    (void)error;
    const Closing *closing = context;
    const ElFilm *film = &closing->film;
    for (int i = 0; i < HEADING_COUNT; i++) {
        ptrdiff_t across = ((ptrdiff_t)HEADINGS[i][0] * film->size_y + HEADINGS[i][1]) * film->size_z;
        for (int down = -EL_STEEPEST_RAY; down <= EL_STEEPEST_RAY; down++) {
            EL_DISPATCH(el_sweep_rays)
            (film, (half ? across : -across) + down, RAY_WEIGHTS[down + EL_STEEPEST_RAY],
             closing->ray_ends[half], closing->ray_sums[half]);
        }
    }
    return true;
}

/* Blurs the halves' sums over 27 nodes, since so few rays leave streaks. */
static bool share_slice(void *context, int x, ElError *error) {
    (void)error;
    static const float TENT[] = {0.25F, 0.5F, 0.25F};
    const Closing *closing = context;
    const ElFilm *film = &closing->film;
    ptrdiff_t first = (ptrdiff_t)el_node_index(film, x, 0, 0);
    ptrdiff_t count = (ptrdiff_t)el_node_index(film, 1, 0, 0);
    float *restrict shares = closing->shares + first;
    for (int column = 0; column < 9; column++) {
        ptrdiff_t from = first + (column / 3 - 1) * count + (ptrdiff_t)(column % 3 - 1) * film->size_z;
        const uint16_t *left = closing->ray_sums[0] + from;
        const uint16_t *right = closing->ray_sums[1] + from;
        float weight =
            TENT[column / 3] * TENT[column % 3] / (4 * 255 * HALVES * HEADING_COUNT * HEADING_WEIGHT);
        for (ptrdiff_t at = 0; at < count; at++) {
            shares[at] += weight * (float)(left[at - 1] + right[at - 1] + 2 * (left[at] + right[at]) +
                                           left[at + 1] + right[at + 1]);
        }
    }
    return true;
}

static bool measure_slice(void *context, int x, ElError *error) {
    (void)error;
    const Closing *closing = context;
    EL_DISPATCH(el_measure_film)(&closing->film, closing->shares, x);
    return true;
}

/* Cuts a slice on the right, then its mirror image. A half turn shows only the right side, so on a symmetric
 * unit the left keeps what the right has kept. */
static bool cut_slices(void *context, int offset, ElError *error) {
    const Closing *closing = context;
    ElSolid *solid = closing->solid;
    float *scratch = el_allocate(2 * ((size_t)closing->film.size_z + EL_MAP_SLACK), sizeof(float), error);
    int right = (int)-solid->corner.x + offset;
    int left = right - 2 * offset;
    bool has_right = right >= 0 && right < solid->size_x;
    if (scratch && has_right) {
        EL_DISPATCH(el_cut_slice)(solid, &closing->film, right, -1, scratch);
    }
    if (scratch && offset > 0 && left >= 0 && left < solid->size_x) {
        EL_DISPATCH(el_cut_slice)
        (solid, &closing->film, left, closing->symmetric && has_right ? right : -1, scratch);
    }
    free(scratch);
    return scratch != NULL;
}

/* An item for each node, with a slice and a bit to spare at both ends, so that every node has neighbours. */
static void *node_array(const ElFilm *film, size_t size, ElPool *pool, ElError *error) {
    size_t spare = el_node_index(film, 1, 1, EL_MAP_SLACK);
    char *room = el_pool_allocate(pool, el_node_index(film, film->size_x, 0, 0) + 2 * spare, size, error);
    return room ? room + spare * size : NULL;
}

static bool allocate(Closing *closing, ElPool *pool, ElError *error) {
    const ElSolid *solid = closing->solid;
    float cells = (float)solid->size_x * (float)solid->size_y * (float)solid->size_z;
    int step = el_max((int)ceilf(cbrtf(cells / MOST_NODES)), LEAST_STEP);
    ElFilm *film = &closing->film;
    *film = (ElFilm){.step = step,
                     .size_x = solid->size_x / step + 2,
                     .size_y = solid->size_y / step + 2,
                     .size_z = el_max(solid->size_z / step + 2, EL_SWEEP_WIDTH + EL_STEEPEST_RAY)};
    size_t points = (size_t)closing->surface->count + EL_MAP_SLACK;
    closing->sightings = (ElSightings){el_pool_allocate(pool, points, sizeof(float), error),
                                       el_pool_allocate(pool, points, sizeof(float), error)};
    film->inside = node_array(film, 1, pool, error);
    film->seen = node_array(film, 1, pool, error);
    film->hold = node_array(film, 1, pool, error);
    film->distances = node_array(film, sizeof(float), pool, error);
    closing->tallies = node_array(film, sizeof(Tally), pool, error);
    closing->shares = node_array(film, sizeof(float), pool, error);
    for (int half = 0; half < HALVES; half++) {
        closing->ray_ends[half] = node_array(film, 1, pool, error);
        closing->ray_sums[half] = node_array(film, sizeof(uint16_t), pool, error);
    }
    return !pool->failed;
}

bool el_close_undersides(ElSolid *solid, const ElSurface *surface, const ElViews *views, ElError *error) {
    Closing closing = {.solid = solid, .surface = surface, .views = views};
    ElPool pool = {0};
    int point_tasks = (surface->count + POINTS_PER_TASK - 1) / POINTS_PER_TASK;
    bool ok = allocate(&closing, &pool, error) && el_parallel_for(point_tasks, rate_points, &closing, error);
    if (ok) {
        tally_points(&closing);
        closing.symmetric = EL_DISPATCH(el_is_symmetric)(solid, surface, &closing.sightings);
        int slices = closing.film.size_x;
        int reach = (int)el_maxf(-solid->corner.x + 1, solid->corner.x + (float)solid->size_x);
        ok = el_parallel_for(slices, sample_slice, &closing, error) &&
             el_parallel_for(HALVES, sweep_half, &closing, error) &&
             el_parallel_for(slices, share_slice, &closing, error) &&
             el_parallel_for(slices, measure_slice, &closing, error) &&
             el_parallel_for(reach, cut_slices, &closing, error);
    }
    el_pool_free(&pool);
    return ok;
}
