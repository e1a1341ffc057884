#include "shape/constraints.h"

#include "shape/sampling.h"

/* The share of a residual that is corrected at once. Many rays ask about each cell, and they are noisy. */
static const float RELAXATION = 0.5F;

/* A change is spread over three cells each way: by this share evenly, which keeps the surface smooth, and by
 * the rest toward the point, which keeps wires thin. */
static const float EVEN_SPREAD = 0.3F;

/* Three cells along one axis, for a constraint in each lane. */
typedef struct Stencils {
    Ints first;
    Floats reads[3], writes[3]; /* the weights of trilinear sampling, and of a change */
    Floats gain;                /* how much of a change is read back */
    Ints inside_border;
} Stencils;

static inline Stencils stencils_at(Floats places, int size) {
    Stencils stencils = {.first = v_truncate(places + 0.5F) - 1};
    Floats t = places - v_float(stencils.first) - 1;
    const Floats tent[3] = {v_max(-t, v_all(0)), 1 - v_abs(t), v_max(t, v_all(0))};
    const Floats spline[3] = {(0.5F - t) * (0.5F - t) / 2, 0.75F - t * t, (0.5F + t) * (0.5F + t) / 2};
    for (int i = 0; i < 3; i++) {
        stencils.reads[i] = tent[i];
        stencils.writes[i] = v_lerp(spline[i], v_all(1 / 3.0F), v_all(EVEN_SPREAD));
        stencils.gain += stencils.reads[i] * stencils.writes[i];
    }
    stencils.inside_border =
        (stencils.first >= EL_SOLID_BORDER) & (stencils.first + 3 <= size - EL_SOLID_BORDER);
    return stencils;
}

/* Three cells of a column, and one more that has no weight. */
typedef float Four __attribute__((vector_size(4 * sizeof(float))));

typedef int32_t FourInts __attribute__((vector_size(sizeof(Four))));
typedef uint8_t FourWords __attribute__((vector_size(sizeof(Four))));

static inline Four load_four(const uint8_t *cells) {
    int32_t word = 0;
    memcpy(&word, cells, sizeof word);
    return __builtin_convertvector(((FourInts){0} + word) >> (FourInts){0, 8, 16, 24} & 255, Four);
}

/* Holds the cells between empty and `fullest`. */
static inline void store_four(uint8_t *cells, Four values, FourInts fullest) {
    FourInts whole = __builtin_convertvector(values + 0.5F, FourInts);
    whole = (whole & (whole > 0)) + ((fullest - whole) & (whole > fullest));
    uint8_t bytes __attribute__((vector_size(4))) =
        __builtin_shufflevector((FourWords)whole, (FourWords)whole, 0, 4, 8, 12);
    memcpy(cells, &bytes, sizeof bytes);
}

static inline Four four_of(const Floats weights[3], int lane) {
    return (Four){weights[0][lane], weights[1][lane], weights[2][lane], 0};
}

static inline void enforce(const ElSolid *solid, const ElConstraint *constraint, const Stencils axes[3],
                           int lane) {
    int x = axes[0].first[lane];
    int y = axes[1].first[lane];
    int z = axes[2].first[lane];
    Four cells[9];
    Four sum = {0};
#pragma GCC unroll 9
    for (int column = 0; column < 9; column++) {
        cells[column] = load_four(el_column(solid, x + column / 3, y + column % 3) + z);
        sum += cells[column] * (axes[0].reads[column / 3][lane] * axes[1].reads[column % 3][lane]);
    }
    sum *= four_of(axes[2].reads, lane);
    float distance = el_cell_distance(sum[0] + sum[1] + sum[2]);
    float residual = el_clampf(distance, constraint->least, constraint->most) - distance;
    if (residual == 0) {
        return;
    }
    float gain = axes[0].gain[lane] * axes[1].gain[lane] * axes[2].gain[lane];
    Four steps = four_of(axes[2].writes, lane) * (residual * RELAXATION * EL_STEPS_PER_CELL / gain);
    Ints above_ground = v_truncate(distances_to_cells(-el_cell_centre(solid, 0, 0, z).z - LANE_NUMBERS));
    FourInts fullest = __builtin_shufflevector(above_ground, above_ground, 0, 1, 2, 3);
#pragma GCC unroll 9
    for (int column = 0; column < 9; column++) {
        float share = axes[0].writes[column / 3][lane] * axes[1].writes[column % 3][lane];
        store_four(el_column(solid, x + column / 3, y + column % 3) + z, cells[column] - steps * share,
                   fullest);
        el_solid_reach(solid, x + column / 3, y + column % 3, z, 3);
    }
}

void EL_KERNEL(el_enforce)(const ElSolid *solid, const ElConstraint *constraints, int count) {
    const ElSolid own = *solid; /* which no store to a cell can change */
    for (int first = 0; first < count; first += EL_LANES) {
        const ElVector *point = &constraints[first].point;
        Ints at = v_up_to(count - first) * (int)(sizeof *constraints / sizeof(float));
        Vectors cells = points_to_cells(
            &own, (Vectors){v_gather(&point->x, at), v_gather(&point->y, at), v_gather(&point->z, at)});
        const Stencils axes[3] = {stencils_at(cells.x, own.size_x), stencils_at(cells.y, own.size_y),
                                  stencils_at(cells.z, own.size_z - EL_COLUMN_SLACK)};
        Ints inside =
            v_first(count - first) & axes[0].inside_border & axes[1].inside_border & axes[2].inside_border;
        for (unsigned lanes = v_lane_bits(inside); lanes; lanes &= lanes - 1) {
            enforce(&own, &constraints[first + __builtin_ctz(lanes)], axes, __builtin_ctz(lanes));
        }
    }
}
