/* Sprites that are cut from PNG pictures. A grid, a JSON description and Flare's text each fill in an
 * ElSheet, and one reader cuts it. Errors name the file. */
#ifndef EL_FORMATS_SPRITES_SHEET_H
#define EL_FORMATS_SPRITES_SHEET_H

#include "formats/json.h"
#include "sprite/store.h"

/* The pictures of a sheet. They hold the layers as image editors expect them. */
typedef enum ElPlane {
    EL_PLANE_DIFFUSE,
    EL_PLANE_BRIGHT,
    EL_PLANE_TEAMCOLOR,
    EL_PLANE_EMISSIVE,
    EL_PLANE_NORMAL,
    EL_PLANE_SPECULAR,
    EL_PLANE_DEPTH,
    EL_PLANE_OCCLUSION,
    EL_PLANE_COUNT,
} ElPlane;

/* Their keys in a description; it ends with NULL. */
extern const char *const EL_PLANE_NAMES[EL_PLANE_COUNT + 1];

ElLayer el_plane_layer(ElPlane plane);

/* The plane's pixel for a texel of its layer, and the texel after taking in such a pixel. */
ElPixel el_plane_show(ElPlane plane, ElPixel texel);
ElPixel el_plane_take(ElPlane plane, ElPixel pixel, ElPixel texel);

typedef struct ElCut {
    const char *files[EL_PLANE_COUNT]; /* NULL where there is no such picture */
    bool whole;                        /* the frame is all of its picture */
    ElRectangle area;
    int picture_size[2]; /* of its colour picture, once that is read */
    double pivot[2];     /* the unit's position from the area's corner; NAN for its centre */
    int pose;
    double heading;
    uint32_t flags;
} ElCut;

typedef struct ElSheet {
    const char *name;     /* the file that said all this; borrowed */
    const ElBuffer *file; /* its bytes, if it is itself the picture */
    ElCut common;         /* what a new cut starts from */
    ElGrid grid;          /* makes the cuts, if there are none */
    ElCut *cuts;
    int count;
    int box[2]; /* 0 to fit the frames */
    int texel_size;
    bool turn_unknown;
    ElShadowRule shadow;
    bool unstyled;      /* no style is to be looked for */
    ElPixel colour_key; /* transparent to look for one */
    bool eye_level;
    double stored_tilt;
    ElAnimations animations;
    ElPaths includes; /* further texts that were read */
    ElPool strings;
} ElSheet;

/* A sheet with no cuts. Free it with el_sheet_free, after a failure too. */
ElSheet el_sheet_start(const char *name);
void el_sheet_free(ElSheet *sheet);

/* Adds a copy of the common cut. The pointer lasts until the next is added. */
ElCut *el_sheet_add(ElSheet *sheet, ElError *error);

/* As el_animations_add, with the sheet's name in errors. */
ElAnimation *el_sheet_add_animation(ElSheet *sheet, const char *name, ElLoop loop, int step_count,
                                    ElError *error);

/* The path of a file that the sheet names, with either kind of slash. Release it with free. */
char *el_sheet_path(const ElSheet *sheet, const char *name, ElError *error);

/* Moves a new path into the sheet's keeping. Fails on NULL. */
const char *el_sheet_keep(ElSheet *sheet, char *path, ElError *error);

/* Adds the files that the sheet names to `paths`, which is not empty. */
bool el_sheet_files(const ElSheet *sheet, ElPaths *paths, ElError *error);

/* The cuts, ordered by their file for `plane`; those with none come first. Release the list with free. */
typedef struct ElFiledCut {
    const char *file;
    int index;
} ElFiledCut;
ElFiledCut *el_sheet_by_file(const ElSheet *sheet, ElPlane plane, ElError *error);

/* grid.c: adds a cut for each cell of the sheet's grid that holds a frame. */
bool el_grid_cut(ElSheet *sheet, ElImage picture, ElError *error);

/* grid.c: gives the sprite the layout of the cuts, if they are cells of one picture of that size. */
void el_grid_recognise(const ElSheet *sheet, int width, int height, ElSprite *sprite);

/* flare.c and description.c */
bool el_flare_parse(const uint8_t *text, size_t size, ElSheet *sheet, ElError *error);
bool el_description_parse(ElJson root, ElSheet *sheet, ElError *error);
void el_description_print(const ElSheet *sheet, const ElAnimations *animations, ElBuffer *text);

/* Whether text that may be damaged was written as one of those. A zero byte follows it. */
bool el_flare_resembles(const ElBuffer *text, ElError *error);
bool el_description_resembles(const ElBuffer *text, ElError *error);

/* Whether the document names the picture at `path` as its own. */
bool el_description_is_for(ElJson root, const char *path);

/* sheet_read.c. Free the result with el_sprite_free. */
ElSprite *el_sheet_read(ElSheet *sheet, bool keep_shadows, ElError *error);

/* sheet_write.c: as in ElSpriteFormat. */
bool el_sheet_outputs(ElLayerSet layers, const char *path, ElPaths *paths, ElError *error);
bool el_sheet_encode(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                     ElError *error);

#endif
