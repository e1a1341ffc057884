/* Where a sprite's frames go in a written picture, and that picture itself. Errors name no file. */
#ifndef EL_FORMATS_SPRITES_LAYOUT_H
#define EL_FORMATS_SPRITES_LAYOUT_H

#include "formats/sprites/sheet.h"

/* These fill in a sheet that has no cuts yet. The picture's size is its common cut's. */

/* A cut for each frame: in cells, in rows or packed, as the sprite came. */
bool el_lay_out(const ElSprite *sprite, ElSheet *sheet, ElError *error);

/* A cut for each frame, packed. An empty frame gets a transparent pixel, since engines expect some. */
bool el_lay_out_packed(const ElSprite *sprite, ElSheet *sheet, ElError *error);

/* Cells that hold any frame with the unit's position at their centre, and the input's margins and spacing. */
ElCells el_cells_for(const ElSprite *sprite);

/* Adds one cut, and makes the picture large enough for it. */
bool el_lay_in_cell(ElSheet *sheet, const ElCells *cells, int frame, int column, int row, ElError *error);

/* Adds a PNG of one plane to `png`. */
bool el_layout_paint(const ElSprite *sprite, const ElSheet *sheet, ElPlane plane, ElBuffer *png,
                     ElError *error);

#endif
