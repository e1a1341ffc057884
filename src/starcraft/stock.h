/* StarCraft's own units and buildings, as their files are named. */
#ifndef EL_STARCRAFT_STOCK_H
#define EL_STARCRAFT_STOCK_H

typedef struct ElStockImage {
    const char *name; /* as players call it */
    const char *grp;  /* its classic file's name, with no extension; empty if another image has that too */
    int number;       /* the NNN of main_NNN.anim */
} ElStockImage;

/* These give NULL for anything else, such as a shadow or an effect. The images are static. */
const ElStockImage *el_stock_image(int number);

/* By a file's name, in either case: main_NNN with any extension, or a classic name with .grp. */
const ElStockImage *el_stock_image_at(const char *path);

/* The hull that a turret is drawn on. `image` may be NULL. */
const ElStockImage *el_stock_parent(const ElStockImage *image);

#endif
