/* Pixel-art buildings: one picture and a table of its horizontal bands make a voxel model. */
#ifndef EYELEVEL_BANDS_H
#define EYELEVEL_BANDS_H

#include "model.h"

enum {
    EL_MAX_ART_SIDE = 512, /* pixels of the building once its enlargement is undone; also the most depth */
    EL_MAX_BANDS = 64,
    EL_MAX_THICKNESS = 10, /* voxels of a thin band */
};

/* A building cut out of its picture. */
typedef struct ElArt {
    ElImage image;   /* at its own pixel size and trimmed; opaque in the silhouette, else all zero */
    int enlargement; /* file pixels per pixel of the art */
    int left, top;   /* pixels of the art that were trimmed away */
} ElArt;

typedef enum ElBandKind {
    EL_BAND_WALL,  /* extruded through the depth */
    EL_BAND_LEDGE, /* a wall that stands proud at front and back */
    EL_BAND_ROOF,  /* seen from above, and laid flat */
    EL_BAND_TRAY,  /* an open box seen from above */
    EL_BAND_ROUND, /* revolved */
    EL_BAND_THIN,  /* a card */
    EL_BAND_KIND_COUNT,
} ElBandKind;

typedef struct ElBand {
    ElBandKind kind;
    int first, last; /* rows from the building's top, inclusive */
    int thickness;   /* voxels of a thin band, 1 to EL_MAX_THICKNESS */
} ElBand;

typedef struct ElBandTable {
    int depth; /* voxels from the front wall to the back wall, 1 to EL_MAX_ART_SIDE */
    int count;
    ElBand bands[EL_MAX_BANDS]; /* in any order; together they cover every row once */
} ElBandTable;

/* What the pixels say of one band. A figure that its kind does not have is 0. */
typedef struct ElBandMeasures {
    int width;         /* pixels from its leftmost to its rightmost */
    int height;        /* voxels that it stands */
    int panes;         /* of a wall, ledge or thin band */
    int period;        /* rows after which a roof's pattern repeats */
    int taper_rows;    /* rows over which a roof's outline widens, at the end where that takes longer */
    int taper_columns; /* columns that it gains at that end */
    int arc_rows;      /* rows of a round band's upper arc */
} ElBandMeasures;

typedef struct ElArtMeasures {
    int width, depth, height;           /* of the model, in voxels */
    int voxels;                         /* how many are solid */
    int panes;                          /* in all bands */
    ElBandMeasures bands[EL_MAX_BANDS]; /* in the table's order */
} ElArtMeasures;

/* Reads a PNG, undoes its enlargement and finds its silhouette. `mask_path` may be NULL, or name a PNG whose
 * opaque (or, without transparency, whose non-background) pixels are the object. Fails on a file that cannot
 * be read, a mask of another size, an empty silhouette or one past EL_MAX_ART_SIDE.
 * Free the art with el_art_free. */
EL_API bool el_art_read(const char *path, const char *mask_path, ElArt *art, ElError *error);
EL_API void el_art_free(ElArt *art);

/* Reads a JSON band table for `art`. Fails, naming the band, on rows that overlap, leave a gap or pass the
 * building's end, and on unknown keys and kinds. The table needs no freeing. */
EL_API bool el_band_table_read(const char *path, const ElArt *art, ElBandTable *table, ElError *error);

/* The word for a kind in a table. The text is static. */
EL_API const char *el_band_kind_name(ElBandKind kind);

/* Builds the model, its front facing -y: heading 0 shows the picture's side. `measures` may be NULL. Fails
 * on a table that does not fit the art. The model borrows nothing. Free it with el_model_free. */
EL_API ElModel *el_model_from_bands(const ElArt *art, const ElBandTable *table, ElArtMeasures *measures,
                                    ElError *error);

#endif
