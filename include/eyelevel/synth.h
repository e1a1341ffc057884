/* Procedural units, whose camera and true look from any elevation are known. See docs/synth.md. */
#ifndef EYELEVEL_SYNTH_H
#define EYELEVEL_SYNTH_H

#include "survey.h"

typedef struct ElScene ElScene;

typedef struct ElSynthOptions {
    /* NAN (the default) draws the unit as a game would hold it: through the scene's camera, with its flaws.
     * Degrees from -90 to 90 draw its true view from there, flawless and standing on the same ground. */
    double elevation;
    ElStorage storage; /* default EL_STORE_EXACT */
    ElProgress progress;
} ElSynthOptions;

/* Reads a JSON scene. Fails on an unknown key or an impossible value. Free it with el_scene_free. */
EL_API ElScene *el_scene_read(const char *path, ElError *error);

/* The same, from `size` bytes of text. */
EL_API ElScene *el_scene_parse(const char *text, size_t size, ElError *error);
EL_API void el_scene_free(ElScene *scene);

/* What a faultless calibration of the scene's unit would find. */
EL_API ElCalibration el_scene_calibration(const ElScene *scene);

EL_API ElSynthOptions el_synth_defaults(void);

/* Draws every pose in every direction, and the stills. The same scene always gives the same texels.
 * Fails on an elevation out of range. Free the result with el_sprite_free. */
EL_API ElSprite *el_synth(const ElScene *scene, const ElSynthOptions *options, ElError *error);

#endif
