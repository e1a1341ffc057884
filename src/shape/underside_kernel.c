#include "shape/underside.h"

#include "shape/sampling.h"

static const float AGREE = 0.6F;
static const float VISIBLE = 2.5F;
static const float FACE_LO = 0.08F;
static const float FACE_HI = 0.12F;
static const float SEEN_LO = 0.05F;
static const float SEEN_HI = 0.5F;
static const float TOPS = 0.4F;
static const float TOP_LO = 0.0F;
static const float TOP_HI = 0.8F;
static const float SKIN = 2.3F;
static const float SKIN_SEEN = 0.35F;
static const float SKIN_SLOPE = 3.0F;

static Floats sightings(const ElView *view, Vectors points, Vectors normals) {
    Ints at = view_indices(view, points);
    Floats distances = v_dot(points, view->axes.away);
    Floats trust = v_gather(view->trust, at);
    Floats facing = -v_dot(normals, view->axes.away);
    Floats measured = v_ramp(v_abs(v_gather(view->depth, at) - distances) * trust, AGREE, AGREE / 2) *
                      v_ramp(facing, 0, FACE_LO);
    Floats in_front = v_ramp(distances - v_gather(view->front, at), VISIBLE + 1, VISIBLE);
    return v_select(trust > 0, measured, in_front * v_ramp(facing, FACE_LO, FACE_HI));
}

void EL_KERNEL(el_rate_points)(const ElSolid *solid, const ElSurface *surface, const ElViews *views,
                               int first, int end, float *seen, float *hold) {
    for (int i = first; i < end; i += EL_LANES) {
        Vectors points = {v_load(surface->x + i), v_load(surface->y + i), v_load(surface->z + i)};
        Vectors normals = solid_normals(solid, points_to_cells(solid, points), 0.8F);
        Floats sum = v_all(0);
        for (int view = 0; view < views->count && v_any(sum < SEEN_HI); view++) {
            sum += sightings(&views->view[view], points, normals);
        }

        Floats s = v_ramp(sum, SEEN_LO, SEEN_HI);
        v_store(seen + i, s);

        v_store(hold + i, s * (1 - TOPS * v_ramp(normals.z, TOP_LO, TOP_HI)));
    }
}

enum {
    SWEEP_WIDTH = 32 /* nodes at a time: a step must be at least this long */
};

static inline void sweep_block(const uint8_t *restrict inside, const uint8_t *restrict seen,
                               const uint8_t *restrict ahead, uint8_t *restrict ends, uint16_t *restrict sums,
                               uint16_t weight) {
    for (int i = 0; i < SWEEP_WIDTH; i++) {
        ends[i] = (uint8_t)((inside[i] & ahead[i]) | (~inside[i] & seen[i]));
        sums[i] = (uint16_t)(sums[i] + ends[i] * weight);
    }
}

void EL_KERNEL(el_sweep_rays)(const ElCoarseGrid *grid, ptrdiff_t offset, uint16_t weight, uint8_t *ends,
                              uint16_t *sums) {
    ptrdiff_t count = (ptrdiff_t)el_node_index(grid, grid->size_x, 0, 0);
    ptrdiff_t margin = (ptrdiff_t)el_node_index(grid, 1, 1, 2);
    ptrdiff_t blocks = (count - 2 * margin) / SWEEP_WIDTH;
    memcpy(ends, grid->hold, (size_t)margin);
    memcpy(ends + margin + blocks * SWEEP_WIDTH, grid->hold + margin + blocks * SWEEP_WIDTH, (size_t)margin);
    for (ptrdiff_t block = 0; block < blocks; block++) {
        ptrdiff_t at = margin + SWEEP_WIDTH * (offset < 0 ? block : blocks - 1 - block);
        sweep_block(grid->inside + at, grid->hold + at, ends + at + offset, ends + at, sums + at, weight);
    }
}

void EL_KERNEL(el_cut_slice)(ElSolid *solid, const ElCoarseGrid *grid, int x, float *scratch) {
    float *cut = scratch;
    float *seen = scratch + grid->size_z;
    float per_cell = 1 / (float)grid->step;
    float right = (float)(x % grid->step) * per_cell;
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan span = solid->spans[el_column_index(solid, x, y)];
        if (span.first >= span.end) {
            continue;
        }
        float back = (float)(y % grid->step) * per_cell;
        size_t a = el_node_index(grid, x / grid->step, y / grid->step, 0);
        size_t b = a + (size_t)grid->size_z;
        size_t c = el_node_index(grid, x / grid->step + 1, y / grid->step, 0);
        size_t d = c + (size_t)grid->size_z;
        for (size_t z = (size_t)(span.first / grid->step); z < (size_t)(span.end / grid->step + 2); z++) {
            cut[z] = el_lerp(el_lerp(grid->cut[a + z], grid->cut[b + z], back),
                             el_lerp(grid->cut[c + z], grid->cut[d + z], back), right);
            seen[z] = el_lerp(el_lerp(grid->seen[a + z], grid->seen[b + z], back),
                              el_lerp(grid->seen[c + z], grid->seen[d + z], back), right) /
                      255;
        }
        for (int z = span.first; z < span.end; z += EL_LANES) {
            uint8_t *cells = el_column(solid, x, y) + z;
            Floats node = (LANE_NUMBERS + (float)z) * per_cell;
            Ints at = v_truncate(node);
            Floats down = node - v_float(at);
            Floats distances = cells_to_distances(v_load_bytes(cells));
            Floats skin = (SKIN_SEEN - v_lerp(v_gather(seen, at), v_gather(seen + 1, at), down)) * SKIN_SLOPE;
            skin = v_max(skin, -distances - SKIN);
            Floats film = v_lerp(v_gather(cut, at), v_gather(cut + 1, at), down);
            v_store_bytes(cells, distances_to_cells(v_max(distances, v_min(film, skin))));
        }
    }
}
