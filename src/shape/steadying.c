/* A temporal filter with motion detection, as in video denoising. Two poses' estimates of a part that
 * has not moved differ by noise alone, which would shimmer as the animation plays. */
#include "shape/steadying.h"

/* Texels: the mean difference about a block up to which it is all noise, and from which it is motion. */
static const float STILL = 0.3F;
static const float MOVED = 0.8F;

/* The reference's share of a part that is still. With all of it, a slow motion would lag. */
static const float REFERENCE_SHARE = 0.7F;

enum {
    BLOCK = 4,                        /* cells along its side; a block is judged with its 26 neighbours */
    NEAR_SURFACE = EL_STEPS_PER_CELL, /* steps from the surface within which a cell is compared */
};

typedef struct Tally {
    int32_t difference, count; /* in steps, and cells */
} Tally;

typedef struct Steadying {
    const ElSolid *solid, *reference;
    ElCell blocks;
    Tally *tallies;
} Steadying;

static int reference_cell(const Steadying *steadying, ElCell cell) {
    const ElSolid *reference = steadying->reference;
    cell = el_cell_add(el_cell_add(cell, steadying->solid->low, 1), reference->low, -1);
    bool inside = el_cell_fits(cell, (ElCell){{reference->size_x, reference->size_y, reference->size_z}});
    return inside ? el_column(reference, cell.at[0], cell.at[1])[cell.at[2]] : 0;
}

/* The blocks have a border of one. */
static Tally *tally_at(const Steadying *steadying, ElCell cell) {
    ElCell block = {{cell.at[0] / BLOCK + 1, cell.at[1] / BLOCK + 1, cell.at[2] / BLOCK + 1}};
    return &steadying->tallies[el_cell_index(block, steadying->blocks)];
}

static void tally_column(const Steadying *steadying, int x, int y) {
    ElSpan span = steadying->solid->spans[el_column_index(steadying->solid, x, y)];
    const uint8_t *cells = el_column(steadying->solid, x, y);
    for (int z = span.first; z < span.end; z++) {
        if (abs(cells[z] - EL_SURFACE_CELL) < NEAR_SURFACE) {
            Tally *tally = tally_at(steadying, (ElCell){{x, y, z}});
            tally->difference += abs(cells[z] - reference_cell(steadying, (ElCell){{x, y, z}}));
            tally->count++;
        }
    }
}

static float stillness(const Steadying *steadying, ElCell cell) {
    const Tally *middle = tally_at(steadying, cell);
    const int *size = steadying->blocks.at;
    Tally sum = {0};
    for (int i = 0; i < 27; i++) {
        const Tally *tally = middle + (i % 3 - 1) + ((i / 3 % 3 - 1) + (i / 9 - 1) * size[1]) * size[0];
        sum = (Tally){sum.difference + tally->difference, sum.count + tally->count};
    }
    return sum.count ? el_ramp((float)sum.difference / (float)(sum.count * EL_STEPS_PER_CELL), MOVED, STILL)
                     : 0;
}

static void steady_column(const Steadying *steadying, int x, int y) {
    ElSpan span = steadying->solid->spans[el_column_index(steadying->solid, x, y)];
    uint8_t *cells = el_column(steadying->solid, x, y);
    float share = 0;
    for (int z = span.first, judged = -1; z < span.end; z++) {
        if (abs(cells[z] - EL_SURFACE_CELL) < 2 * NEAR_SURFACE) {
            share = z / BLOCK == judged ? share : stillness(steadying, (ElCell){{x, y, z}}) * REFERENCE_SHARE;
            judged = z / BLOCK;
            cells[z] =
                el_to_byte(el_lerp(cells[z], (float)reference_cell(steadying, (ElCell){{x, y, z}}), share));
        }
    }
}

bool el_steady_solid(const ElSolid *solid, const ElSolid *reference, ElError *error) {
    Steadying steadying = {
        solid,
        reference,
        {{solid->size_x / BLOCK + 3, solid->size_y / BLOCK + 3, solid->size_z / BLOCK + 3}},
        NULL};
    steadying.tallies = el_allocate(el_cell_total(steadying.blocks), sizeof(Tally), error);
    int columns = steadying.tallies ? solid->size_x * solid->size_y : 0;
    for (int column = 0; column < columns; column++) {
        tally_column(&steadying, column / solid->size_y, column % solid->size_y);
    }
    for (int column = 0; column < columns; column++) {
        steady_column(&steadying, column / solid->size_y, column % solid->size_y);
    }
    free(steadying.tallies);
    return steadying.tallies != NULL;
}
