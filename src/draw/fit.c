/* How well a finished model explains its frames: its own coverage, drawn through their cameras, against
 * theirs. */
#include "draw/fit.h"

#include "core/parallel.h"
#include "draw/canvas.h"
#include "shape/rays.h"

/* Texels inside a frame's outline from which one sample of the solid may stand for a ray. */
static const float WELL_WITHIN = 1.5F;

enum {
    MOST_VIEWS = 5, /* that are compared, spread evenly: their neighbours would show the same faults */
    FAINT = 64,     /* alpha below which the model shows nothing */
};

typedef struct Comparison {
    double shared, either;    /* coverage */
    double outline;           /* its length, times full coverage */
    int covered, lost, holes; /* texels */
} Comparison;

typedef struct Comparing {
    const ElModel *model;
    int stride;
    Comparison views[EL_MAX_DIRECTIONS];
} Comparing;

/* Whether the model shows anywhere from a texel to the edge of the map, in steps of `stride`. */
static bool shows_along(const uint8_t *drawn, int stride, int steps) {
    for (int step = 1; step <= steps; step++) {
        if (drawn[step * stride] >= FAINT) {
            return true;
        }
    }
    return false;
}

static bool shows_near(const uint8_t *drawn, int height) {
    return shows_along(drawn - height - 2, 1, 3) || shows_along(drawn - 2, 1, 3) ||
           shows_along(drawn + height - 2, 1, 3);
}

static Comparison compare(const ElView *view, const uint8_t *drawn) {
    Comparison sum = {0};
    int height = view->height;
    for (int x = EL_VIEW_MARGIN - 2; x < view->width - EL_VIEW_MARGIN + 2; x++) {
        for (int y = EL_VIEW_MARGIN - 2; y < height - EL_VIEW_MARGIN + 2; y++) {
            int at = x * height + y;
            if (el_outline_at(view, at) > WELL_WITHIN && !drawn[at]) {
                continue;
            }
            int got = el_is_unknown(view, at) ? 0 : drawn[at];
            sum.shared += el_min(view->coverage[at], got);
            sum.either += el_max(view->coverage[at], got);
            int down = view->coverage[at + 1] - view->coverage[at];
            int across = view->coverage[at + height] - view->coverage[at];
            sum.outline += sqrtf((float)(down * down + across * across));
            sum.covered += el_is_covered(view, at);
            if (el_is_covered(view, at) && got < FAINT && !shows_near(drawn + at, height)) {
                bool enclosed = shows_along(drawn + at, -1, y) &&
                                shows_along(drawn + at, 1, height - 1 - y) &&
                                shows_along(drawn + at, -height, x) &&
                                shows_along(drawn + at, height, view->width - 1 - x);
                sum.holes += enclosed;
                sum.lost += !enclosed;
            }
        }
    }
    return sum;
}

static bool compare_view(void *context, int index, ElError *error) {
    Comparing *comparing = context;
    const ElView *view = &comparing->model->views.view[index * comparing->stride];
    ElCanvas canvas = {.camera = view->camera, .width = view->width, .height = view->height};
    ElPool pool = {0};
    uint8_t *drawn = el_view_map(view, 1, &pool, error);
    const ElSolid *solid = &comparing->model->solid;
    ElRangeMap range = {0};
    bool ok = drawn && EL_DISPATCH(el_range_map)(&range, &comparing->model->surface, &view->camera, 1, error);
    if (ok) {
        EL_DISPATCH(el_find_doubtful)(solid, &range, view, WELL_WITHIN, drawn);
    }
    ok = ok && EL_DISPATCH(el_cast_hits)(&canvas, solid, &range, drawn, error);
    for (int at = 0; ok && at < el_view_area(view); at++) {
        drawn[at] = !drawn[at] && el_outline_at(view, at) < 0 ? 255 : 0;
    }
    for (const ElHit *hit = canvas.hits; ok && hit < canvas.hits + canvas.hit_count; hit++) {
        uint8_t *alpha = &drawn[hit->x * view->height + hit->y];
        *alpha = el_to_byte((float)*alpha + 255 * hit->coverage);
    }
    for (int at = 0; ok && comparing->model->views.hard_edged && at < el_view_area(view); at++) {
        drawn[at] = drawn[at] > 127 ? 255 : 0;
    }
    if (ok) {
        comparing->views[index] = compare(view, drawn);
    }
    free(canvas.hits);
    free(range.intervals);
    el_pool_free(&pool);
    return ok;
}

bool el_model_fit(const ElModel *model, int first_frame, ElFit *fit, ElError *error) {
    Comparing comparing = {.model = model, .stride = (model->views.count + MOST_VIEWS - 1) / MOST_VIEWS};
    int count = (model->views.count + comparing.stride - 1) / comparing.stride;
    bool ok = el_parallel_for(count, compare_view, &comparing, error);
    Comparison sum = {.either = 1, .outline = 1, .covered = 1};
    for (const Comparison *view = comparing.views; view < comparing.views + count; view++) {
        sum =
            (Comparison){sum.shared + view->shared,   sum.either + view->either, sum.outline + view->outline,
                         sum.covered + view->covered, sum.lost + view->lost,     sum.holes + view->holes};
    }
    double iou = sum.shared / sum.either;
    *fit = (ElFit){.poses = 1,
                   .iou = iou,
                   .worst_iou = {iou, first_frame},
                   .outline_error = {(sum.either - sum.shared) / sum.outline, first_frame},
                   .lost_share = {(double)sum.lost / sum.covered, first_frame},
                   .hole_share = {(double)sum.holes / sum.covered, first_frame}};
    return ok;
}

static ElWorst larger(ElWorst first, ElWorst second) {
    return second.value > first.value ? second : first;
}

void el_fit_merge(ElFit *fit, const ElFit *more) {
    if (fit->poses == 0 || more->poses == 0) {
        *fit = more->poses > 0 ? *more : *fit;
        return;
    }
    fit->iou += (more->iou - fit->iou) * more->poses / (fit->poses + more->poses);
    fit->poses += more->poses;
    fit->worst_iou = more->worst_iou.value < fit->worst_iou.value ? more->worst_iou : fit->worst_iou;
    fit->outline_error = larger(fit->outline_error, more->outline_error);
    fit->lost_share = larger(fit->lost_share, more->lost_share);
    fit->hole_share = larger(fit->hole_share, more->hole_share);
}
