/* Pull-push inpainting (Gortler et al., 1996): average the seen paint into ever smaller pictures until one
 * has no gap, then hand it back down to wherever confidence is short. */
#include "draw/canvas.h"

#include "draw/mixing.h"

enum {
    MOST_LEVELS = 32 /* halvings of any int */
};

/* Stored column by column, as the hits come. */
typedef struct Level {
    int width, height;
    ElPaint *paint;
    float *confidence;
} Level;

static inline void pull(const Level *coarse, int x, int y, const ElPaint *paint, float confidence) {
    int at = x / 2 * coarse->height + y / 2;
    add_paint(&coarse->paint[at], paint, confidence);
    coarse->confidence[at] += confidence;
}

static inline void push(const Level *coarse, int x, int y, ElPaint *paint, float confidence) {
    const ElPaint *own = coarse->paint + (ptrdiff_t)(x / 2) * coarse->height;
    const ElPaint *other =
        coarse->paint + (ptrdiff_t)el_clamp(x / 2 + x % 2 * 2 - 1, 0, coarse->width - 1) * coarse->height;
    int other_y = el_clamp(y / 2 + y % 2 * 2 - 1, 0, coarse->height - 1);
    ElPaint mix = {0};
    add_paint(&mix, paint, confidence);
    add_paint(&mix, &own[y / 2], (1 - confidence) * (9 / 16.0F));
    add_paint(&mix, &own[other_y], (1 - confidence) * (3 / 16.0F));
    add_paint(&mix, &other[y / 2], (1 - confidence) * (3 / 16.0F));
    add_paint(&mix, &other[other_y], (1 - confidence) * (1 / 16.0F));
    *paint = mix;
}

/* Turns a level's sums into means, and pulls those into the next. */
static void pull_level(const Level *level, const Level *coarse) {
    for (int x = 0, at = 0; x < level->width; x++) {
        for (int y = 0; y < level->height; y++, at++) {
            if (level->confidence[at] > 0) {
                ElPaint mean = {0};
                add_paint(&mean, &level->paint[at], 1 / level->confidence[at]);
                level->paint[at] = mean;
                level->confidence[at] = el_minf(level->confidence[at], 1);
                pull(coarse, x, y, &mean, level->confidence[at]);
            }
        }
    }
}

static void push_level(const Level *level, const Level *coarse) {
    for (int x = 0, at = 0; x < level->width; x++) {
        for (int y = 0; y < level->height; y++, at++) {
            if (level->confidence[at] < 1) {
                push(coarse, x, y, &level->paint[at], level->confidence[at]);
            }
        }
    }
}

static void fill(ElCanvas *canvas, const Level *levels, int last) {
    for (int i = 0; i < canvas->hit_count; i++) {
        const ElHit *hit = &canvas->hits[i];
        const ElPainted *painted = &canvas->painted[i];
        pull(&levels[0], hit->x, hit->y, &painted->paint,
             painted->glows ? 0 : painted->confidence * hit->coverage);
    }
    for (int level = 0; level < last; level++) {
        pull_level(&levels[level], &levels[level + 1]);
    }
    for (int level = last - 2; level >= 0; level--) {
        push_level(&levels[level], &levels[level + 1]);
    }
    for (int i = 0; i < canvas->hit_count; i++) {
        if (canvas->painted[i].confidence < 1) {
            push(&levels[0], canvas->hits[i].x, canvas->hits[i].y, &canvas->painted[i].paint,
                 canvas->painted[i].confidence);
        }
    }
}

bool EL_KERNEL(el_fill_unseen)(ElCanvas *canvas, ElError *error) {
    Level levels[MOST_LEVELS];
    ElPool pool = {0};
    int count = 0;
    bool ok = true;
    /* A second level of one texel takes what the first of them pulls, and is never read. */
    for (int width = canvas->width, height = canvas->height;
         ok && (count < 2 || levels[count - 2].width * levels[count - 2].height > 1); count++) {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        size_t area = (size_t)width * (size_t)height;
        levels[count] = (Level){width, height, el_pool_allocate(&pool, area, sizeof(ElPaint), error),
                                el_pool_allocate(&pool, area, sizeof(float), error)};
        ok = levels[count].paint && levels[count].confidence;
    }
    if (ok) {
        fill(canvas, levels, count - 1);
    }
    el_pool_free(&pool);
    return ok;
}
