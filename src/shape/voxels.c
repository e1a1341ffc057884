#include "shape/voxels.h"

#include "core/memory.h"
#include "core/vector.h"

/* Cells searched each way for the surface, and so the most that a distance can be. */
enum {
    REACH = 2
};

ElVoxels *el_voxels_create(ElCell size, ElError *error) {
    if ((double)size.at[0] * size.at[1] * size.at[2] > EL_MAX_VOXELS) {
        el_error_set(error, EL_ERROR_INPUT, "a model of %d x %d x %d voxels is past the limit of %d in all",
                     size.at[0], size.at[1], size.at[2], EL_MAX_VOXELS);
        return NULL;
    }
    ElVoxels *voxels = el_allocate(1, sizeof *voxels, error);
    if (!voxels) {
        return NULL;
    }
    /* Whole numbers, so that cells meet texels edge to edge. */
    ElVector origin = {-floorf((float)size.at[0] / 2), -floorf((float)size.at[1] / 2), 0};
    *voxels = (ElVoxels){size, origin, NULL};
    voxels->cells = el_allocate(el_cell_total(voxels->size), sizeof *voxels->cells, error);
    if (!voxels->cells) {
        free(voxels);
        return NULL;
    }
    return voxels;
}

void el_voxels_free(ElVoxels *voxels) {
    if (voxels) {
        free(voxels->cells);
        free(voxels);
    }
}

bool el_voxel_is_exposed(const ElVoxels *voxels, ElCell cell) {
    if (!el_voxel_is_solid(voxels, cell)) {
        return false;
    }
    for (int face = 0; face < EL_CELL_FACES; face++) {
        if (!el_voxel_is_solid(voxels, el_cell_neighbour(cell, face))) {
            return true;
        }
    }
    return false;
}

void el_voxels_extent(const ElVoxels *voxels, ElCell *low, ElCell *end) {
    *low = voxels->size;
    *end = (ElCell){{0}};
    ElCell cell = {{0}};
    do {
        for (int axis = 0; axis < 3 && el_voxel(voxels, cell)->a; axis++) {
            low->at[axis] = el_min(low->at[axis], cell.at[axis]);
            end->at[axis] = el_max(end->at[axis], cell.at[axis] + 1);
        }
    } while (el_cell_next(&cell, voxels->size));
}

ElVoxels *el_voxels_trim(const ElVoxels *voxels, ElError *error) {
    ElCell low;
    ElCell end;
    ElCell cell = {{0}};
    el_voxels_extent(voxels, &low, &end);
    if (end.at[0] == 0) {
        el_error_set(error, EL_ERROR_INPUT, "the model is empty");
        return NULL;
    }
    ElVoxels *trimmed = el_voxels_create(el_cell_add(end, low, -1), error);
    if (trimmed) {
        do {
            *el_voxel(trimmed, cell) = *el_voxel(voxels, el_cell_add(cell, low, 1));
        } while (el_cell_next(&cell, trimmed->size));
    }
    return trimmed;
}

void el_voxels_bounds(const ElVoxels *voxels, ElVector *low, ElVector *high) {
    *low = voxels->origin;
    *high = el_voxel_corner(voxels, voxels->size);
}

/* How far a coordinate is from the cell that starts at `start`. */
static float gap(float coordinate, int start) {
    return el_maxf(0, fabsf(coordinate - ((float)start + 0.5F)) - 0.5F);
}

/* The distance from a point to the nearest solid, or empty, cell within REACH. */
static float nearest_cell(const ElVoxels *voxels, ElVector point, bool solid, ElCell *nearest) {
    ElVector place = el_subtract(point, voxels->origin);
    ElCell first = {
        {(int)floorf(place.x) - REACH, (int)floorf(place.y) - REACH, (int)floorf(place.z) - REACH}};
    const ElCell window = {{2 * REACH + 1, 2 * REACH + 1, 2 * REACH + 1}};
    float least = REACH;
    ElCell offset = {{0}};
    do {
        ElCell cell = el_cell_add(first, offset, 1);
        float distance = el_length(
            (ElVector){gap(place.x, cell.at[0]), gap(place.y, cell.at[1]), gap(place.z, cell.at[2])});
        if (distance < least && el_voxel_is_solid(voxels, cell) == solid) {
            least = distance;
            *nearest = cell;
        }
    } while (el_cell_next(&offset, window));
    return least;
}

float el_voxels_distance(const ElVoxels *voxels, ElVector point) {
    ElCell unused;
    return nearest_cell(voxels, point, true, &unused) - nearest_cell(voxels, point, false, &unused);
}

ElPixel el_voxels_colour(const ElVoxels *voxels, ElVector point) {
    ElCell cell = {{0}};
    return nearest_cell(voxels, point, true, &cell) < REACH ? *el_voxel(voxels, cell) : (ElPixel){0};
}
