/* Reading the coarse solid at the places of the cells. */
#include "shape/completion.h"

#include "shape/sampling.h"

/* Nodes outside and inside the coarse surface that the band reaches, where they are two texels apart; wider
 * nodes err by less than their spacing, so the band grows only with its root. It reaches farther out, where a
 * part too thin for the nodes may be. */
static const float BAND_OUTSIDE = 1.0F;
static const float BAND_INSIDE = 0.5F;

/* The sites of a column of cells that have any node of the coarse solid about them. */
static ElSpan sites_near(const ElSolid *coarse, int site_x, int site_y) {
    ElVector node = el_to_cells(coarse, el_site_point((ElCell){{site_x, site_y, 0}}, 1));
    int x = el_clamp((int)node.x, 0, coarse->size_x - 2);
    int y = el_clamp((int)node.y, 0, coarse->size_y - 2);
    int first = INT16_MAX;
    int end = 0;
    for (int corner = 0; corner < 4; corner++) {
        ElSpan span = coarse->spans[el_column_index(coarse, x + corner / 2, y + corner % 2)];
        first = span.first < span.end ? el_min(first, span.first) : first;
        end = el_max(end, span.end);
    }
    int spacing = (int)coarse->spacing;
    return first < end ? (ElSpan){(int16_t)((first + coarse->low.at[2]) * spacing),
                                  (int16_t)((end + coarse->low.at[2]) * spacing)}
                       : (ElSpan){0};
}

/* In nodes, for a vector of cells upward from a site. */
static inline Floats coarse_distances(const ElSolid *coarse, ElCell site) {
    ElVector point = el_site_point(site, 1);
    Vectors points = {v_all(point.x), v_all(point.y), LANE_NUMBERS + point.z};
    return solid_distances(coarse, points_to_cells(coarse, points));
}

void EL_KERNEL(el_find_band)(const ElSolid *coarse, int site_x, ElBand *band) {
    int spacing = (int)coarse->spacing;
    float narrowing = sqrtf(2 / coarse->spacing);
    for (int y = coarse->low.at[1] * spacing; y < (coarse->low.at[1] + coarse->size_y) * spacing; y++) {
        ElSpan span = sites_near(coarse, site_x, y);
        size_t most = (size_t)(span.end - span.first);
        if (!el_buffer_reserve(&band->sites, most * sizeof(ElCell)) ||
            !el_buffer_reserve(&band->guesses, most * sizeof(float))) {
            return;
        }
        for (int z = span.first; z < span.end; z += EL_LANES) {
            Floats distances = coarse_distances(coarse, (ElCell){{site_x, y, z}});
            Ints in_band = (distances < BAND_OUTSIDE * narrowing) & (distances > -BAND_INSIDE * narrowing) &
                           v_first(span.end - z);
            for (unsigned lanes = v_lane_bits(in_band); lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                *(ElCell *)(band->sites.data + band->sites.size) = (ElCell){{site_x, y, z + lane}};
                *(float *)(band->guesses.data + band->guesses.size) = distances[lane];
                band->sites.size += sizeof(ElCell);
                band->guesses.size += sizeof(float);
            }
        }
    }
}

void EL_KERNEL(el_upsample_slice)(const ElSolid *coarse, const ElSolid *solid, int x) {
    const int *low = solid->low.at;
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan sites = sites_near(coarse, low[0] + x, low[1] + y);
        for (int z = sites.first; z < sites.end; z += EL_LANES) {
            Floats distances =
                coarse_distances(coarse, (ElCell){{low[0] + x, low[1] + y, z}}) * coarse->spacing;
            distances = v_max(distances, -(LANE_NUMBERS + ((float)z + 0.5F)));
            distances = v_select(v_first(sites.end - z), distances, v_all(EL_SOLID_REACH));
            v_store_bytes(el_column(solid, x, y) + z - low[2], distances_to_cells(distances));
        }
        if (sites.first < sites.end) {
            solid->spans[el_column_index(solid, x, y)] =
                (ElSpan){(int16_t)(sites.first - low[2]), (int16_t)(sites.end - low[2])};
        }
    }
}

float EL_KERNEL(el_solid_distance)(const ElSolid *solid, ElVector point) {
    return solid_distances(solid, points_to_cells(solid, v_spread(point)))[0] * solid->spacing;
}
