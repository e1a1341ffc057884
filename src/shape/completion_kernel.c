/* Reading the coarse solid at the places of the cells. */
#include "shape/completion.h"

#include "shape/sampling.h"

/* Nodes outside and inside the coarse surface that the band reaches, where they are two texels apart; wider
 * nodes err by less than their spacing, so the band grows only with its root. It reaches farther out, where a
 * part too thin for the nodes may be. */
static const float BAND_OUTSIDE = 1.0F;
static const float BAND_INSIDE = 0.5F;

enum {
    MOST_NODES = 2 * EL_MAX_FRAME_SIDE /* in a column: the hull is no higher, at their least spacing */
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
    profile->sites = first < end ? (ElSpan){(int16_t)((first + coarse->low.at[2]) * spacing), (int16_t)((end + coarse->low.at[2]) * spacing)} : (ElSpan){0};
    Floats across = v_all(node.x - (float)x);
    Floats along = v_all(node.y - (float)y);
    for (int z = first - 1; z <= end; z += EL_LANES) {
        Floats left = v_lerp(v_load_bytes(el_column(coarse, x, y) + z), v_load_bytes(el_column(coarse, x, y + 1) + z), along);
        Floats right = v_lerp(v_load_bytes(el_column(coarse, x + 1, y) + z), v_load_bytes(el_column(coarse, x + 1, y + 1) + z), along);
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

void EL_KERNEL(el_refine_slice)(const ElSolid *coarse, int x, ElBand *band, const ElSolid *solid) {
    int spacing = (int)coarse->spacing;
    float narrowing = sqrtf(2 / coarse->spacing);
    Profile profile;
    for (int y = coarse->low.at[1] * spacing; y < (coarse->low.at[1] + coarse->size_y) * spacing; y++) {
        take_profile(coarse, x, y, &profile);
        ElSpan span = profile.sites;
        size_t most = (size_t)(span.end - span.first) + EL_LANES;
        if (span.first == span.end || !el_buffer_reserve(&band->sites, most * sizeof(ElCell)) ||
            !el_buffer_reserve(&band->guesses, most * sizeof(float))) {
            continue;
        }
        ElCell cell = el_cell_add((ElCell){{x, y, span.first}}, solid ? solid->low : (ElCell){{0}}, -1);
        for (int z = span.first; z < span.end; z += EL_LANES) {
            Floats distances = profile_at(&profile, coarse->spacing, z);
            Ints inside = v_first(span.end - z);
            add_to_band(band, (ElCell){{x, y, z}}, distances,
                        inside & (distances < BAND_OUTSIDE * narrowing) & (distances > -BAND_INSIDE * narrowing));
            if (solid) {
                distances = v_max(distances * coarse->spacing, -(LANE_NUMBERS + ((float)z + 0.5F)));
                v_store_bytes(el_column(solid, cell.at[0], cell.at[1]) + cell.at[2] + (z - span.first),
                              v_select(inside, distances_to_cells(distances), v_all(0)));
            }
        }
        if (solid) {
            el_solid_reach(solid, cell.at[0], cell.at[1], cell.at[2], span.end - span.first);
        }
    }
}

float EL_KERNEL(el_solid_distance)(const ElSolid *solid, ElVector point) {
    return solid_distances(solid, points_to_cells(solid, v_spread(point)))[0] * solid->spacing;
}
