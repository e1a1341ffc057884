/* Reading and writing sprites and pictures. Every error names the file. */
#ifndef EYELEVEL_FILES_H
#define EYELEVEL_FILES_H

#include "sprite.h"
#include "system.h"

typedef enum ElFormat {
    EL_FORMAT_NONE,
    EL_FORMAT_ANIM,     /* .anim: StarCraft: Remastered, HD or HD2 */
    EL_FORMAT_GRP,      /* .grp: classic StarCraft */
    EL_FORMAT_PNG,      /* .png: a grid, a single picture, or a sheet whose description lies beside it */
    EL_FORMAT_SHEET,    /* .json: a sheet description */
    EL_FORMAT_FLARE,    /* .txt: a Flare animation */
    EL_FORMAT_ASEPRITE, /* .json: an atlas as Aseprite and TexturePacker describe it; its content tells */
    EL_FORMAT_PATTERN,  /* a path with {heading}, and perhaps {pose} and {animation}, that stands for many
                           pictures */
    EL_FORMAT_PICTURE,  /* .bmp, .gif, .jpg, .jpeg or .tga: as a PNG, but read only */
} ElFormat;

typedef enum ElTurn {
    EL_TURN_UNKNOWN, /* taken as clockwise, until a survey finds otherwise */
    EL_TURN_CLOCKWISE,
    EL_TURN_COUNTER_CLOCKWISE,
} ElTurn;

/* How a picture's cells show poses and directions. A pose's directions are consecutive cells. In a pattern's
 * files the cells are poses; there and in Aseprite's tags, `half_turn`, `first` and `turn` are for numbered
 * headings. */
typedef struct ElGrid {
    int cell_width, cell_height; /* pixels; 0 to find them, if they are evident */
    int directions; /* per pose, up to EL_MAX_DIRECTIONS; 0 takes a row, or the rows that one turn fills */
    bool half_turn; /* they span 180 degrees, both ends included, instead of 360 */
    bool by_rows;   /* cells are counted down the sheet instead of across it */
    double first;   /* the first direction's heading, degrees */
    ElTurn turn;
} ElGrid;

/* All zero is the default. Options that do not apply to a file's format are ignored. */
typedef struct ElReadOptions {
    ElGrid grid;
    const char *palette; /* path of a .grp's palette */
    bool keep_shadows;   /* leave a sheet's baked shadows in, as a conversion should */
} ElReadOptions;

/* All zero is the default. */
typedef struct ElWriteOptions {
    ElFormat format;    /* EL_FORMAT_NONE goes by the path's extension */
    double stored_tilt; /* degrees, put where the first-person mod reads it in an .anim; 0 stores none */
} ElWriteOptions;

/* Where a grid's cells lie along one axis, in pixels. */
typedef struct ElCellAxis {
    int margin, size, spacing;
    int count;
    int far_margin;
} ElCellAxis;

typedef struct ElCells {
    ElCellAxis axes[2]; /* across and down; all zero without a grid */
    bool found;         /* their size was not given */
    bool ruled;         /* there were lines between them */
    int wrapped;        /* the cells to a pose, where poses were found to wrap over rows; otherwise 0 */
} ElCells;

/* What reading found out, for reports. */
typedef struct ElOrigin {
    ElFormat format;     /* EL_FORMAT_NONE for a sprite that was neither read nor made like one that was */
    bool shadow_removed; /* a baked shadow was taken out */
    bool colour_keyed;   /* a backdrop colour was made transparent */
    int palette_size;    /* colours; 0 unless the art is indexed */
    double stored_tilt;  /* degrees, from an .anim or a sheet that was made of one; 0 if it stores none */
    bool eye_level;      /* el_rebuild drew it from below EL_MIN_TILT; an .anim and a description keep this */
    /* The style, which el_rebuild keeps off the model and gives to the frames that it draws: */
    int enlargement;   /* the side in texels of enlarged pixel art's squares; 1 for other art */
    int outline_width; /* of a line drawn round the unit, in texels at the true size; 0 if there is none */
    bool black_edged;  /* the art was rendered over black and cut out */
    bool noisy;        /* its backdrop had been through JPEG */
    ElCells cells;     /* of a grid, or of a pattern's first sheet */
} ElOrigin;

/* The format that a path's extension stands for, in either case; or EL_FORMAT_PATTERN. */
EL_API ElFormat el_format_of(const char *path);

/* The storage that a sprite bound for `format` should have. Either works; this one is faster or better. */
EL_API ElStorage el_format_storage(ElFormat format);

/* A layer's name in files, such as "ao_depth". The string is static. */
EL_API const char *el_layer_name(ElLayer layer);

/* Reads a sprite of any format. `options` may be NULL. It takes a baked shadow out, and finds the art's style
 * (see el_sprite_bare). Fails on a file that is unreadable, damaged or past a limit. Free the result with
 * el_sprite_free. */
EL_API ElSprite *el_sprite_read(const char *path, const ElReadOptions *options, ElError *error);

EL_API ElOrigin el_sprite_origin(const ElSprite *sprite);

/* Adds every file that el_sprite_read would read to `paths`, `path` first, without decoding any picture.
 * A pattern is itself no file, and is left out. Fails on a damaged description. */
EL_API bool el_sprite_inputs(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error);

/* Writes a sprite. A sheet is NAME.png, NAME.json and a picture such as NAME.depth.png for each further
 * layer; into a pipe only the first goes. `options` may be NULL. Fails if the format cannot hold the sprite,
 * or if a sheet's other files would replace something that sheet's description does not list.
 * The files are replaced together or not at all. */
EL_API bool el_sprite_write(const ElSprite *sprite, const char *path, const ElWriteOptions *options,
                            ElError *error);

/* Adds every file that el_sprite_write would write for a sprite with `layers` to `paths`, `path` first.
 * For a pattern they are the files that it could replace. Fails if no sprite can be written under that
 * extension. */
EL_API bool el_sprite_outputs(ElLayerSet layers, const char *path, const ElWriteOptions *options,
                              ElPaths *paths, ElError *error);

/* Writes an HD sprite as an HD .anim and as its half-size HD2 twin, with one frame table and atlas layout.
 * Either path may be NULL, and so may `options`. Fails as el_sprite_write does, and on an HD2 sprite. */
EL_API bool el_sprite_write_twins(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                                  const ElWriteOptions *options, ElError *error);

/* Reads a PNG, BMP, GIF, JPEG or TGA as it is: no colour key or shadow is removed. Free the image with
 * el_image_free. */
EL_API bool el_image_read(const char *path, ElImage *image, ElError *error);

/* Writes a PNG, whatever the extension. */
EL_API bool el_image_write(const ElImage *image, const char *path, ElError *error);

#endif
