/* The colours that indexed art is held to. */
#ifndef EL_SPRITE_PALETTE_H
#define EL_SPRITE_PALETTE_H

#include "eyelevel/sprite.h"

enum {
    EL_PALETTE_SIZE = 256,
    EL_FIRST_TEAM_ENTRY = 8, /* a classic StarCraft palette's player colours, bright to dark */
    EL_TEAM_ENTRIES = 8,
    EL_HALF_COVERED = 128, /* the level from which a texel or a mask counts as set */
};

typedef struct ElPalette {
    int count; /* 0 for no palette */
    ElPixel colours[EL_PALETTE_SIZE];
    /* New frames take only entries that the art had: others may be a key, a shadow or a cycling colour. */
    bool used[EL_PALETTE_SIZE];
} ElPalette;

static const ElPixel EL_TEAM_WHITE = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};

static inline bool el_same_pixel(ElPixel a, ElPixel b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

static inline bool el_is_team_entry(int index) {
    return index >= EL_FIRST_TEAM_ENTRY && index < EL_FIRST_TEAM_ENTRY + EL_TEAM_ENTRIES;
}

/* Gives the player's entries the greys that the team colour multiplies, and makes entry 0 transparent. */
void el_palette_make_classic(ElPalette *palette);
bool el_palette_is_classic(const ElPalette *palette);

/* Shifts an entry by the fewest levels that tell it from those in use. Palettes repeat colours, but to the
 * game an effect's entries differ, so each must come back as itself. */
void el_palette_set_apart(ElPalette *palette, int entry);

/* Writes the nearest entry for each of the picture's texels. With a classic palette, the team-colour layer
 * decides between the player's entries and the rest. */
void el_palette_match(const ElPalette *palette, const ElPicture *picture, uint8_t *indices);

/* Marks the entries that the pictures use, adding those that are missing and a transparent one.
 * Empties the palette if they do not fit. */
void el_palette_gather(ElPalette *palette, const ElPicture *pictures, int count);

#endif
