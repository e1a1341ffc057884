/* Each side of a convex hull is found by Andrew's monotone chain. */
#include "calibrate/outline.h"

#include "calibrate/likeness.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

#include <string.h>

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
    for (int line = 0; line < (vertical ? silhouette->width : silhouette->height); line++) {
        float edge = el_silhouette_edge(silhouette, side, line);
        if (isnan(edge)) {
            continue;
        }
        chain[count++] = (Corner){(float)line + 0.5F, side == EL_TOP || side == EL_LEFT ? -edge : edge};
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
    for (int i = 0; i <= EL_ARC_CORNERS && count > 0; i++) {
        arc->along[i] = corners[el_min(i, count - 1)].along;
        arc->outward[i] = corners[el_min(i, count - 1)].outward;
    }
}

static void count_texels(const ElRaster *silhouette, ElOutline *outline) {
    int visible = 0;
    int covered = 0;
    int opaque = 0;
    for (int i = 0; i < el_raster_area(silhouette); i++) {
        visible += silhouette->values[i] > 0;
        covered += silhouette->values[i] >= EL_HALF_COVERED;
        opaque += silhouette->values[i] >= EL_OPAQUE;
    }
    *outline = (ElOutline){.visible = visible, .covered = covered, .opaque = opaque};
}

static int count_veiled(const ElRaster *silhouette) {
    const uint8_t *alpha = silhouette->values;
    int rows = EDGE_WIDTH * silhouette->stride;
    int veiled = 0;
    for (int i = rows; i < el_raster_area(silhouette) - rows; i++) {
        veiled += (alpha[i] > 0) & (alpha[i] < EL_OPAQUE) & (alpha[i - EDGE_WIDTH] > 0) &
                  (alpha[i + EDGE_WIDTH] > 0) & (alpha[i - rows] > 0) & (alpha[i + rows] > 0);
    }
    return veiled;
}

/* The sides of the box at which a frame ends with covered texels. A tight box has these too. */
static void find_box_edges(const ElSprite *sprite, const ElFrame *frame, const ElRaster *silhouette,
                           ElOutline *outline) {
    int texel = sprite->texel_size;
    const int margins[EL_EDGE_COUNT] = {[EL_TOP] = frame->top,
                                        [EL_BOTTOM] = sprite->box_height - frame->top - frame->height * texel,
                                        [EL_LEFT] = frame->left,
                                        [EL_RIGHT] = sprite->box_width - frame->left - frame->width * texel};
    outline->size = (ElPoint){(float)frame->width, (float)frame->height};
    for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
        bool level = side == EL_TOP || side == EL_BOTTOM;
        int line = side == EL_BOTTOM ? frame->height - 1 : side == EL_RIGHT ? frame->width - 1 : 0;
        for (int i = 0; abs(margins[side]) < texel && i < (level ? frame->width : frame->height); i++) {
            int alpha = level ? *el_raster_at(silhouette, i, line) : *el_raster_at(silhouette, line, i);
            outline->box_edges |= (alpha >= EL_HALF_COVERED) << side;
        }
    }
}

static bool trace_frame(void *context, int frame, ElError *error) {
    const Tracing *tracing = context;
    ElOutline *outline = &tracing->outlines[frame];
    ElPicture picture = {0};
    ElRaster silhouette = {0};
    bool ok = el_sprite_get(tracing->sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, error) &&
              el_raster_from_alpha(&picture, EL_DIFFUSE, &silhouette, error);
    if (ok) {
        count_texels(&silhouette, outline);
        outline->veiled = count_veiled(&silhouette);
        for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
            trace_arc(&silhouette, side, &outline->arcs[side]);
        }
        find_box_edges(tracing->sprite, &tracing->sprite->frames[frame], &silhouette, outline);
        ok = el_find_repeat(tracing->sprite, frame, &picture, &outline->repeats, error);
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

ElPoint el_outline_extreme(const ElOutline *outline, ElPoint direction) {
    bool vertical = fabsf(direction.y) >= fabsf(direction.x);
    ElEdge upright_side = direction.y < 0 ? EL_TOP : EL_BOTTOM;
    ElEdge level_side = direction.x < 0 ? EL_LEFT : EL_RIGHT;
    const ElArc *arc = &outline->arcs[vertical ? upright_side : level_side];
    float along = vertical ? direction.x : direction.y;
    float outward = vertical ? direction.y : direction.x;
    /* The arc is convex, so its reach rises up to the extreme corner and nowhere after it. */
    int corner = 0;
    for (int i = 0; i < EL_ARC_CORNERS; i++) {
        corner += (arc->along[i + 1] - arc->along[i]) * along +
                      (arc->outward[i + 1] - arc->outward[i]) * fabsf(outward) >
                  0;
    }
    float across = outward < 0 ? -arc->outward[corner] : arc->outward[corner];
    return vertical ? (ElPoint){arc->along[corner], across} : (ElPoint){across, arc->along[corner]};
}

float el_outline_reach(const ElSprite *sprite, const ElOutline *outlines, int frame, ElPoint direction) {
    ElPoint extreme = el_outline_extreme(&outlines[frame], direction);
    float texel = (float)sprite->texel_size;
    return direction.x *
               (extreme.x + ((float)sprite->frames[frame].left - (float)sprite->box_width / 2) / texel) +
           direction.y *
               (extreme.y + ((float)sprite->frames[frame].top - (float)sprite->box_height / 2) / texel);
}
