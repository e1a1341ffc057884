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

bool el_solid_create(ElSolid *solid, ElVector low, ElVector high, float spacing, ElError *error) {
    const float ends[3][2] = {{low.x, high.x}, {low.y, high.y}, {low.z, high.z}};
    ElCell first;
    int size[3];
    for (int axis = 0; axis < 3; axis++) {
        first.at[axis] = (int)floorf(ends[axis][0] / spacing) - EL_SOLID_BORDER;
        size[axis] = (int)floorf(ends[axis][1] / spacing) + 1 + EL_SOLID_BORDER - first.at[axis];
    }
    if ((double)size[0] * size[1] * size[2] > MOST_CELLS) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "a model of %d x %d x %d texels is past the limit of %.0f million", size[0], size[1],
                       size[2], MOST_CELLS / 1e6);
    }
    *solid = (ElSolid){size[0], size[1], size[2] + EL_COLUMN_SLACK, first, spacing, NULL, NULL};
    return el_solid_allocate(solid, error);
}
