/* Models and rebuilds of procedural units (see units.h). Any error fails the test. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "eyelevel/rebuild.h"

typedef struct Specimen {
    ElSprite *sprite;
    ElSurvey survey; /* made with the true calibration given */
} Specimen;

Specimen make_specimen(const char *scene);
void free_specimen(Specimen *specimen);

/* The first pose. Free it with el_model_free. */
ElModel *carve_scene(const char *scene);

/* Free the result with el_sprite_free. */
ElSprite *rebuild_specimen(const Specimen *specimen, ElRebuildOptions options);

#endif
