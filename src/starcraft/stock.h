/* StarCraft's own units and buildings, as their files are named. */
#ifndef EL_STARCRAFT_STOCK_H
#define EL_STARCRAFT_STOCK_H

#include "eyelevel/base.h"

enum {
    EL_HD_PER_CLASSIC = 4 /* pixels */
};

typedef struct ElStockImage {
    const char *name; /* as players call it */
    const char *grp;  /* its classic file's name, with no extension; empty if another image has that too */
    int number;       /* the NNN of main_NNN.anim */
} ElStockImage;

/* These give NULL for anything else, such as a shadow or an effect. The images are static. */
const ElStockImage *el_stock_image(int number);

/* By a file's name, in either case: main_NNN with any extension, or a classic name with .grp. */
const ElStockImage *el_stock_image_at(const char *path);

/* The hull that a turret is drawn on. Here and below, `image` may be NULL. */
const ElStockImage *el_stock_parent(const ElStockImage *image);

/* Whether it is a turret or has one. */
bool el_stock_is_paired(const ElStockImage *image);

/* A turret's mount (see ElCalibrationFile) in classic pixels; zero where it is not known. */
ElVector el_stock_mount(const ElStockImage *image);

/* The rest of a path after the game's folders "anim" and "HD2": a file's name, after its skin's if it has
 * one. */
const char *el_path_in_skin(const char *path);

/* Whether one of its folders is called HD2. */
bool el_is_under_hd2(const char *path);

/* Whether the paths differ only by a folder called HD2, as they do in the game. */
bool el_is_in_twin_folder(const char *hd2, const char *hd);

#endif
