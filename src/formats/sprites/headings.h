/* Poses and headings from what frames are called, as in "walk_ne_3". */
#ifndef EL_FORMATS_SPRITES_HEADINGS_H
#define EL_FORMATS_SPRITES_HEADINGS_H

#include "formats/sprites/sheet.h"

/* The heading that so much of `text` names, such as "NE", "north_east" or "up-right"; or NAN. */
double el_compass_heading(const char *text, size_t length);

/* The same for a number, such as "045" or "22.5". */
double el_heading_number(const char *text, size_t length);

/* The heading of one of a grid's directions. */
double el_grid_heading(const ElGrid *grid, int direction, int directions);

/* Numbers the animation of that name, in the order that they are met. Fails past their limit. */
bool el_sheet_name_animation(ElSheet *sheet, const char *name, size_t length, int *number, ElError *error);

/* Gives the cuts their poses and headings, and the sheet its animations, from each cut's `naming`. Puts the
 * cuts in the order of their poses. Numbers are read by the sheet's grid. Fails if no pose turns. */
bool el_sheet_arrange(ElSheet *sheet, ElError *error);

#endif
