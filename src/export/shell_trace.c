/* Marching cubes (Lorensen and Cline, 1987) without the table: the surface's outline is followed round each
 * cube's faces. Two cubes draw the same lines on the face that they share, so the surface is always closed.
 */
#include "export/shell.h"

#include "export/skin.h"

/* The share of an edge that a point keeps clear of its ends, so that no two points coincide. */
static const float CLEARANCE = 0.02F;

enum {
    CORNERS = 8,         /* a corner's bits are its x, y and z */
    EDGES = 3 * CORNERS, /* an edge is known by its lower corner and its axis, so half of these are unused */
    NO_EDGE = -1,
    /* A longer outline may cross one face twice, where a fan's diagonal could be the next cube's too. */
    LONGEST_FAN = 5,
};

/* Counter-clockwise from outside. */
static const int FACES[EL_CELL_FACES][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                            {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

typedef struct Tracer {
    const ElSolid *solid;
    ElBuffer points, indices;
    /* For each edge that starts in two slices of cells, 1 more than the number of its point. The slices take
     * turns, and are never cleared: numbers up to `stale` are left from before. */
    uint32_t *numbers;
    uint32_t stale[2];
} Tracer;

/* The cube between the centres of eight cells. */
typedef struct Cube {
    ElCell first;
    uint8_t cells[CORNERS];
} Cube;

static uint32_t point_count(const Tracer *tracer) {
    return (uint32_t)(tracer->points.size / sizeof(ElVector));
}

static int edge_between(int corner, int other) {
    return 3 * (corner & other) + ((corner ^ other) >> 1);
}

static uint32_t point_on(Tracer *tracer, const Cube *cube, int edge) {
    const ElSolid *solid = tracer->solid;
    int corner = edge / 3;
    int axis = edge % 3;
    ElCell from = el_cell_add(cube->first, (ElCell){{corner & 1, corner >> 1 & 1, corner >> 2}}, 1);
    int slice = from.at[0] % 2;
    size_t cell = el_column_index(solid, slice, from.at[1]) * (size_t)solid->size_z + (size_t)from.at[2];
    uint32_t *number = &tracer->numbers[3 * cell + (size_t)axis];
    if (*number <= tracer->stale[slice]) {
        float start = cube->cells[corner];
        float share = (EL_FAINTEST_SOLID - 0.5F - start) / ((float)cube->cells[corner | 1 << axis] - start);
        ElVector point = el_along(el_cell_centre(solid, from.at[0], from.at[1], from.at[2]),
                                  (ElVector){(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)},
                                  el_clampf(share, CLEARANCE, 1 - CLEARANCE) * solid->spacing);
        el_buffer_add(&tracer->points, &point, sizeof point);
        *number = point_count(tracer);
    }
    return *number - 1;
}

static void fill_outline(Tracer *tracer, const uint32_t *outline, int count) {
    uint32_t hub = outline[0];
    bool own_hub = count > LONGEST_FAN && !tracer->points.failed;
    if (own_hub) {
        ElVector centre = {0};
        for (int i = 0; i < count; i++) {
            centre = el_along(centre, ((const ElVector *)tracer->points.data)[outline[i]], 1 / (float)count);
        }
        hub = point_count(tracer);
        el_buffer_add(&tracer->points, &centre, sizeof centre);
    }
    for (int i = !own_hub; i < count - !own_hub; i++) {
        el_buffer_add(&tracer->indices, (uint32_t[]){hub, outline[i], outline[(i + 1) % count]},
                      3 * sizeof hub);
    }
}

/* Each line cuts off empty corners, so solid ones that face each other across a face stay joined. */
static void link_edges(unsigned solids, int next[EDGES]) {
    for (int edge = 0; edge < EDGES; edge++) {
        next[edge] = NO_EDGE;
    }
    for (int face = 0; face < EL_CELL_FACES; face++) {
        const int *corners = FACES[face];
        for (int i = 0; i < 4; i++) {
            int end = i + 1;
            while (solids >> corners[i] & 1 && !(solids >> corners[end % 4] & 1)) {
                end++;
            }
            if (end > i + 1) {
                next[edge_between(corners[(end - 1) % 4], corners[end % 4])] =
                    edge_between(corners[i], corners[(i + 1) % 4]);
            }
        }
    }
}

static void cut_cube(Tracer *tracer, const Cube *cube, unsigned solids) {
    int next[EDGES];
    link_edges(solids, next);
    for (int start = 0; start < EDGES; start++) {
        uint32_t outline[EDGES];
        int count = 0;
        for (int edge = start; next[edge] != NO_EDGE;) {
            outline[count++] = point_on(tracer, cube, edge);
            int following = next[edge];
            next[edge] = NO_EDGE;
            edge = following;
        }
        if (count > 0) {
            fill_outline(tracer, outline, count);
        }
    }
}

/* The span that holds those of four columns. */
static ElSpan span_of_square(const ElSolid *solid, int x, int y) {
    ElSpan whole = {INT16_MAX, 0};
    for (int i = el_max(x, 0); i < el_min(x + 2, solid->size_x); i++) {
        for (int j = el_max(y, 0); j < el_min(y + 2, solid->size_y); j++) {
            ElSpan span = solid->spans[el_column_index(solid, i, j)];
            if (span.first < span.end) {
                whole =
                    (ElSpan){(int16_t)el_min(whole.first, span.first), (int16_t)el_max(whole.end, span.end)};
            }
        }
    }
    return whole;
}

static void cut_column(Tracer *tracer, int x, int y) {
    ElSpan span = span_of_square(tracer->solid, x, y);
    for (int z = span.first - 1; z < span.end; z++) {
        Cube cube = {.first = {{x, y, z}}};
        unsigned solids = 0;
        for (int i = 0; i < CORNERS; i++) {
            cube.cells[i] = el_column(tracer->solid, x + (i & 1), y + (i >> 1 & 1))[z + (i >> 2)];
            solids |= (unsigned)(cube.cells[i] >= EL_FAINTEST_SOLID) << i;
        }
        if (solids != 0 && solids != (1U << CORNERS) - 1) {
            cut_cube(tracer, &cube, solids);
        }
    }
}

static bool trace(const ElSolid *solid, ElShell *shell, ElError *error) {
    Tracer tracer = {.solid = solid};
    tracer.numbers =
        el_allocate(2 * (size_t)solid->size_y * (size_t)solid->size_z, 3 * sizeof(uint32_t), error);
    if (!tracer.numbers) {
        return false;
    }
    for (int x = 0; x + 1 < solid->size_x; x++) {
        tracer.stale[(x + 1) % 2] = point_count(&tracer);
        for (int y = 0; y + 1 < solid->size_y; y++) {
            cut_column(&tracer, x, y);
        }
    }
    free(tracer.numbers);
    *shell = (ElShell){(ElVector *)tracer.points.data, (uint32_t *)tracer.indices.data, point_count(&tracer),
                       tracer.indices.size / sizeof(uint32_t), solid->spacing};
    return el_buffer_check(&tracer.points, error) && el_buffer_check(&tracer.indices, error) &&
           (shell->index_count > 0 || EL_FAIL(error, EL_ERROR_INPUT, "the model is empty"));
}

static void resample_column(const ElSolid *fine, const ElSolid *coarse, int x, int y) {
    ElVector foot = el_to_cells(fine, el_cell_centre(coarse, x, y, 0));
    ElSpan span = span_of_square(fine, (int)floorf(foot.x), (int)floorf(foot.y));
    float step = coarse->spacing / fine->spacing;
    int first = el_max((int)(((float)span.first - foot.z) / step), EL_SOLID_BORDER);
    int end = el_min((int)(((float)span.end - foot.z) / step) + 1,
                     coarse->size_z - EL_COLUMN_SLACK - EL_SOLID_BORDER);
    for (int z = first; z < end; z++) {
        float distance = EL_DISPATCH(el_solid_distance)(fine, el_cell_centre(coarse, x, y, z));
        el_solid_set(coarse, x, y, z, distance / coarse->spacing);
    }
}

bool el_shell_trace(const ElModel *model, float longest, ElShell *shell, ElError *error) {
    *shell = (ElShell){0};
    ElVector low;
    ElVector high;
    el_model_bounds(model, &low, &high);
    ElVector size = el_subtract(high, low);
    float spacing = el_maxf(el_maxf(size.x, size.y), size.z) / longest;
    if (!(spacing > model->solid.spacing)) {
        return trace(&model->solid, shell, error);
    }
    ElSolid coarse = {0};
    bool ok = el_solid_create(&coarse, low, high, spacing, error);
    for (int x = EL_SOLID_BORDER; ok && x < coarse.size_x - EL_SOLID_BORDER; x++) {
        for (int y = EL_SOLID_BORDER; y < coarse.size_y - EL_SOLID_BORDER; y++) {
            resample_column(&model->solid, &coarse, x, y);
        }
    }
    ok = ok && trace(&coarse, shell, error);
    el_solid_free(&coarse);
    return ok;
}

void el_shell_free(ElShell *shell) {
    free(shell->points);
    free(shell->indices);
    *shell = (ElShell){0};
}
