/* The bands that are seen from the front, and pushed through a depth: walls, ledges and cards. */
#include "bands/building.h"

static void extrude(const ElSite *site, int depth) {
    const ElSketch *sketch = site->sketch;
    int width = sketch->image->width;
    site->measures->height = el_stretch_length(el_band_rows(site->band));
    for (int z = 0; z < site->measures->height; z++) {
        int row = site->band->last - z;
        for (int x = 0; x < width; x++) {
            ElPixel face = el_sketch_pixel(sketch, x, row);
            ElPixel behind = el_sketch_behind(sketch, x, row);
            bool recessed = site->panes[row * width + x] && depth > 1;
            for (int y = recessed ? 1 : 0; y < depth; y++) {
                *el_site_voxel(site, depth, x, y, z) = y == 0 || y == depth - 1 ? face : behind;
            }
        }
    }
}

void el_raise_wall(const ElSite *site) {
    extrude(site, site->depth);
}

void el_raise_ledge(const ElSite *site) {
    extrude(site, site->depth + 2 * EL_LEDGE_PROUD);
}

void el_raise_thin(const ElSite *site) {
    extrude(site, site->band->thickness);
}
