/* Glows. A muzzle flash is carved like any part, but its colours lie through it and not on it: the core is
 * white and the rim red from every side. So a ray into a glow is painted from halfway through. */
#include "draw/canvas.h"

#include "draw/filter.h"
#include "draw/view_weights.h"

/* Levels. A glow's strongest emissive channel is above the first, and its lit colour is brighter than its
 * evenly lit one by the second, which no mere surface is. */
static const float LEAST_GLOW = 120.0F;
static const float OUTSHINING = 8.0F;

/* Levels, over its three channels, that even the rim of a glow was painted with as a surface. */
static const float FAINTEST_RIM = 30.0F;

/* The share of the views in which a point inside a glow glows; the body hides it in the rest. A lamp on a
 * surface shows in fewer, and what is behind it in almost none. */
static const float GLOWING_SHARE = 0.8F;

enum {
    LONGEST_GLOW = 256, /* texels along a ray */
    GLOW_ENTRY = 4,     /* texels behind the hit within which the glow must start */
};

static bool glows_in(const ElView *view, ElVector point) {
    const uint8_t *texel = view->texels[el_view_index(view, el_to_image(&view->camera, point))].channels;
    const uint8_t *emissive = texel + EL_CHANNEL_EMISSIVE;
    return (float)el_max(el_max(emissive[0], emissive[1]), emissive[2]) > LEAST_GLOW &&
           el_brightness(texel + EL_CHANNEL_DIFFUSE) > el_brightness(texel + EL_CHANNEL_BRIGHT) + OUTSHINING;
}

static bool is_in_glow(const ElViews *views, ElVector point) {
    int spare = (int)((1 - GLOWING_SHARE) * (float)views->count);
    for (int i = 0; i < views->count && spare >= 0; i++) {
        spare -= !glows_in(&views->view[i], point);
    }
    return spare >= 0;
}

/* How far behind `point` the glow ends; 0 if there is none. */
static int glow_length(const ElViews *views, ElVector point, ElVector away) {
    int length = 0;
    for (int step = 0; step <= el_max(length, GLOW_ENTRY) && step < LONGEST_GLOW; step++) {
        length = is_in_glow(views, el_along(point, away, (float)step)) ? step + 1 : length;
    }
    return length;
}

static void paint_glow(ElPainted *painted, const ElModel *model, const ElViewWeights *weights,
                       ElVector point) {
    for (int place = 0; place < weights->count; place++) {
        const ElView *view = &model->sources[weights->order[place]].view;
        if (glows_in(view, point)) {
            ElVector seen = el_to_image(&view->camera, point);
            float column = el_maxf(seen.x - 0.5F, 0);
            float row = el_maxf(seen.y - 0.5F, 0);
            Taps across = cubic_taps(v_all(column - floorf(column)), ACROSS_ONE);
            Taps down = cubic_taps(v_all(row - floorf(row)), DOWN_ONE);
            filter_patch(view, (int)column, (int)row, &across, &down, 0, &painted->paint);
            painted->confidence = 1;
            painted->light = 1;
            painted->glows = true;
            return;
        }
    }
}

void EL_KERNEL(el_paint_glows)(ElCanvas *canvas, const ElModel *model) {
    const ElViews *views = &model->views;
    /* One view cannot tell a glow from a lamp. */
    if (views->count < 2 || !(views->layers & EL_LAYER_BIT(EL_EMISSIVE))) {
        return;
    }
    ElViewWeights weights;
    el_weigh_views(&weights, model, canvas);
    for (int i = 0; i < canvas->hit_count && weights.trust[weights.order[0]] < 0.5F; i++) {
        const float *emissive = canvas->painted[i].paint.channels + EL_CHANNEL_EMISSIVE;
        if (canvas->painted[i].confidence > 0 && emissive[0] + emissive[1] + emissive[2] < FAINTEST_RIM) {
            continue;
        }
        ElVector point = el_hit_point(canvas, &canvas->hits[i]);
        if (!glows_in(&model->sources[weights.order[0]].view, el_along(point, canvas->camera.axes.away, 1))) {
            continue;
        }
        int length = glow_length(views, point, canvas->camera.axes.away);
        if (length > 0) {
            paint_glow(&canvas->painted[i], model, &weights,
                       el_along(point, canvas->camera.axes.away, (float)(length - 1) / 2));
        }
    }
}
