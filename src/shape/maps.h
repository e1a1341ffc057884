/* The steps that fill a view's maps from its frame. */
#ifndef EL_SHAPE_MAPS_H
#define EL_SHAPE_MAPS_H

#include "core/dispatch.h"
#include "shape/view.h"

/* Fills texels and coverage, and leaves the depth layer's levels in `depth`. */
EL_DECLARE_KERNEL(void, el_unpack_frame, (ElView * view, const ElPicture *frame));

/* Fills `outline` from the coverage. Uses `trust` and `front` as scratch. */
EL_DECLARE_KERNEL(void, el_measure_outline, (ElView * view));

/* Turns the levels in `depth` into distances, and fills `trust`. Uses `front` as scratch. */
EL_DECLARE_KERNEL(void, el_read_depth, (ElView * view, const ElDepthScale *scale, float tilt));

/* Carries trusted depth up over the top edges of thick parts. The cone that a hull leaves on a helmet lies on
 * that edge in every view, where nothing else would carve it. */
EL_DECLARE_KERNEL(void, el_extend_depth, (ElView * view));

#endif
