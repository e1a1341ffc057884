/* The JSON that Aseprite and TexturePacker write beside an atlas, with its frames as a hash or as an array.
 * Phaser's form of it has a list of "textures", each with its own picture and frames. */
#ifndef EL_FORMATS_SPRITES_ASEPRITE_H
#define EL_FORMATS_SPRITES_ASEPRITE_H

#include "formats/sprites/sheet.h"

/* One frame. Its canvas is the picture that it was trimmed from. */
typedef struct ElAsepriteEntry {
    ElJson json;
    const char *name;
    int page;
    ElRectangle area; /* in the atlas, but with its upright width and height */
    bool rotated;     /* a quarter turn clockwise */
    int corner[2];    /* on the canvas */
    int canvas[2];
    double pivot[2]; /* on the canvas */
    double milliseconds;
} ElAsepriteEntry;

/* The entries borrow the document. Release them with free, after a failure too. */
bool el_aseprite_entries(ElJson root, ElAsepriteEntry **entries, int *count, ElError *error);

/* The object that names a page's pictures: one of the "textures", or else "meta". */
ElJson el_aseprite_page(ElJson root, int page);

/* The key of that object which names a plane's picture. */
static inline const char *el_aseprite_plane_key(ElPlane plane) {
    return plane == EL_PLANE_NORMAL ? "normalMap" : EL_PLANE_NAMES[plane];
}

/* aseprite_names.c: fills in the `naming` of the cuts, which are the entries, from the tags and their own
 * names. */
bool el_aseprite_name(ElJson list, const ElAsepriteEntry *entries, ElSheet *sheet, ElError *error);

bool el_is_aseprite(ElJson root);

/* Whether the document is one, and names the picture at `path` as its own. */
bool el_aseprite_is_for(ElJson root, const char *path);

/* Numbered headings are read by the sheet's grid. */
bool el_aseprite_parse(ElJson root, ElSheet *sheet, ElError *error);

/* As in ElSheetText. */
bool el_aseprite_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error);

#endif
