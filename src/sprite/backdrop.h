/* Taking a backdrop colour out of a picture. */
#ifndef EL_SPRITE_BACKDROP_H
#define EL_SPRITE_BACKDROP_H

#include "sprite/picture.h"

/* Boyer and Moore's vote. From a zeroed start it finds the colour that has a majority, if any has; a recount
 * of that leader gives its true votes. */
typedef struct ElVote {
    ElPixel leader;
    int64_t votes;
    bool recount;
} ElVote;

void el_vote(ElVote *vote, ElPixel colour);

/* The colour that an opaque picture has in place of transparency; transparent if it has none. */
ElPixel el_find_colour_key(ElImage image);

/* Makes every pixel of that colour transparent, and says whether there was one. */
bool el_clear_colour(ElImage image, ElPixel colour);

/* Where edges were smoothed against a backdrop that has since been cleared, takes its tint out of them. */
bool el_remove_fringe(ElPicture *pictures, int count, ElPixel key, ElError *error);

#endif
