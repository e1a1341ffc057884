/* Pictures of a sprite for people to look at: alone, or before and after. */
#ifndef EYELEVEL_PREVIEW_H
#define EYELEVEL_PREVIEW_H

#include "survey.h"

#define EL_MAX_PREVIEW_ZOOM 8

typedef enum ElMotion {
    EL_TURN_THEN_PLAY, /* one after the other */
    EL_TURN,           /* one pose through its directions */
    EL_PLAY,           /* the poses in order, from a few directions */
} ElMotion;

typedef struct ElPreviewOptions {
    /* Says which frames are one pose; borrowed. With NULL (the default) the file's own order says so. */
    const ElSurvey *survey;
    ElLayer layer;      /* default EL_DIFFUSE; of EL_AO_DEPTH, the depth is shown */
    ElPixel team;       /* the player's colour, put on the diffuse and bright layers; default red */
    ElPixel background; /* default slate grey; may be transparent */
    int zoom;           /* pixels per texel, up to EL_MAX_PREVIEW_ZOOM; 0 (the default) picks by size */
    int pose;           /* shows this one alone, counted from 0; default EL_NO_POSE, for all */
    int columns;        /* directions shown of each pose, evenly spread; 0 (the default) picks */
    ElMotion motion;    /* of an animation; default EL_TURN_THEN_PLAY */
    bool labels;        /* name a sheet's rows; default true */
} ElPreviewOptions;

EL_API ElPreviewOptions el_preview_defaults(void);

/* Draws a contact sheet with a row for each pose. `after` may be NULL; if not, its rows go under those of
 * `before`. Fails on options out of range, a layer that neither sprite has, or a sheet past 134 million
 * pixels. Free the sheet with el_image_free. */
EL_API bool el_preview_draw(const ElSprite *before, const ElSprite *after, const ElPreviewOptions *options,
                            ElImage *sheet, ElError *error);

/* Writes that sheet if `path` ends in .png or is a pipe, and a lossless animation if it ends in .webp.
 * Any other name fails. */
EL_API bool el_preview_write(const ElSprite *before, const ElSprite *after, const ElPreviewOptions *options,
                             const char *path, ElError *error);

#endif
