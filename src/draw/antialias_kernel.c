/* Where the distance jumps from one texel to the one below, each holds some of both parts, or a long stretch
 * of a top that the lowered camera sees at a slant. One sample cannot show that, so the two lend each other
 * paint. */
#include "draw/mixing.h"
#include "draw/view_weights.h"

/* Texels of distance, for each texel of the picture, over which the share that is lent grows; and that share.
 * More would blur more than it mends. */
static const float GENTLE = 1.0F;
static const float STEEP = 3.5F;
static const float LENT = 0.18F;

static inline void exchange(ElPainted *a, ElPainted *b, float share) {
    ElPaint difference = b->paint;
    add_paint(&difference, &a->paint, -1);
    add_paint(&a->paint, &difference, share);
    add_paint(&b->paint, &difference, -share);
    float light = (b->light - a->light) * share;
    a->light += light;
    b->light -= light;
}

void EL_KERNEL(el_antialias)(ElCanvas *canvas, const ElModel *model) {
    float most = LENT * el_novelty(model, canvas);
    for (int i = 1; i < canvas->hit_count; i++) {
        const ElHit *upper = &canvas->hits[i - 1];
        const ElHit *lower = &canvas->hits[i];
        float step = fabsf(upper->distance - lower->distance) * canvas->camera.zoom;
        if (step > GENTLE && upper->x == lower->x && upper->y + 1 == lower->y) {
            exchange(&canvas->painted[i - 1], &canvas->painted[i],
                     most * el_ramp(step, GENTLE, STEEP) * upper->coverage * lower->coverage);
        }
    }
}
