#include "shape/solid.h"

/* A cube of 1,200 texels, whose cells 32-bit indices still reach. */
static const double MOST_CELLS = 1.8e9;

bool el_solid_allocate(ElSolid *solid, ElError *error) {
    size_t columns = (size_t)solid->size_x * (size_t)solid->size_y;
    solid->cells = el_allocate(columns + 1, (size_t)solid->size_z, error);
    solid->spans = el_allocate(columns, sizeof *solid->spans, error);
    return solid->cells && solid->spans;
}

void el_solid_free(ElSolid *solid) {
    free(solid->cells);
    free(solid->spans);
    *solid = (ElSolid){0};
}

/* The lowest and highest index, along x, y and z, that any span takes in. */
static void measure_footprint(const ElFootprint *footprint, int low[3], int high[3]) {
    bool found = false;
    for (int x = 0; x < footprint->size_x; x++) {
        for (int y = 0; y < footprint->size_y; y++) {
            ElSpan span = footprint->spans[x * footprint->size_y + y];
            const int first[3] = {x, y, span.first};
            const int last[3] = {x, y, span.end - 1};
            for (int axis = 0; axis < 3 && span.first < span.end; axis++) {
                low[axis] = found ? el_min(low[axis], first[axis]) : first[axis];
                high[axis] = found ? el_max(high[axis], last[axis]) : last[axis];
            }
            found |= span.first < span.end;
        }
    }
}

bool el_solid_create(ElSolid *solid, const ElFootprint *footprint, float tilt, ElError *error) {
    int low[3] = {0, 0, 0};
    int high[3] = {-1, -1, -1};
    measure_footprint(footprint, low, high);
    int size[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] -= EL_SOLID_BORDER;
        size[axis] = high[axis] + 1 + EL_SOLID_BORDER - low[axis];
    }
    if ((double)size[0] * size[1] * size[2] > MOST_CELLS) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "a model of %d x %d x %d texels is past the limit of %.0f million", size[0], size[1],
                       size[2], MOST_CELLS / 1e6);
    }
    float cell_height = 1 / cosf(el_radians(tilt));
    ElVector corner = {(float)(footprint->first_x + low[0]), (float)(footprint->first_y + low[1]),
                       -(float)low[2] * cell_height};
    *solid = (ElSolid){size[0], size[1], size[2] + EL_COLUMN_SLACK, corner, cell_height, NULL, NULL};
    if (!el_solid_allocate(solid, error)) {
        return false;
    }
    for (int x = low[0] + EL_SOLID_BORDER; x <= high[0]; x++) {
        for (int y = low[1] + EL_SOLID_BORDER; y <= high[1]; y++) {
            ElSpan span = footprint->spans[x * footprint->size_y + y];
            if (span.first < span.end) {
                solid->spans[el_column_index(solid, x - low[0], y - low[1])] =
                    (ElSpan){(int16_t)(span.first - low[2]), (int16_t)(span.end - low[2])};
            }
        }
    }
    return true;
}
