/* Which texels of a drawing are guessed. */
#ifndef EL_DRAW_GUESSES_H
#define EL_DRAW_GUESSES_H

#include "draw/canvas.h"

/* Makes a picture of a painted canvas that is opaque white where ElDrawCounts counts a texel as unseen.
 * Free it with el_picture_free. */
bool el_mark_guesses(const ElCanvas *canvas, ElPicture *guessed, ElError *error);

#endif
