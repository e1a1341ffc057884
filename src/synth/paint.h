/* A material's own colour at a point, before any light. */
#ifndef EL_SYNTH_PAINT_H
#define EL_SYNTH_PAINT_H

#include "synth/scene.h"

/* `point` and `normal` are on the solid's own axes, so that the paint moves with it. */
ElVector el_paint(const ElScene *scene, int solid, ElVector point, ElVector normal);

#endif
