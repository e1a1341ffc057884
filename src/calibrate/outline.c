#include "calibrate/outline.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

#include <string.h>

/* Levels, as a mean over covered texels. DXT moves a repeated picture by less, and turning by more. */
static const int REPEAT_TOLERANCE = 4;

/* Texels over which an edge fades, at most. */
static const int EDGE_WIDTH = 2;

typedef struct Corner {
    float along, outward;
} Corner;

typedef struct Tracing {
    const ElSprite *sprite;
    ElOutline *outlines;
} Tracing;

/* How far the middle one of three corners stands out beyond the line between the others. */
static float bulge(const Corner *three) {
    float share = (three[1].along - three[0].along) / (three[2].along - three[0].along);
    return three[1].outward - el_lerp(three[0].outward, three[2].outward, share);
}

static float slope(const Corner *two) {
    return (two[1].outward - two[0].outward) / (two[1].along - two[0].along);
}

static int drop_flattest(Corner *corners, int count) {
    int flattest = 1;
    for (int i = 2; i < count - 1; i++) {
        if (bulge(corners + i - 1) < bulge(corners + flattest - 1)) {
            flattest = i;
        }
    }
    memmove(corners + flattest, corners + flattest + 1, (count - flattest - 1) * sizeof *corners);
    return count - 1;
}

static void trace_arc(const ElRaster *silhouette, ElEdge side, ElArc *arc) {
    bool vertical = side == EL_TOP || side == EL_BOTTOM;
    Corner chain[EL_MAX_FRAME_SIDE];
    int count = 0;
    for (int line = 1; line < (vertical ? silhouette->width : silhouette->height) - 1; line++) {
        float edge = el_silhouette_edge(silhouette, side, line);
        if (isnan(edge)) {
            continue;
        }
        chain[count++] = (Corner){(vertical ? silhouette->left : silhouette->top) + (float)line,
                                  side == EL_TOP || side == EL_LEFT ? -edge : edge};
        for (; count >= 3 && bulge(chain + count - 3) <= 0; count--) {
            chain[count - 2] = chain[count - 1];
        }
    }
    /* Ends steeper than a diagonal are the neighbouring sides' business. */
    Corner *corners = chain;
    for (; count >= 2 && slope(corners) > 1; count--) {
        corners++;
    }
    while (count >= 2 && slope(corners + count - 2) < -1) {
        count--;
    }
    while (count > EL_ARC_CORNERS) {
        count = drop_flattest(corners, count);
    }
    for (int i = 0; i < EL_ARC_CORNERS && count > 0; i++) {
        arc->along[i] = corners[el_min(i, count - 1)].along;
        arc->outward[i] = corners[el_min(i, count - 1)].outward;
    }
}

static void count_texels(const ElRaster *silhouette, ElOutline *outline) {
    int visible = 0;
    int covered = 0;
    int opaque = 0;
    for (int i = 0; i < silhouette->width * silhouette->height; i++) {
        visible += silhouette->values[i] > 0;
        covered += silhouette->values[i] >= EL_HALF_COVERED;
        opaque += silhouette->values[i] >= EL_OPAQUE;
    }
    *outline = (ElOutline){.visible = visible, .covered = covered, .opaque = opaque};
}

static int count_veiled(const ElRaster *silhouette) {
    const uint8_t *alpha = silhouette->values;
    int rows = EDGE_WIDTH * silhouette->width;
    int veiled = 0;
    for (int i = rows; i < silhouette->width * silhouette->height - rows; i++) {
        veiled += (alpha[i] > 0) & (alpha[i] < EL_OPAQUE) & (alpha[i - EDGE_WIDTH] > 0) &
                  (alpha[i + EDGE_WIDTH] > 0) & (alpha[i - rows] > 0) & (alpha[i + rows] > 0);
    }
    return veiled;
}

static bool look_alike(const ElPicture *first, const ElPicture *second) {
    int64_t difference = 0;
    int64_t allowed = 0;
    for (int i = 0; i < first->width * first->height; i++) {
        ElPixel a = first->layers[EL_DIFFUSE][i];
        ElPixel b = second->layers[EL_DIFFUSE][i];
        if (el_max(a.a, b.a) >= EL_HALF_COVERED) {
            difference += abs(a.a - b.a) + (abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b)) / 3;
            allowed += REPEAT_TOLERANCE;
        }
    }
    return difference < allowed;
}

static bool find_repeat(const ElSprite *sprite, int frame, const ElPicture *picture, ElOutline *outline,
                        ElError *error) {
    const ElFrame *now = &sprite->frames[frame];
    const ElFrame *before = now - 1;
    if (now->left != before->left || now->top != before->top || now->width != before->width ||
        now->height != before->height) {
        return true;
    }
    ElPicture previous = {0};
    if (!el_sprite_get(sprite, frame - 1, EL_LAYER_BIT(EL_DIFFUSE), &previous, error)) {
        return false;
    }
    outline->repeats = look_alike(&previous, picture);
    el_picture_free(&previous);
    return true;
}

static bool trace_frame(void *context, int frame, ElError *error) {
    const Tracing *tracing = context;
    ElOutline *outline = &tracing->outlines[frame];
    ElPicture picture = {0};
    ElRaster silhouette = {0};
    bool ok = el_sprite_get(tracing->sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, error) &&
              el_raster_from_alpha(tracing->sprite, &picture, EL_DIFFUSE, &silhouette, error);
    if (ok) {
        count_texels(&silhouette, outline);
        outline->veiled = count_veiled(&silhouette);
        for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
            trace_arc(&silhouette, side, &outline->arcs[side]);
        }
        ok = frame == 0 || find_repeat(tracing->sprite, frame, &picture, outline, error);
    }
    free(silhouette.values);
    el_picture_free(&picture);
    return ok;
}

ElOutline *el_outlines_trace(const ElSprite *sprite, ElError *error) {
    Tracing tracing = {sprite, el_allocate(sprite->frame_count, sizeof(ElOutline), error)};
    if (tracing.outlines && !el_parallel_for(sprite->frame_count, trace_frame, &tracing, error)) {
        free(tracing.outlines);
        return NULL;
    }
    return tracing.outlines;
}

float el_outline_reach(const ElOutline *outline, float right, float down) {
    bool vertical = fabsf(down) >= fabsf(right);
    ElEdge upright_side = down < 0 ? EL_TOP : EL_BOTTOM;
    ElEdge level_side = right < 0 ? EL_LEFT : EL_RIGHT;
    const ElArc *arc = &outline->arcs[vertical ? upright_side : level_side];
    float along = vertical ? right : down;
    float outward = fabsf(vertical ? down : right);
    /* Four running maxima, so that the loop vectorises. */
    float reach[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < EL_ARC_CORNERS; i += 4) {
        for (int k = 0; k < 4; k++) {
            reach[k] = el_maxf(reach[k], arc->along[i + k] * along + arc->outward[i + k] * outward);
        }
    }
    return el_maxf(el_maxf(reach[0], reach[1]), el_maxf(reach[2], reach[3]));
}
