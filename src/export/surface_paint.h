/* Colours for the whole of a carved model's surface, seen or not. */
#ifndef EL_EXPORT_SURFACE_PAINT_H
#define EL_EXPORT_SURFACE_PAINT_H

#include "draw/canvas.h"

enum {
    EL_PAINT_BATCH = 256 /* points that are painted in one call, at most */
};

/* Blurred paint on a grid of cubes. */
typedef struct ElPaintGrid {
    ElVector low; /* its corner */
    float spacing;
    ElCell size;
    ElPointPaint *cells;
} ElPaintGrid;

/* Threads may share one. */
typedef struct ElSurfacePainter {
    const ElModel *model;
    ElPaintGrid surroundings; /* for what no direction sees */
} ElSurfacePainter;

/* Free the painter with el_surface_painter_free, after a failure too. */
bool el_surface_painter_make(ElSurfacePainter *painter, const ElModel *model, ElError *error);
void el_surface_painter_free(ElSurfacePainter *painter);

/* Moves points that are near the surface onto it, and gives their colours, with the team mask as alpha. */
void el_surface_paint(const ElSurfacePainter *painter, ElVector *points, int count, ElPixel *colours);

EL_DECLARE_KERNEL(void, el_move_to_surface, (const ElSolid *solid, ElVector *points, int count));

#endif
