/* A frame while it is being drawn. */
#ifndef EL_DRAW_CANVAS_H
#define EL_DRAW_CANVAS_H

#include "core/dispatch.h"
#include "shape/model.h"

/* An ElTexel's channels, unrounded, with the light taken off the diffuse colour. The two places of the
 * normal mean nothing. */
typedef struct ElPaint {
    float channels[EL_CHANNEL_COUNT];
} ElPaint;

/* Where a ray meets or grazes the solid. A ray that grazes one part may go on to a second hit. */
typedef struct ElHit {
    int x, y;       /* the texel */
    float distance; /* from the camera */
    float coverage; /* the share of the texel that it fills, after nearer hits have had theirs */
} ElHit;

/* What painting finds out about a hit. */
typedef struct ElPainted {
    ElPaint paint;
    ElVector normal;  /* (right, down, away) of the camera */
    float confidence; /* 0 to 1: how well the views see it */
    float light;      /* what the diffuse colour is to be multiplied by */
    bool glows;       /* then its colour is not lent to its surroundings */
} ElPainted;

typedef struct ElCanvas {
    ElProjection camera; /* its column and row count from the canvas's corner */
    float heading, elevation;
    int left, top; /* that corner, in the texels of the camera that was asked for */
    int width, height;
    int hit_count;
    ElHit *hits;        /* a texel's follow one another, the nearer first */
    ElPainted *painted; /* one for each hit */
} ElCanvas;

static inline ElVector el_hit_point(const ElCanvas *canvas, const ElHit *hit) {
    return el_from_image(&canvas->camera,
                         (ElVector){(float)hit->x + 0.5F, (float)hit->y + 0.5F, hit->distance});
}

/* Finds the hits of a canvas that has its size. `range` shows the solid to its camera, and `wanted` is as for
 * el_aim_rays. Release the hits with free, after a failure too. */
EL_DECLARE_KERNEL(bool, el_cast_hits,
                  (ElCanvas * canvas, const ElSolid *solid, const ElRangeMap *range, const uint8_t *wanted,
                   ElError *error));

/* Paints each hit from the views that see it best. */
EL_DECLARE_KERNEL(void, el_paint_hits, (ElCanvas * canvas, const ElModel *model));

/* Paints anew the hits that lead into a glow. */
EL_DECLARE_KERNEL(void, el_paint_glows, (ElCanvas * canvas, const ElModel *model));

/* The diffuse colour of a point, with the frames' light, and its team mask. */
typedef struct ElPointPaint {
    float channels[EL_CHANNEL_TEAM + 1];
    float confidence; /* as in ElPainted; at 0 the channels are 0 too */
} ElPointPaint;

/* Paints points of the surface. With no camera to favour, the squarest views win. */
EL_DECLARE_KERNEL(void, el_paint_points,
                  (const ElModel *model, const ElVector *points, int count, ElPointPaint *paints));

/* Paints the hits that no view sees well from their surroundings. */
EL_DECLARE_KERNEL(bool, el_fill_unseen, (ElCanvas * canvas, ElError *error));

/* Softens the edges between parts. */
EL_DECLARE_KERNEL(void, el_antialias, (ElCanvas * canvas, const ElModel *model));

/* Mixes each texel's hits into the layers of a blank picture of the canvas's size. Unless `guessed` is NULL,
 * that one is made white where a texel counts as unseen. */
EL_DECLARE_KERNEL(ElDrawCounts, el_resolve,
                  (const ElCanvas *canvas, const ElDepthScale *scale, ElPicture *picture,
                   ElPicture *guessed));

#endif
