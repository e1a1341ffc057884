/* Shade is whatever looks like a shadow: it may as well be smoke, glass or a black part of the unit. */
#ifndef EL_STYLE_SHADE_H
#define EL_STYLE_SHADE_H

#include "sprite/store.h"
#include "style/patches.h"

enum {
    EL_DARK = 48,           /* levels from black: renderers leave a shadow black, and painters a dark tint */
    EL_DENSEST_SHADE = 232, /* alpha; anything denser counts as opaque */
};

typedef enum ElShadeKind {
    EL_SHADE_TRANSLUCENT,
    EL_SHADE_DITHERED, /* a chessboard of opaque and clear texels */
    EL_SHADE_OPAQUE,
    EL_SHADE_KIND_COUNT,
} ElShadeKind;

typedef struct ElShade {
    ElShadeKind kind;
    ElPixel colour; /* transparent if the art has no such shade */
    int density;    /* the usual alpha */
    int tolerance;  /* levels in any channel */
    bool outlines;  /* the unit has an outline of the same colour, which is no shade */
} ElShade;

/* Both ends are included. Those of a patch or a body are in texels from the frame's corner. */
typedef struct ElExtent {
    int left, right, top, bottom;
} ElExtent;

typedef struct ElShadePatch {
    ElExtent extent;
    int area;
    int inner;   /* texels with even shade all round them, which the soft edge of a black part lacks */
    int typical; /* texels of the usual density */
    int exposed; /* texels with nothing above them */
    bool open;   /* it borders on the backdrop */
    bool touches_unit;
} ElShadePatch;

/* What a map knows of a texel, as bits. */
typedef enum ElShadeMark {
    EL_MARK_VISIBLE = 1,
    EL_MARK_SHADE = 2,
    EL_MARK_BLACK_PART = 4, /* opaque, and nearly of a translucent shade's colour */
    EL_MARK_INNER = 8,      /* in a patch, with even shade all round it */
} ElShadeMark;

/* The shade in one frame, and the unit's body beside it. */
typedef struct ElShadeMap {
    ElPatches numbers;
    ElShadePatch *patches; /* by number */
    uint8_t *marks;        /* by el_patch_index */
    ElExtent body;
    bool has_body; /* something solid, and not all of the shade's colour, could cast a shadow */
    int visible;   /* texels */
    ElPool pool;
} ElShadeMap;

/* The colour that most shade of a kind has. */
ElShade el_shade_find(const ElSprite *sprite, ElShadeKind kind);

bool el_is_shade(const ElShade *shade, ElImage image, int x, int y);

/* Free the map's pool, after a failure too. */
bool el_shade_map(const ElShade *shade, ElImage image, ElShadeMap *map, ElError *error);

/* Whether a patch lies in the open, and reaches down to where the unit stands. */
bool el_is_grounded(const ElShadeMap *map, const ElShadePatch *patch);

static const ElExtent EL_NO_EXTENT = {INT32_MAX / 2, INT32_MIN / 2, INT32_MAX / 2, INT32_MIN / 2};
ElExtent el_extents_join(ElExtent a, ElExtent b);

/* Of all the frames, in box pixels. */
ElExtent el_frames_extent(const ElSprite *sprite);

#endif
