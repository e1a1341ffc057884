#include "voxels.h"

#include "testing.h"

ElVoxels *empty_voxels(int x, int y, int z) {
    ElError error = {0};
    ElVoxels *voxels = el_voxels_create((ElCell){{x, y, z}}, &error);
    assert_non_null(voxels);
    return voxels;
}

ElVoxels *noisy_voxels(int x, int y, int z, uint32_t colours) {
    uint64_t seed = 3;
    ElVoxels *voxels = empty_voxels(x, y, z);
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        uint32_t colour = random_below(&seed, 2 * colours);
        voxels->cells[i] =
            colour < colours ? (ElPixel){(uint8_t)colour, (uint8_t)(colour / 256 * 9), 7, 255} : (ElPixel){0};
    }
    return voxels;
}
