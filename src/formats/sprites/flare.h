/* Flare's animation text: a list of packed frames, or a plain grid with a row for each direction. */
#ifndef EL_FORMATS_SPRITES_FLARE_H
#define EL_FORMATS_SPRITES_FLARE_H

#include "formats/sprites/sheet.h"

enum {
    EL_FLARE_DIRECTIONS = 8,
    EL_FLARE_FIRST_HEADING = 270,
};

/* Comments that start a text that was written here. */
#define EL_FLARE_WRITTEN "# Written by eyelevel."
#define EL_FLARE_EYE_LEVEL "# Drawn from eye level."

/* What type= says for each ElLoop. */
extern const char *const EL_FLARE_LOOPS[EL_LOOP_PING_PONG + 1];

bool el_flare_parse(const uint8_t *text, size_t size, ElSheet *sheet, ElError *error);

/* flare_paths.c: the path of a file that a text names, in the sheet's keeping. The file may be missing. */
const char *el_flare_find(ElSheet *sheet, const char *name, bool beside_first, ElError *error);

/* Whether text that may be damaged was written as an animation. A zero byte follows it. */
bool el_flare_resembles(const ElBuffer *text, ElError *error);

/* As in ElSheetText. */
bool el_flare_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error);

#endif
