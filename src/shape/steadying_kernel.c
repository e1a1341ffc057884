/* A temporal filter with motion detection, as in video denoising. Two poses' estimates of a part that
 * has not moved differ by noise alone, which would shimmer as the animation plays. */
#include "shape/steadying.h"

#include "shape/sampling.h"

/* Texels: the mean difference about a block up to which it is all noise, and from which it is motion. */
static const float STILL = 0.3F;
static const float MOVED = 0.8F;

/* The reference's share of a part that is still. With all of it, a slow motion would lag. */
static const float REFERENCE_SHARE = 0.7F;

/* An underside is a guess, which can differ widely between like poses, so the surface above it speaks for it.
 * It is where the distance falls upward by more than the first for each cell; a block passes the second's
 * share of its tally to the one below. */
static const float UNDERSIDE = 0.1F;
static const float CARRIED = 0.5F;

enum {
    BLOCK = 4,                        /* cells along its side; a block is judged with its 26 neighbours */
    NEAR_SURFACE = EL_STEPS_PER_CELL, /* steps from the surface within which a cell is compared */
};

typedef struct Steadying {
    const ElSolid *solid, *reference;
    ElCell blocks;
    /* By block, with a border of one. They run up the columns, as cells do. */
    float *differences, *counts; /* in steps, and cells: whole numbers, so that no order of adding matters */
} Steadying;

/* The cells of the reference that are where the solid's are from z up. */
static inline Floats reference_cells(const Steadying *steadying, int x, int y, int z) {
    const ElSolid *reference = steadying->reference;
    ElCell cell = el_cell_add(el_cell_add((ElCell){{x, y, z}}, steadying->solid->low, 1), reference->low, -1);
    int height = reference->size_z - EL_COLUMN_SLACK;
    cell.at[2] += EL_LANES; /* what lies below a column is the slack of the one before */
    if (!el_cell_fits(cell, (ElCell){{reference->size_x, reference->size_y, height + EL_LANES}}) ||
        cell.at[0] == 0) {
        return v_all(0);
    }
    return v_load_bytes(el_column(reference, cell.at[0], cell.at[1]) + cell.at[2] - EL_LANES);
}

static inline int block_of(const Steadying *steadying, int x, int y, int z) {
    return ((x / BLOCK + 1) * steadying->blocks.at[1] + y / BLOCK + 1) * steadying->blocks.at[2] + z / BLOCK +
           1;
}

static inline void tally_cells(const Steadying *steadying, int x, int y, int z) {
    const uint8_t *column = el_column(steadying->solid, x, y);
    Floats cells = v_load_bytes(column + z);
    Ints underside = v_load_bytes(column + z + 1) - cells > UNDERSIDE * EL_STEPS_PER_CELL;
    Ints near = ~underside & (v_abs(cells - (float)EL_SURFACE_CELL) < (float)NEAR_SURFACE);
    if (v_any(near)) {
        Floats differences = v_select(near, v_abs(cells - reference_cells(steadying, x, y, z)), v_all(0));
        for (int lane = 0, block = block_of(steadying, x, y, z); lane < EL_LANES; lane += BLOCK, block++) {
            steadying->differences[block] +=
                (differences[lane] + differences[lane + 1]) + (differences[lane + 2] + differences[lane + 3]);
            steadying->counts[block] += (float)__builtin_popcount(v_lane_bits(near) >> lane & 15);
        }
    }
}

/* Gives each block the sum of the 27 that start with it. */
static inline void sum_neighbours(ElCell blocks, float *values) {
    const int strides[] = {1, blocks.at[2], blocks.at[2] * blocks.at[1]};
    for (int axis = 0; axis < 3; axis++) {
        for (float *at = values; at < values + el_cell_total(blocks) - 2 * strides[axis]; at += EL_LANES) {
            v_store(at, v_load(at) + v_load(at + strides[axis]) + v_load(at + 2 * strides[axis]));
        }
    }
}

static inline void gather_tallies(ElCell blocks, float *values) {
    for (float *column = values; column < values + el_cell_total(blocks); column += blocks.at[2]) {
        for (int z = blocks.at[2] - 2; z >= 0; z--) {
            column[z] += CARRIED * column[z + 1];
        }
    }
    sum_neighbours(blocks, values);
}

static inline void steady_cells(const Steadying *steadying, int x, int y, int z) {
    uint8_t *column = el_column(steadying->solid, x, y);
    Floats cells = v_load_bytes(column + z);
    Floats reference = reference_cells(steadying, x, y, z);
    Ints differing = (cells > 0) & (cells != reference);
    if (v_any(differing)) {
        const int *size = steadying->blocks.at;
        Ints blocks =
            v_truncate(LANE_NUMBERS) / BLOCK + (block_of(steadying, x, y, z) - (size[1] + 1) * size[2] - 1);
        Floats counts = v_gather(steadying->counts, blocks);
        Floats apart =
            v_gather(steadying->differences, blocks) / v_max(counts * (float)EL_STEPS_PER_CELL, v_all(1e-6F));
        Floats share =
            v_select(differing & (counts > 0), v_ramp(apart, MOVED, STILL) * REFERENCE_SHARE, v_all(0));
        v_store_bytes(column + z, v_lerp(cells, reference, share) + 0.5F);
    }
}

static inline void for_each_cell(const Steadying *steadying,
                                 void (*visit)(const Steadying *, int, int, int)) {
    const ElSolid *solid = steadying->solid;
    for (int x = 0; x < solid->size_x; x++) {
        for (int y = 0; y < solid->size_y; y++) {
            ElSpan span = solid->spans[el_column_index(solid, x, y)];
            for (int z = span.first / BLOCK * BLOCK; z < span.end; z += EL_LANES) {
                visit(steadying, x, y, z);
            }
        }
    }
}

bool EL_KERNEL(el_steady_solid)(const ElSolid *solid, const ElSolid *reference, ElError *error) {
    ElCell blocks = {{solid->size_x / BLOCK + 3, solid->size_y / BLOCK + 3, solid->size_z / BLOCK + 3}};
    size_t room = el_cell_total(blocks) + EL_LANES;
    float *tallies = el_allocate(room, 2 * sizeof *tallies, error);
    if (!tallies) {
        return false;
    }
    const Steadying steadying = {solid, reference, blocks, tallies, tallies + room};
    for_each_cell(&steadying, tally_cells);
    gather_tallies(blocks, steadying.differences);
    gather_tallies(blocks, steadying.counts);
    for_each_cell(&steadying, steady_cells);
    free(tallies);
    return true;
}
