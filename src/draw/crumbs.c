#include "draw/crumbs.h"

/* Coverage below which a texel is too faint to join two pieces. With hard edges it is a half. */
static const float FAINT = 0.22F;

/* A crumb covers less than this many source texels, and less than this share of the frame. Any piece that the
 * solid was left with covers more. */
static const float LARGEST_CRUMB = 8.0F;
static const float CRUMB_SHARE = 0.01F;

/* The canvas, with an empty border. */
typedef struct Pieces {
    int height;
    float faint;
    float *coverage; /* negative once its piece has been found */
    int *found;      /* the texels of the piece in hand */
} Pieces;

static int texel_of(const Pieces *pieces, const ElHit *hit) {
    return (hit->x + 1) * pieces->height + hit->y + 1;
}

/* Lists the piece that holds `start`, and zeroes its coverage if there is less than `least` of it. */
static void judge_piece(const Pieces *pieces, int start, float least) {
    float *coverage = pieces->coverage;
    int count = 0;
    float area = 0;
    pieces->found[count++] = start;
    coverage[start] = -coverage[start];
    for (int next = 0; next < count; next++) {
        int at = pieces->found[next];
        area -= coverage[at];
        for (int column = at - pieces->height; column <= at + pieces->height; column += pieces->height) {
            for (int other = column - 1; other <= column + 1; other++) {
                if (coverage[other] >= pieces->faint) {
                    coverage[other] = -coverage[other];
                    pieces->found[count++] = other;
                }
            }
        }
    }
    for (int i = 0; area < least && i < count; i++) {
        coverage[pieces->found[i]] = 0;
    }
}

/* A faint texel stays only as the soft edge of a piece that stays. */
static bool is_kept(const Pieces *pieces, int at) {
    const float *here = pieces->coverage + at;
    return *here < 0 || (*here > 0 && el_minf(el_minf(here[-1], here[1]),
                                              el_minf(here[-pieces->height], here[pieces->height])) < 0);
}

bool el_remove_crumbs(ElCanvas *canvas, bool hard_edged, ElError *error) {
    ElPool pool = {0};
    Pieces pieces = {.height = canvas->height + 2, .faint = hard_edged ? 0.5F : FAINT};
    pieces.coverage =
        el_pool_allocate(&pool, (size_t)(canvas->width + 2) * (size_t)pieces.height, sizeof(float), error);
    pieces.found = el_pool_allocate(&pool, (size_t)canvas->hit_count, sizeof(int), error);
    int count = pieces.coverage && pieces.found ? canvas->hit_count : 0;
    float total = 0;
    for (int i = 0; i < count; i++) {
        pieces.coverage[texel_of(&pieces, &canvas->hits[i])] += canvas->hits[i].coverage;
        total += canvas->hits[i].coverage;
    }
    float least = el_minf(LARGEST_CRUMB * canvas->camera.zoom * canvas->camera.zoom, CRUMB_SHARE * total);
    for (int i = 0; i < count; i++) {
        if (pieces.coverage[texel_of(&pieces, &canvas->hits[i])] >= pieces.faint) {
            judge_piece(&pieces, texel_of(&pieces, &canvas->hits[i]), least);
        }
    }
    for (int i = 0; i < count; i++) {
        canvas->hits[i].coverage *= (float)is_kept(&pieces, texel_of(&pieces, &canvas->hits[i]));
    }
    bool ok = !pool.failed;
    el_pool_free(&pool);
    return ok;
}
