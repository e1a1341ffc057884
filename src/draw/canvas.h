/* A frame while it is being drawn. */
#ifndef EL_DRAW_CANVAS_H
#define EL_DRAW_CANVAS_H

#include "core/dispatch.h"
#include "shape/model.h"

/* An ElTexel's channels, unrounded. The normal is in the new camera's space, from -1 to 1. */
typedef struct ElPaint {
    float channels[EL_CHANNEL_COUNT];
} ElPaint;

/* The rays that meet or graze the solid. The arrays are padded to a whole vector. */
typedef struct ElHits {
    int count;
    int *texel; /* index into the canvas */
    float *x, *y, *z;
} ElHits;

/* Maps are stored row by row. */
typedef struct ElCanvas {
    ElCamera camera; /* its column and row count from the canvas's corner */
    ElAxes axes;
    int width, height;
    ElHits hits;
    float *coverage;   /* 0 to 1 */
    float *distance;   /* from the camera, where there is a hit */
    float *confidence; /* 0 to 1: how well the views see the hit */
    ElPaint *paint;
} ElCanvas;

/* Finds the hits, their distances and their coverage. `range` shows the model's surface to the camera. */
EL_DECLARE_KERNEL(void, el_cast_rays, (ElCanvas * canvas, const ElSolid *solid, const ElRangeMap *range));

/* Gives each hit its paint and confidence, from the views that see it best. */
EL_DECLARE_KERNEL(void, el_paint_hits, (ElCanvas * canvas, const ElModel *model));

/* As el_model_colour: with no camera to favour, the squarest views win. */
EL_DECLARE_KERNEL(ElPixel, el_paint_point, (const ElModel *model, ElVector point));

/* Paints the hits that no view sees well from their surroundings. */
EL_DECLARE_KERNEL(bool, el_fill_unseen, (ElCanvas * canvas, ElError *error));

#endif
