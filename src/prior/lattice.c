#include "prior/lattice.h"

enum {
    BORDER = 1, /* empty places round the sites, so that every neighbour and parent that is looked for is in
                   the box */
    POINTS_AT_ONCE = 256,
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

bool el_lattice_adopt(ElLattice *fine, const ElLattice *coarse, ElPool *pool, ElError *error) {
    fine->parents = el_pool_allocate(pool, fine->count, sizeof(ElTaps), error);
    fine->shares = el_pool_allocate(pool, fine->count, sizeof(ElShares), error);
    for (int first = 0; !pool->failed && first < fine->count; first += POINTS_AT_ONCE) {
        ElVector points[POINTS_AT_ONCE];
        int count = el_min(fine->count - first, POINTS_AT_ONCE);
        for (int i = 0; i < count; i++) {
            points[i] = el_site_point(fine->sites[first + i], fine->spacing / coarse->spacing);
        }
        EL_DISPATCH(el_lattice_surround)(coarse, points, count, fine->parents + first, fine->shares + first);
    }
    return !pool->failed;
}
