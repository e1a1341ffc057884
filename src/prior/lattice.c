#include "prior/lattice.h"

/* Empty places round the sites, so that every neighbour and parent that is looked for is in the box. */
enum {
    BORDER = 1
};

static ptrdiff_t stride_of(const ElLattice *lattice, int axis) {
    return axis == 2 ? 1 : (ptrdiff_t)lattice->size.at[2] * (axis == 1 ? 1 : lattice->size.at[1]);
}

/* The place must be in the box. */
static int32_t *number_at(const ElLattice *lattice, ElCell place) {
    ElCell within = el_cell_add(place, lattice->low, -1);
    return lattice->numbers + within.at[0] * stride_of(lattice, 0) + within.at[1] * stride_of(lattice, 1) +
           within.at[2];
}

static int32_t find(const ElLattice *lattice, ElCell place) {
    return el_cell_fits(el_cell_add(place, lattice->low, -1), lattice->size) ? *number_at(lattice, place) : 0;
}

static bool make_box(ElLattice *lattice, ElCell low, ElCell high, ElPool *pool, ElError *error) {
    for (int axis = 0; axis < 3; axis++) {
        lattice->low.at[axis] = low.at[axis] - BORDER;
        lattice->size.at[axis] = high.at[axis] - low.at[axis] + 1 + 2 * BORDER;
    }
    lattice->numbers = el_pool_allocate(pool, el_cell_total(lattice->size), sizeof(int32_t), error);
    return lattice->numbers != NULL;
}

static bool link_neighbours(ElLattice *lattice, ElPool *pool, ElError *error) {
    lattice->neighbours = el_pool_allocate(pool, lattice->count, sizeof(ElTaps), error);
    ptrdiff_t along_x = stride_of(lattice, 0);
    ptrdiff_t along_y = stride_of(lattice, 1);
    for (int i = 0; lattice->neighbours && i < lattice->count; i++) {
        ElCell site = lattice->sites[i];
        const int32_t *here = number_at(lattice, site);
        site.at[0] = -1 - site.at[0];
        lattice->neighbours[i] = (ElTaps){{*here, here[-along_x], here[along_x], here[-along_y],
                                           here[along_y], here[-1], here[1], find(lattice, site)}};
    }
    return lattice->neighbours != NULL;
}

bool el_lattice_make(ElLattice *lattice, const ElCell *sites, int count, float spacing, ElPool *pool,
                     ElError *error) {
    *lattice = (ElLattice){.spacing = spacing, .count = count, .sites = sites};
    ElCell low = count > 0 ? sites[0] : (ElCell){{0}};
    ElCell high = low;
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low.at[axis] = el_min(low.at[axis], sites[i].at[axis]);
            high.at[axis] = el_max(high.at[axis], sites[i].at[axis]);
        }
    }
    if (!make_box(lattice, low, high, pool, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        *number_at(lattice, sites[i]) = i + 1;
    }
    return link_neighbours(lattice, pool, error);
}

static ElCell halved(ElCell site) {
    return (ElCell){{site.at[0] >> 1, site.at[1] >> 1, site.at[2] >> 1}};
}

bool el_lattice_coarsen(ElLattice *fine, ElLattice *coarse, ElPool *pool, ElError *error) {
    ElCell *sites = el_pool_allocate(pool, fine->count, sizeof *sites, error);
    *coarse = (ElLattice){.spacing = 2 * fine->spacing, .sites = sites};
    if (!sites ||
        !make_box(coarse, halved(fine->low), halved(el_cell_add(fine->low, fine->size, 1)), pool, error)) {
        return false;
    }
    for (int i = 0; i < fine->count; i++) {
        int32_t *number = number_at(coarse, halved(fine->sites[i]));
        if (*number == 0) {
            sites[coarse->count] = halved(fine->sites[i]);
            *number = ++coarse->count;
        }
    }
    coarse->children = el_pool_allocate(pool, coarse->count, sizeof(ElTaps), error);
    for (int i = 0; coarse->children && i < fine->count; i++) {
        const int *at = fine->sites[i].at;
        int octant = (at[0] & 1) << 2 | (at[1] & 1) << 1 | (at[2] & 1);
        coarse->children[*number_at(coarse, halved(fine->sites[i])) - 1].sites[octant] = i + 1;
    }
    return coarse->children && link_neighbours(coarse, pool, error) &&
           el_lattice_adopt(fine, coarse, pool, error);
}

void el_lattice_surround(const ElLattice *coarse, ElVector point, ElTaps *parents, ElShares *shares) {
    const float place[3] = {point.x - 0.5F, point.y - 0.5F, point.z - 0.5F};
    ElCell first;
    float weights[3][2];
    for (int axis = 0; axis < 3; axis++) {
        int within = (int)(place[axis] - (float)coarse->low.at[axis]);
        first.at[axis] = coarse->low.at[axis] + el_clamp(within, 0, coarse->size.at[axis] - 2);
        weights[axis][1] = el_clampf(place[axis] - (float)first.at[axis], 0, 1);
        weights[axis][0] = 1 - weights[axis][1];
    }
    const int32_t *numbers = number_at(coarse, first);
    ptrdiff_t along_x = stride_of(coarse, 0);
    ptrdiff_t along_y = stride_of(coarse, 1);
    float found[EL_TAPS];
#pragma GCC unroll 8
    for (int tap = 0; tap < EL_TAPS; tap++) {
        int32_t number = numbers[(tap >> 2) * along_x + (tap >> 1 & 1) * along_y + (tap & 1)];
        parents->sites[tap] = number;
        found[tap] =
            weights[0][tap >> 2] * weights[1][tap >> 1 & 1] * weights[2][tap & 1] * (float)(number != 0);
    }
    float scale = 1 / (((found[0] + found[4]) + (found[2] + found[6])) +
                       ((found[1] + found[5]) + (found[3] + found[7])) + 1e-6F);
    for (int tap = 0; tap < EL_TAPS; tap++) {
        shares->shares[tap] = found[tap] * scale;
    }
}

bool el_lattice_adopt(ElLattice *fine, const ElLattice *coarse, ElPool *pool, ElError *error) {
    fine->parents = el_pool_allocate(pool, fine->count, sizeof(ElTaps), error);
    fine->shares = el_pool_allocate(pool, fine->count, sizeof(ElShares), error);
    for (int i = 0; !pool->failed && i < fine->count; i++) {
        el_lattice_surround(coarse, el_site_point(fine->sites[i], fine->spacing / coarse->spacing),
                            &fine->parents[i], &fine->shares[i]);
    }
    return !pool->failed;
}
