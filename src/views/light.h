/* The light that was baked into the frames, as second-order spherical harmonics (Ramamoorthi and Hanrahan,
 * 2001). It stays put while the unit turns, so a colour that is borrowed from another direction has to be lit
 * anew. */
#ifndef EL_VIEWS_LIGHT_H
#define EL_VIEWS_LIGHT_H

#include "views/view.h"

enum {
    EL_LIGHT_TERMS = 9
};

/* Brightness as a quadratic in a normal (x, y, z), given in the model's space at heading 0: the terms are
 * 1, x, y, z, xx, zz, xy, xz and yz. It is about 1 on average, and held between two limits. */
typedef struct ElLight {
    float terms[EL_LIGHT_TERMS];
} ElLight;

/* Compares the lit layer with the evenly lit one. Without that and normals, the light is even. */
ElLight el_fit_light(const ElViews *views);

#endif
