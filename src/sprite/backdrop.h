/* Taking a backdrop colour out of a picture. */
#ifndef EL_SPRITE_BACKDROP_H
#define EL_SPRITE_BACKDROP_H

#include "core/vector.h"
#include "sprite/picture.h"

#include <stdlib.h>
#include <string.h>

/* Boyer and Moore's vote. From a zeroed start it finds the colour that has a majority, if any has; a recount
 * of that leader gives its true votes. */
typedef struct ElVote {
    ElPixel leader;
    int64_t votes;
    bool recount;
    int tolerance; /* as in el_is_alike */
} ElVote;

enum {
    EL_LEAST_KEY_CHROMA = 40, /* levels; a blend with black, white or grey is just what shading looks like */
    EL_VIVID_CHROMA = 200,    /* levels; such a backdrop was chosen because the art has nothing like it */
    EL_JPEG_NOISE = 24,       /* levels by which ringing moves a flat colour, at the usual qualities */
};

static inline int el_chroma(ElPixel colour) {
    return el_max(colour.r, el_max(colour.g, colour.b)) - el_min(colour.r, el_min(colour.g, colour.b));
}

/* Levels, in the channel that differs most. */
static inline int el_colour_distance(ElPixel a, ElPixel b) {
    return el_max(abs(a.r - b.r), el_max(abs(a.g - b.g), abs(a.b - b.b)));
}

/* Whether both are transparent, or no channel differs by more than `tolerance` levels. */
static inline bool el_is_alike(ElPixel a, ElPixel b, int tolerance) {
    bool near = tolerance == 0 ? memcmp(&a, &b, sizeof a) == 0
                               : (a.a == b.a) & (el_colour_distance(a, b) <= tolerance);
    return near | ((a.a | b.a) == 0);
}

int el_count_alike(const ElPixel *pixels, int count, ElPixel colour, int tolerance);

void el_vote(ElVote *vote, ElPixel colour);

/* The colour that an opaque picture has in place of transparency; transparent if it has none. */
ElPixel el_find_colour_key(ElImage image, int tolerance);

/* Makes every pixel of that colour transparent, and says whether there was one. */
bool el_clear_colour(ElImage image, ElPixel colour);

/* noise.c: whether a backdrop that has been cleared left JPEG's noise behind; and clearing that too. */
bool el_has_backdrop_noise(ElImage image, ElPixel key);
bool el_clear_backdrop_noise(ElImage image, ElPixel key, ElError *error);

/* matte.c: gives pixels that are blends with a coloured backdrop, which has been cleared, their own colour
 * and coverage. */
bool el_unblend(ElImage image, ElPixel key, bool noisy, ElError *error);

/* Where edges were smoothed against a backdrop that has since been cleared, takes its tint out of them. They
 * become soft, unless the art is `indexed`. */
bool el_remove_fringe(ElPicture *pictures, int count, ElPixel key, bool indexed, ElError *error);

#endif
