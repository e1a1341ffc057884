/* Sprites that are cut from pictures. A grid, a pattern and each kind of text fill in an ElSheet, and one
 * reader cuts it. Errors name the file. */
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

/* The picture of a plane that goes with the one at `path`, such as NAME.depth.png. Release it with free. */
char *el_plane_path(const char *path, ElPlane plane, ElError *error);

/* What a frame's name says, from which el_sheet_arrange finds its pose and its heading. */
typedef struct ElNaming {
    int animation;  /* counts the sheet's `names` */
    double heading; /* NAN for none */
    bool is_number; /* the heading is not yet in degrees */
    double step;    /* orders the frames of one heading; so does `place`, where it is equal */
    int place;
    bool blank;
    double milliseconds;
    ElLoop loop;
    bool backwards;
} ElNaming;

typedef struct ElCut {
    const char *files[EL_PLANE_COUNT]; /* NULL where there is no such picture */
    bool whole;                        /* the frame is all of its picture */
    ElRectangle area;
    bool rotated;        /* the picture has it a quarter turn clockwise, with its width and height swapped */
    bool needs_rows;     /* there is no such frame if the picture is only one cell tall */
    int picture_size[2]; /* of its colour picture, once that is read */
    double pivot[2];     /* the unit's position from the area's corner; NAN for its centre */
    int pose;
    double heading;
    uint32_t flags;
    bool copied;
    ElLabel label;
    ElNaming naming;
    int frame; /* that it shows, in a sheet that is written */
} ElCut;

typedef struct ElSheet {
    const char *name;     /* the file that said all this; borrowed */
    const ElBuffer *file; /* its bytes, if it is itself the picture */
    ElCut common;         /* what a new cut starts from */
    ElGrid grid;          /* makes the cuts, if there are none */
    bool in_cells;        /* its pictures may have ruled lines */
    ElCells cells;
    ElCut *cuts;
    int count;
    int box[2];      /* 0 to fit the frames */
    double reach[2]; /* of a fitted box from its centre, at least */
    int texel_size;
    bool turn_unknown;
    ElShadowRule shadow;
    bool unstyled;      /* no style is to be looked for */
    ElPixel colour_key; /* transparent to look for one */
    bool eye_level;
    double stored_tilt;
    double ground[2]; /* from the pivot; NAN if it is not known */
    ElFormat format;  /* where the content tells it */
    ElForm form;
    ElAnimations animations;
    ElPaths names;    /* of animations that are not yet arranged */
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

/* Such a name without its folders. */
const char *el_sheet_last_part(const char *name);

/* Moves a new path into the sheet's keeping. Fails on NULL. */
const char *el_sheet_keep(ElSheet *sheet, char *path, ElError *error);

/* Adds the files that the sheet names to `paths`. */
bool el_sheet_files(const ElSheet *sheet, ElPaths *paths, ElError *error);

/* The cuts, ordered by their file for `plane`; those with none come first. Release the list with free. */
typedef struct ElFiledCut {
    const char *file;
    int index;
} ElFiledCut;
ElFiledCut *el_sheet_by_file(const ElSheet *sheet, ElPlane plane, ElError *error);

/* Whether any of its fields is set. */
static inline bool el_grid_is_given(const ElGrid *grid) {
    return grid->cell_width != 0 || grid->cell_height != 0 || grid->directions != 0 || grid->half_turn ||
           grid->by_rows || grid->first != 0 || grid->turn != EL_TURN_UNKNOWN;
}

/* grid.c: gives the sprite the layout of the cuts, if they are cells of one picture of that size. */
void el_grid_recognise(const ElSheet *sheet, int width, int height, ElSprite *sprite);

/* description.c */
bool el_description_parse(ElJson root, ElSheet *sheet, ElError *error);
bool el_description_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error);

/* The members of an object that tell of a rebuild: whether it is at eye level, and where the ground is. */
bool el_description_read_result(ElJson object, ElSheet *sheet, ElError *error);
json_t *el_description_with_result(json_t *object, const ElSheet *sheet);

/* Whether text that may be damaged was written as one. A zero byte follows it. */
bool el_description_resembles(const ElBuffer *text, ElError *error);

/* Whether the document names the picture at `path` as its own. */
bool el_description_is_for(ElJson root, const char *path);

/* sheet_read.c. Free the result with el_sprite_free. */
ElSprite *el_sheet_read(ElSheet *sheet, bool keep_shadows, ElError *error);

/* A kind of text that is written beside a sheet's pictures. */
typedef struct ElSheetText {
    const char *extension;
    bool has_layers, always_packed;
    /* The sheet has a cut for each frame. Errors name no file. */
    bool (*print)(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error);
} ElSheetText;

/* sheet_write.c: as in ElSpriteFormat. */
bool el_sheet_outputs(const ElSheetText *kind, ElLayerSet layers, const char *path, ElPaths *paths,
                      ElError *error);
bool el_sheet_encode(const ElSheetText *kind, const ElSprite *sprite, const char *path,
                     const ElWriteOptions *options, ElFiles *files, ElError *error);

#endif
