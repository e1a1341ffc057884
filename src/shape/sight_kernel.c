#include "shape/sight.h"

#include "views/sampling.h"

/* Texels from the outline. A view's fringe, which is dark or mixed with its backdrop, fades to a small weight
 * between the first two; that is enough for parts that are all fringe, and is gone a texel further out. */
static const float FRINGE_START = -0.6F;
static const float FRINGE_END = 0.3F;
static const float FRINGE_WEIGHT = 0.1F;

static inline Words fringe_weights(const ElView *view, int x, int y) {
    Ints outlines = v_load_words(view->outline + x * view->height + y);
    Floats rows = LANE_NUMBERS + (float)y;
    Ints in_frame = (rows >= EL_VIEW_MARGIN - 2.0F) & (rows <= (float)(view->height - EL_VIEW_MARGIN)) &
                    -(x >= EL_VIEW_MARGIN - 2 && x <= view->width - EL_VIEW_MARGIN);
    Ints weights = {0};
    for (int corner = 0; corner < 4; corner++) {
        Floats outline = v_outline_texels(v_byte(outlines, corner));
        Floats weight = v_ramp(outline, FRINGE_END, FRINGE_START) +
                        FRINGE_WEIGHT * v_ramp(outline, FRINGE_END + 1, FRINGE_END);
        weights |= v_round(v_min(weight, v_all(1)) * (float)EL_CLEAR_WEIGHT) << 4 * corner;
    }
    return (Words)(weights & in_frame);
}

ElSight *EL_KERNEL(el_sight_map)(const ElView *view, const ElPoints *surface, ElError *error) {
    ElProjection between_centres = el_projection_from(view->camera, 0.5F, 0.5F);
    ElRangeMap range;
    if (!EL_KERNEL(el_range_map)(&range, surface, &between_centres, 1, error)) {
        return NULL;
    }
    ElSight *map = el_reallocate(NULL, (size_t)el_view_area(view) + EL_MAP_SLACK, sizeof *map, error);
    for (int x = 0; map && x < view->width; x++) {
        for (int y = 0; y < view->height; y += EL_LANES) {
            Words sights = fringe_weights(view, x, y);
            if (v_any(sights != 0)) {
                Ints at = v_range_index(&range, &between_centres, v_all((float)x + 0.5F),
                                        LANE_NUMBERS + ((float)y + 0.5F));
                sights |= (Words)v_round(
                              v_clamp(v_nearest(&range, at) * (float)EL_SIGHT_STEPS, INT16_MIN, INT16_MAX))
                          << 16;
            }
            memcpy(map + x * view->height + y, &sights, sizeof sights);
        }
    }
    free(range.intervals);
    return map;
}
