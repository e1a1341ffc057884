/* Finding the cells of a sheet: from its ruled lines, or from the gaps between its frames. */
#ifndef EL_SPRITE_CELLS_H
#define EL_SPRITE_CELLS_H

#include "eyelevel/files.h"
#include "sprite/picture.h"

enum {
    EL_SMALLEST_CELL = 8 /* pixels; nobody's cells are smaller */
};

/* rules.c: clears the ruled lines, or the coloured spacing, between a picture's cells. Gives the cells
 * between them, with a count of 0 along an axis that has none; and the cells' own backdrop, or else
 * transparent. Colours within `tolerance` levels count as one. */
bool el_clear_rules(ElImage image, int tolerance, ElCells *cells, ElPixel *backdrop, ElError *error);

/* cells.c: completes `cells`, as el_clear_rules left them, for a picture with no backdrop. `size` is a cell's
 * width and height, or zeros. Leaves the counts 0 if no such grid is evident. */
bool el_find_cells(ElImage image, const int size[2], ElCells *cells, ElError *error);

/* cells.c: lists the grids that cut least of the picture, such as "32x48 or 64x48"; there may be none. */
bool el_list_likely_grids(ElImage image, char *text, size_t size, ElError *error);

static inline ElRectangle el_cell_area(const ElCells *cells, int column, int row) {
    const ElCellAxis *axes = cells->axes;
    return (ElRectangle){axes[0].margin + column * (axes[0].size + axes[0].spacing),
                         axes[1].margin + row * (axes[1].size + axes[1].spacing), axes[0].size, axes[1].size};
}

#endif
