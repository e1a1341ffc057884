/* Stacking bands into voxels, from the ground up. Each kind of band has a builder. */
#ifndef EL_BANDS_BUILDING_H
#define EL_BANDS_BUILDING_H

#include "bands/sketch.h"
#include "shape/voxels.h"

enum {
    EL_LEDGE_PROUD = 2,   /* voxels before and behind the wall */
    EL_MOST_OVERHANG = 4, /* voxels of roof before and behind the wall */
    EL_ROOF_THICKNESS = 4,
};

/* All that a builder needs to raise one band. */
typedef struct ElSite {
    const ElSketch *sketch;
    const bool *panes;          /* for each pixel */
    ElVoxels *voxels;           /* x is the picture's column */
    int depth;                  /* the table's */
    const ElBand *band, *below; /* `below` is NULL on the ground */
    int base;                   /* z of the band's lowest layer */
    ElBandMeasures *measures;   /* the builder sets its height, and what its kind has */
} ElSite;

static inline ElStretch el_band_rows(const ElBand *band) {
    return (ElStretch){band->first, band->last};
}

/* The voxel at column x and `z` above the band's base, `y` behind the front of a centred body `depth` deep.
 */
static inline ElPixel *el_site_voxel(const ElSite *site, int depth, int x, int y, int z) {
    int front = (site->voxels->size.at[1] - depth) / 2;
    return el_voxel(site->voxels, (ElCell){{x, front + y, site->base + z}});
}

void el_raise_wall(const ElSite *site);
void el_raise_ledge(const ElSite *site);
void el_raise_thin(const ElSite *site);
void el_raise_tray(const ElSite *site);
void el_raise_roof(const ElSite *site);
void el_raise_round(const ElSite *site);

/* As el_model_from_bands, but `measures` must not be NULL. Free the result with el_voxels_free. */
ElVoxels *el_raise_building(const ElArt *art, const ElBandTable *table, ElArtMeasures *measures,
                            ElError *error);

#endif
