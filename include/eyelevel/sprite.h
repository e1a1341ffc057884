/* A sprite in memory, whatever file it came from. */
#ifndef EYELEVEL_SPRITE_H
#define EYELEVEL_SPRITE_H

#include "base.h"

enum {
    EL_MAX_DIRECTIONS = 64,
    EL_MAX_FRAME_SIDE = 2048, /* texels */
    EL_NO_POSE = -1,
};

typedef enum ElLayer {
    EL_DIFFUSE,   /* lit colour; a is coverage. Always present. */
    EL_BRIGHT,    /* evenly lit colour; a is coverage */
    EL_TEAMCOLOR, /* opaque white where the player's colour goes, else all zero */
    EL_EMISSIVE,  /* colour added to the lighting */
    EL_NORMAL,    /* r points right and a up, each as 127.5 (n + 1) */
    EL_SPECULAR,  /* colour of highlights */
    EL_AO_DEPTH,  /* g is openness to ambient light; a is depth, larger being nearer and 0 unknown */
    EL_LAYER_COUNT,
} ElLayer;

/* Bit n stands for layer n. */
typedef unsigned ElLayerSet;
#define EL_LAYER_BIT(layer) (1U << (layer))
#define EL_ALL_LAYERS (EL_LAYER_BIT(EL_LAYER_COUNT) - 1)

/* One frame, decoded. */
typedef struct ElPicture {
    int left, top;                   /* box pixels from the box's corner */
    int width, height;               /* texels */
    ElPixel *layers[EL_LAYER_COUNT]; /* NULL where absent */
} ElPicture;

typedef struct ElFrame {
    int left, top;     /* box pixels from the box's corner */
    int width, height; /* texels; 0 for an empty frame */
    uint32_t flags;    /* the game's own, carried from input to output */
    int pose;          /* frames with one number show one pose; EL_NO_POSE if the file does not say */
    float heading;     /* degrees; meaningful with a pose */
} ElFrame;

/* How a sprite holds the frames that are put into it. */
typedef enum ElStorage {
    EL_STORE_EXACT,  /* as they are */
    EL_STORE_BLOCKS, /* DXT-compressed at once, as an .anim holds them */
} ElStorage;

typedef struct ElSprite {
    int box_width, box_height; /* box pixels; the game puts the box's centre on the unit's position */
    int texel_size;            /* box pixels per texel: 2 for HD2, else 1; more if bare */
    ElLayerSet layers;
    bool hard_edged; /* every texel is opaque or transparent */
    int frame_count;
    ElFrame *frames;
    /* Where the file names no poses: any run of this many frames may be one, spanning a half turn. */
    int run_length;
    bool turn_unknown;           /* the headings may really run the other way round from each pose's first */
    struct ElSpriteStore *store; /* the texels, and what only writers need */
} ElSprite;

/* Makes a transparent picture at (0, 0). Free it with el_picture_free. */
EL_API bool el_picture_create(ElPicture *picture, int width, int height, ElLayerSet layers, ElError *error);
EL_API void el_picture_free(ElPicture *picture);

/* Makes a sprite of empty frames with no poses, a texel size of 1 and a run length of 17.
 * Free it with el_sprite_free. */
EL_API ElSprite *el_sprite_create(int box_width, int box_height, ElLayerSet layers, int frame_count,
                                  ElStorage storage, ElError *error);

/* Makes a sprite of empty frames that is `scale` times as fine as `source`, with its layers, palette and
 * sheet layout. With the source's frame count it also takes animations, flags, poses and headings.
 * The texel size shrinks where `scale` divides it; otherwise the box grows. Free it with el_sprite_free. */
EL_API ElSprite *el_sprite_create_like(const ElSprite *source, int frame_count, int scale, ElStorage storage,
                                       ElError *error);
EL_API void el_sprite_free(ElSprite *sprite);

/* The frames that are surveyed and carved: at their true size, with no outline or black edge, in the same
 * box. Art without such a style is its own bare sprite. The result belongs to `sprite`. */
EL_API const ElSprite *el_sprite_bare(const ElSprite *sprite);

/* Decodes those of `layers` that the sprite has. Free the picture with el_picture_free. */
EL_API bool el_sprite_get(const ElSprite *sprite, int frame, ElLayerSet layers, ElPicture *picture,
                          ElError *error);

/* Stores a copy of the picture, trimmed to its coverage, and held to the sprite's palette and hard edges.
 * Threads may put different frames at once. */
EL_API bool el_sprite_put(ElSprite *sprite, int frame, const ElPicture *picture, ElError *error);

/* Carries a frame over to a sprite made by el_sprite_create_like: losslessly, unless it must be enlarged.
 * It has its baked shadow again, if reading took one out. Threads may fill different frames at once. */
EL_API bool el_sprite_copy(ElSprite *sprite, int frame, const ElSprite *source, int source_frame,
                           ElError *error);

#endif
