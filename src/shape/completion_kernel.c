/* Reading the coarse solid at the places of the cells. */
#include "shape/completion.h"

#include "shape/sampling.h"

/* Nodes outside and inside the coarse surface that the band reaches, where they are two texels apart; wider
 * nodes err by less than their spacing, so the band grows only with its root. It reaches farther out, where a
 * part too thin for the nodes may be. */
static const float BAND_OUTSIDE = 1.0F;
static const float BAND_INSIDE = 0.5F;

enum {
    MOST_NODES = EL_HIGHEST_HULL / 2 + 2 * EL_SOLID_BORDER + 2 /* in a column, at their least spacing */
};

/* The coarse distances along one column of cells, at the heights of the nodes. */
typedef struct Profile {
    ElSpan sites;   /* of the cells that have any node about them */
    int first_node; /* the site of the first distance, which is just below those */
    float distances[MOST_NODES + 2 * EL_LANES];
} Profile;

static inline void take_profile(const ElSolid *coarse, int site_x, int site_y, Profile *profile) {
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
    profile->first_node = first - 1 + coarse->low.at[2];
    profile->sites = first < end ? (ElSpan){(int16_t)((first + coarse->low.at[2]) * spacing),
                                            (int16_t)((end + coarse->low.at[2]) * spacing)}
                                 : (ElSpan){0};
    Floats across = v_all(node.x - (float)x);
    Floats along = v_all(node.y - (float)y);
    for (int z = first - 1; z <= end; z += EL_LANES) {
        Floats left = v_lerp(v_load_bytes(el_column(coarse, x, y) + z),
                             v_load_bytes(el_column(coarse, x, y + 1) + z), along);
        Floats right = v_lerp(v_load_bytes(el_column(coarse, x + 1, y) + z),
                              v_load_bytes(el_column(coarse, x + 1, y + 1) + z), along);
        v_store(profile->distances + (z - first + 1), cells_to_distances(v_lerp(left, right, across)));
    }
}

/* In nodes, for a vector of cells upward from a site. Those above the last repeat it. */
static inline Floats profile_at(const Profile *profile, float spacing, int z) {
    Floats sites = v_float(v_up_to(profile->sites.end - z) + z);
    Floats nodes = (sites + 0.5F) * (1 / spacing) - (0.5F + (float)profile->first_node);
    Ints below = v_truncate(nodes);
    /* Nodes are at least two cells apart, so a vector holds all that are needed. */
    Floats near = v_load(profile->distances + below[0]);
    Ints lanes = below - below[0];
    return v_lerp(v_pick(near, lanes), v_pick(near, lanes + 1), nodes - v_float(below));
}

static inline void add_to_band(ElBand *band, ElCell site, Floats distances, Ints in_band) {
    ElCell *sites = (ElCell *)(band->sites.data + band->sites.size);
    unsigned lanes = v_lane_bits(in_band);
    v_store((float *)(band->guesses.data + band->guesses.size), v_compress(distances, lanes));
    band->sites.size += (size_t)__builtin_popcount(lanes) * sizeof(ElCell);
    band->guesses.size += (size_t)__builtin_popcount(lanes) * sizeof(float);
    for (; lanes; lanes &= lanes - 1) {
        *sites++ = (ElCell){{site.at[0], site.at[1], site.at[2] + __builtin_ctz(lanes)}};
    }
}

static inline void refine_column(const ElSolid *coarse, int x, int y, ElBand *band, const ElSolid *solid) {
    Profile profile;
    take_profile(coarse, x, y, &profile);
    int first = profile.sites.first;
    int count = profile.sites.end - first;
    if (count == 0 || !el_buffer_reserve(&band->sites, (size_t)count * sizeof(ElCell)) ||
        !el_buffer_reserve(&band->guesses, (size_t)(count + EL_LANES) * sizeof(float))) {
        return;
    }
    uint8_t *cells = NULL;
    if (solid) {
        ElCell cell = el_cell_add((ElCell){{x, y, first}}, solid->low, -1);
        el_solid_reach(solid, cell.at[0], cell.at[1], cell.at[2], count);
        cells = el_column(solid, cell.at[0], cell.at[1]) + cell.at[2];
    }
    float narrowing = sqrtf(2 / coarse->spacing);
    for (int done = 0; done < count; done += EL_LANES) {
        Floats distances = profile_at(&profile, coarse->spacing, first + done);
        Ints inside = v_first(count - done);
        add_to_band(band, (ElCell){{x, y, first + done}}, distances,
                    inside & (distances < BAND_OUTSIDE * narrowing) & (distances > -BAND_INSIDE * narrowing));
        if (cells) {
            distances = v_max(distances * coarse->spacing, -(LANE_NUMBERS + ((float)(first + done) + 0.5F)));
            v_store_bytes(cells + done, v_select(inside, distances_to_cells(distances), v_all(0)));
        }
    }
}

void EL_KERNEL(el_refine_tile)(const ElSolid *coarse, ElTile tile, ElBand *band, const ElSolid *solid) {
    for (int x = tile.first[0] - EL_BAND_HALO; x < tile.end[0] + EL_BAND_HALO; x++) {
        for (int y = tile.first[1] - EL_BAND_HALO; y < tile.end[1] + EL_BAND_HALO; y++) {
            refine_column(coarse, x, y, band, el_tile_holds(tile, x, y) ? solid : NULL);
        }
    }
}

float EL_KERNEL(el_solid_distance)(const ElSolid *solid, ElVector point) {
    return solid_distances(solid, points_to_cells(solid, v_spread(point)))[0] * solid->spacing;
}
