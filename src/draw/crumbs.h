/* Removing the scraps that are left where a part is too thin to be drawn whole. */
#ifndef EL_DRAW_CRUMBS_H
#define EL_DRAW_CRUMBS_H

#include "draw/canvas.h"

/* Takes the coverage from the hits of each small piece that touches no other. */
bool el_remove_crumbs(ElCanvas *canvas, bool hard_edged, ElError *error);

#endif
