/* One picture of a sheet, with its backdrop and any ruled lines taken out. */
#ifndef EL_FORMATS_SPRITES_PAGE_H
#define EL_FORMATS_SPRITES_PAGE_H

#include "formats/sprites/sheet.h"
#include "sprite/cells.h"

typedef struct ElPage {
    ElImage image;
    ElPalette palette;
    ElPixel key;   /* the backdrop colour that was cleared; transparent if none was */
    bool noisy;    /* it had been through JPEG */
    ElCells cells; /* those between its ruled lines, until el_page_divide finds them all */
} ElPage;

/* Only the colour plane has a backdrop. Free the page's image, after a failure too. */
bool el_page_load(const ElSheet *sheet, const char *file, ElPlane plane, ElPage *page, ElError *error);

/* grid.c: finds the cells of the sheet's grid in the page from `file`. If the grid has no size and none is
 * evident, it leaves no cells, and notes the likely grids in the sheet. */
bool el_page_divide(ElSheet *sheet, const char *file, ElPage *page, ElError *error);

/* grid.c: adds a cut for each cell of the sheet's grid that holds a frame, or one for a lone picture. */
bool el_grid_cut(ElSheet *sheet, ElPage *page, ElError *error);

#endif
