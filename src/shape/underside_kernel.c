#include "shape/underside.h"

#include "shape/sampling.h"

/* The share of held rays on the film. A half would stretch it flat; less lets it sag, as real bellies do. */
static const float FILM_SHARE = 0.31F;

/* Added to the shares' change over two nodes, so that a level stretch of them has a finite distance. */
static const float LEAST_SLOPE = 0.07F;

/* Texels behind a seen surface that stay, whatever the film says: a wing has some thickness. */
static const float SKIN = 1.7F;

/* How surely seen the surface is where its skin ends, and the texels over which sureness goes from 0 to 1. */
static const float SKIN_SEEN = 0.35F;
static const float SKIN_FADE = 3.0F;

static inline void sweep_block(const uint8_t *restrict inside, const uint8_t *restrict hold,
                               const uint8_t *restrict ahead, uint8_t *restrict ends, uint16_t *restrict sums,
                               uint16_t weight) {
    for (int i = 0; i < EL_SWEEP_WIDTH; i++) {
        ends[i] = (uint8_t)((inside[i] & ahead[i]) | (~inside[i] & hold[i]));
        sums[i] = (uint16_t)(sums[i] + ends[i] * weight);
    }
}

void EL_KERNEL(el_sweep_rays)(const ElFilm *film, ptrdiff_t offset, uint16_t weight, uint8_t *ends,
                              uint16_t *sums) {
    ptrdiff_t margin = (ptrdiff_t)el_node_index(film, 1, 1, EL_STEEPEST_RAY);
    ptrdiff_t blocks = ((ptrdiff_t)el_node_index(film, film->size_x, 0, 0) - 2 * margin) / EL_SWEEP_WIDTH;
    if (blocks <= 0) {
        return;
    }
    ptrdiff_t end = margin + blocks * EL_SWEEP_WIDTH;
    memcpy(ends, film->hold, (size_t)margin);
    memcpy(ends + end, film->hold + end, (size_t)margin);
    for (ptrdiff_t block = 0; block < blocks; block++) {
        ptrdiff_t at = margin + EL_SWEEP_WIDTH * (offset < 0 ? block : blocks - 1 - block);
        sweep_block(film->inside + at, film->hold + at, ends + at + offset, ends + at, sums + at, weight);
    }
}

void EL_KERNEL(el_measure_film)(const ElFilm *film, const float *shares, int x) {
    ptrdiff_t along_y = (ptrdiff_t)el_node_index(film, 0, 1, 0);
    ptrdiff_t along_x = (ptrdiff_t)el_node_index(film, 1, 0, 0);
    float two_nodes = 2 * (float)film->step;
    float *restrict distances = film->distances;
    for (ptrdiff_t at = x * along_x; at < (x + 1) * along_x; at++) {
        ElVector slope = {shares[at + along_x] - shares[at - along_x],
                          shares[at + along_y] - shares[at - along_y], shares[at + 1] - shares[at - 1]};
        distances[at] =
            el_clampf((FILM_SHARE - shares[at]) / (el_length(slope) + LEAST_SLOPE), -1.5F, 1.5F) * two_nodes;
    }
}

/* Mixes the film's four columns round a column of cells. */
static inline void mix_columns(const ElFilm *film, int x, int y, ElSpan span, float *distances, float *seen) {
    float right = (float)(x % film->step) / (float)film->step;
    float back = (float)(y % film->step) / (float)film->step;
    const float weights[] = {(1 - right) * (1 - back), (1 - right) * back, right * (1 - back), right * back};
    for (int z = span.first / film->step; z < span.end / film->step + 2; z += EL_LANES) {
        Floats distance_sum = v_all(0);
        Floats seen_sum = v_all(0);
        for (int corner = 0; corner < 4; corner++) {
            size_t at = el_node_index(film, x / film->step + corner / 2, y / film->step + corner % 2, z);
            distance_sum += v_load(film->distances + at) * weights[corner];
            seen_sum += v_load_bytes(film->seen + at) * weights[corner];
        }
        v_store(distances + z, distance_sum);
        v_store(seen + z, seen_sum * (1 / 255.0F));
    }
}

/* A column's values between its nodes, at eight places that lie within eight nodes of the first. */
static inline Floats between_nodes(const float *column, Floats places) {
    Ints at = v_truncate(places);
    const float *first = column + at[0];
    return v_lerp(v_pick(v_load(first), at - at[0]), v_pick(v_load(first + 1), at - at[0]),
                  places - v_float(at));
}

void EL_KERNEL(el_cut_slice)(ElSolid *solid, const ElFilm *film, int x, int twin_x, float *scratch) {
    float *film_distances = scratch;
    float *seen = scratch + film->size_z + EL_MAP_SLACK;
    for (int y = 0; y < solid->size_y; y++) {
        ElSpan span = solid->spans[el_column_index(solid, x, y)];
        if (span.first < span.end) {
            mix_columns(film, x, y, span, film_distances, seen);
        }
        for (int z = span.first; z < span.end; z += EL_LANES) {
            uint8_t *cells = el_column(solid, x, y) + z;
            Floats places = (LANE_NUMBERS + (float)z) * (1 / (float)film->step);
            Floats distances = cells_to_distances(v_load_bytes(cells));
            Floats skin = v_max((SKIN_SEEN - between_nodes(seen, places)) * SKIN_FADE, -distances - SKIN);
            Floats kept = v_min(between_nodes(film_distances, places), skin);
            if (twin_x >= 0) {
                kept = v_min(kept, cells_to_distances(v_load_bytes(el_column(solid, twin_x, y) + z)));
            }
            v_store_bytes(cells, distances_to_cells(v_max(distances, kept)));
        }
    }
}
