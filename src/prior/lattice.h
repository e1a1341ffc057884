/* Sparse grids, and the tables that link their sites for convolution. */
#ifndef EL_PRIOR_LATTICE_H
#define EL_PRIOR_LATTICE_H

#include "core/cell.h"
#include "core/dispatch.h"
#include "core/memory.h"
#include "core/vector.h"

enum {
    EL_TAPS = 8
};

/* The sites that one site reads. They are numbered from 1; 0 stands for one that is absent. */
typedef struct ElTaps {
    int32_t sites[EL_TAPS];
} ElTaps;

typedef struct ElShares {
    float shares[EL_TAPS];
} ElShares;

/* Site (i, j, k) lies at ((i, j, k) + 0.5) * spacing, so every lattice is its own mirror image across x = 0.
 */
typedef struct ElLattice {
    float spacing;
    int count;
    const ElCell *sites;
    ElCell low, size; /* the box that holds them */
    int32_t *numbers; /* for each place in the box */
    /* By site, less 1: */
    ElTaps *neighbours; /* itself, the six beside it, and its mirror image */
    ElTaps *children;   /* in the next finer lattice, if this one was made from that */
    ElTaps *parents;    /* in the next coarser one, */
    ElShares *shares;   /* with their trilinear weights */
} ElLattice;

static inline ElVector el_site_point(ElCell site, float spacing) {
    return el_scale((ElVector){(float)site.at[0] + 0.5F, (float)site.at[1] + 0.5F, (float)site.at[2] + 0.5F},
                    spacing);
}

/* Makes a lattice that borrows `sites`, and links its neighbours. All else lives in the pool. */
bool el_lattice_make(ElLattice *lattice, const ElCell *sites, int count, float spacing, ElPool *pool,
                     ElError *error);

/* Makes the lattice of twice the spacing that holds `fine`, and links the two both ways. */
bool el_lattice_coarsen(ElLattice *fine, ElLattice *coarse, ElPool *pool, ElError *error);

/* Finds the eight sites round each point, given in units of the spacing, and their trilinear weights. Those
 * that are absent leave their shares to the others. */
EL_DECLARE_KERNEL(void, el_lattice_surround,
                  (const ElLattice *coarse, const ElVector *points, int count, ElTaps *parents,
                   ElShares *shares));

/* Links a lattice to its parents in any coarser one. */
bool el_lattice_adopt(ElLattice *fine, const ElLattice *coarse, ElPool *pool, ElError *error);

#endif
