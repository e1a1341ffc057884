/* Laying rectangles side by side in rows, which waste little if the tallest come first. */
#ifndef EL_CORE_SHELVES_H
#define EL_CORE_SHELVES_H

#include "core/vector.h"

/* Start it zeroed but for `longest`. */
typedef struct ElShelves {
    int longest;       /* that a row may be, unless one rectangle alone is longer */
    int width, height; /* of what has been placed */
    int left, top;     /* where the open row goes on */
} ElShelves;

/* Gives the corner of the next rectangle. */
static inline void el_shelves_place(ElShelves *shelves, int width, int height, int *left, int *top) {
    if (shelves->left > 0 && shelves->left + width > shelves->longest) {
        shelves->left = 0;
        shelves->top = shelves->height;
    }
    *left = shelves->left;
    *top = shelves->top;
    shelves->left += width;
    shelves->width = el_max(shelves->width, shelves->left);
    shelves->height = el_max(shelves->height, shelves->top + height);
}

#endif
