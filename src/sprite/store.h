/* What a sprite holds besides its public fields. Only the readers and writers look inside. */
#ifndef EL_SPRITE_STORE_H
#define EL_SPRITE_STORE_H

#include "eyelevel/files.h"
#include "sprite/animations.h"
#include "sprite/form.h"
#include "sprite/framing.h"
#include "sprite/palette.h"
#include "sprite/style.h"
#include "sprite/texels.h"

enum {
    EL_MAX_FRAMES = 65535,
    EL_MAX_BOX_SIDE = 65535,
    EL_ORDINARY_FLAGS = 1, /* what the game's units have */
    EL_GAME_DIRECTIONS = 17,
};

typedef struct ElStoredFrame {
    ElTexels layers[EL_LAYER_COUNT]; /* views of `owned`, or of the sprite's file */
    void *owned[EL_LAYER_COUNT];
    bool half_column, half_row; /* an HD2 frame of odd size ends in the middle of its last texel */
    int cell;                   /* its place in the grid, counted along the lines */
    ElLabel label;
    bool copied; /* it passed through a rebuild as it was */
    int source;  /* the frame that it was made from, in the sprite that this one was made like */
} ElStoredFrame;

/* The grid that a sprite came in. Its cells are the size of the box. */
typedef struct ElGridLayout {
    int line_length; /* cells; 0 without a grid */
    bool by_rows;    /* a line is a column of the sheet, not a row */
    bool wraps;      /* a pose takes more than one line */
} ElGridLayout;

typedef struct ElSpriteStore {
    ElStorage storage;
    int scale; /* times as fine as the sprite that it was made like */
    ElStoredFrame *frames;
    void *file; /* the bytes that the frames were read from, if they still view them */
    ElOrigin origin;
    ElShadowRule shadow; /* what may still be in the frames */
    ElPixel key;         /* the backdrop that the frames were cut from; transparent if there was none */
    bool indexed;        /* the palette came from a file, so PNGs are written with it */
    ElPalette palette;
    ElGridLayout grid;
    ElForm form;
    ElAnimations animations;
    double ground[2]; /* under the unit, in box pixels from the centre; NAN unless a rebuild found it */
    bool packed;      /* the file held its frames at their own sizes, so the box may be mostly empty */
    bool unstyled;    /* the description forbids looking for a style */
    ElStyle style;
    ElFraming framing;  /* of the frames that are put in */
    ElSprite *shadowed; /* the frames as the file has them, for copying; NULL unless a shadow was removed */
    ElSprite *bare;     /* the frames without their style; NULL if they have none */
} ElSpriteStore;

/* Drops a frame's texels and gives it a new place and size. */
ElStoredFrame *el_frame_reset(ElSprite *sprite, int index, ElRectangle place);

/* Gives one layer of a frame its own copy of `texels`, with the same place in their blocks. */
bool el_frame_copy_layer(ElSprite *sprite, int index, ElLayer layer, ElTexels texels, ElError *error);

/* Makes the picture itself a frame, exactly as it is. It must have the sprite's layers, and is left zeroed.
 */
void el_sprite_adopt(ElSprite *sprite, int frame, ElPicture *picture);

/* A view of a frame's diffuse layer, in a sprite that holds it exactly. */
static inline ElImage el_sprite_colours(const ElSprite *sprite, int frame) {
    return (ElImage){sprite->frames[frame].width, sprite->frames[frame].height,
                     sprite->store->frames[frame].owned[EL_DIFFUSE]};
}

/* Makes a sprite of the pictures that `change` makes of the frames, with no style, and held to no palette.
 * Threads share `context`. Free the result with el_sprite_free. */
typedef bool ElChange(const void *context, int frame, ElPicture *picture, ElError *error);
ElSprite *el_sprite_map(const ElSprite *sprite, int texel_size, ElChange *change, const void *context,
                        ElError *error);

/* Gives such a sprite a palette again: the entries of `earlier` that its frames come nearest to, which they
 * are then held to; or, if that is empty, the colours of hard-edged frames. */
bool el_sprite_choose_palette(ElSprite *sprite, const ElPalette *earlier, ElError *error);

/* Fails on a frame that is past the limit. */
bool el_check_frame_size(int frame, int width, int height, ElError *error);

/* Fails if the frames' areas add up to more than `limit`. Frames can share data, so a small file can ask for
 * any amount of work. */
bool el_check_total_area(size_t area, size_t limit, ElError *error);

/* How far the frames pass the box on its worse side, in box pixels. */
void el_sprite_overhang(const ElSprite *sprite, int *across, int *down);

#endif
