/* What a sprite remembers of its file's own form, so that it can be written back in it. */
#ifndef EL_SPRITE_FORM_H
#define EL_SPRITE_FORM_H

#include "eyelevel/system.h"

/* What the file called a frame. All zero if it had no name. */
typedef struct ElLabel {
    char heading[16], pose[16]; /* as a pattern's file names spelled them */
    int column, row;            /* its cell in such a file */
    int entry;                  /* its place in Aseprite's list of frames */
} ElLabel;

typedef struct ElForm {
    int scale;                /* the sprite's lengths over the file's */
    bool renumbered;          /* the frames are no longer those that had the cells and the labels */
    unsigned fields;          /* that its pattern had; a bit for each */
    char picture_folder[256]; /* as Flare's image= had it */
    char likely_grids[64];    /* of a lone picture that may be a sheet */
    ElPaths
        texts; /* Aseprite's document; or, for each of Flare's animations, the settings that are not read */
} ElForm;

#endif
