/* Cutting a building out of its picture. */
#ifndef EL_BANDS_ART_H
#define EL_BANDS_ART_H

#include "eyelevel/bands.h"

/* As el_art_read, on decoded pictures. `mask` may be NULL. Errors do not name a file. */
bool el_art_cut(const ElImage *picture, const ElImage *mask, ElArt *art, ElError *error);

#endif
