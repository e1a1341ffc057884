/* Filling by pull and push: average the seen paint into ever smaller pictures until one has no gap, then hand
 * it back down to wherever confidence is short. */
#include "draw/canvas.h"

#include "core/simd.h"

static const float PULL_GAIN = 1.0F;

typedef struct Level {
    int width, height;
    ElPaint *paint;
    float *confidence;
} Level;

static inline void add_paint(ElPaint *sum, const ElPaint *paint, float weight) {
    for (int half = 0; half < EL_CHANNEL_COUNT; half += EL_LANES) {
        v_store(sum->channels + half, v_load(sum->channels + half) + v_load(paint->channels + half) * weight);
    }
}

static void pull(const Level *fine, const Level *coarse) {
    for (int y = 0; y < fine->height; y++) {
        for (int x = 0; x < fine->width; x++) {
            float confidence = fine->confidence[y * fine->width + x];
            if (confidence > 0) {
                int to = y / 2 * coarse->width + x / 2;
                add_paint(&coarse->paint[to], &fine->paint[y * fine->width + x], confidence);
                coarse->confidence[to] += confidence;
            }
        }
    }
    for (int at = 0; at < coarse->width * coarse->height; at++) {
        if (coarse->confidence[at] > 0) {
            ElPaint mean = {0};
            add_paint(&mean, &coarse->paint[at], 1 / coarse->confidence[at]);
            coarse->paint[at] = mean;
            coarse->confidence[at] = el_minf(coarse->confidence[at] * PULL_GAIN, 1);
        }
    }
}

static inline ElPaint pushed(const Level *coarse, const Level *fine, int x, int y) {
    float own = fine->confidence[y * fine->width + x];
    int other_x = el_clamp(x / 2 + (x % 2 ? 1 : -1), 0, coarse->width - 1);
    int other_y = el_clamp(y / 2 + (y % 2 ? 1 : -1), 0, coarse->height - 1);
    ElPaint mix = {0};
    add_paint(&mix, &fine->paint[y * fine->width + x], own);
    add_paint(&mix, &coarse->paint[y / 2 * coarse->width + x / 2], (1 - own) * 9 / 16);
    add_paint(&mix, &coarse->paint[y / 2 * coarse->width + other_x], (1 - own) * 3 / 16);
    add_paint(&mix, &coarse->paint[other_y * coarse->width + x / 2], (1 - own) * 3 / 16);
    add_paint(&mix, &coarse->paint[other_y * coarse->width + other_x], (1 - own) / 16);
    return mix;
}

static void push(const Level *coarse, const Level *fine) {
    for (int y = 0; y < fine->height; y++) {
        for (int x = 0; x < fine->width; x++) {
            if (fine->confidence[y * fine->width + x] < 1) {
                fine->paint[y * fine->width + x] = pushed(coarse, fine, x, y);
            }
        }
    }
}

/* The solid's own normal is better than a neighbour's, so it stays. */
static void push_to_hits(const Level *coarse, const Level *top, const ElCanvas *canvas) {
    for (int i = 0; i < canvas->hits.count; i++) {
        int at = canvas->hits.texel[i];
        if (top->confidence[at] < 1 && canvas->coverage[at] > 0) {
            ElPaint paint = pushed(coarse, top, at % top->width, at / top->width);
            paint.channels[EL_CHANNEL_NORMAL_RIGHT] = top->paint[at].channels[EL_CHANNEL_NORMAL_RIGHT];
            paint.channels[EL_CHANNEL_NORMAL_UP] = top->paint[at].channels[EL_CHANNEL_NORMAL_UP];
            top->paint[at] = paint;
        }
    }
}

bool EL_KERNEL(el_fill_unseen)(ElCanvas *canvas, ElError *error) {
    Level levels[32] = {{canvas->width, canvas->height, canvas->paint, canvas->confidence}};
    ElPool pool = {0};
    int last = 0;
    do {
        const Level *fine = &levels[last++];
        Level *coarse = &levels[last];
        *coarse = (Level){.width = (fine->width + 1) / 2, .height = (fine->height + 1) / 2};
        size_t area = (size_t)coarse->width * (size_t)coarse->height;
        coarse->paint = el_pool_allocate(&pool, area, sizeof(ElPaint), error);
        coarse->confidence = el_pool_allocate(&pool, area, sizeof(float), error);
        if (!coarse->paint || !coarse->confidence) {
            el_pool_free(&pool);
            return false;
        }
        pull(fine, coarse);
    } while (levels[last].width * levels[last].height > 1);
    for (; last > 1; last--) {
        push(&levels[last], &levels[last - 1]);
    }
    push_to_hits(&levels[1], &levels[0], canvas);
    el_pool_free(&pool);
    return true;
}
