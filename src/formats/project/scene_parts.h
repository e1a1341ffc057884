/* The half of a scene file that says what the unit is made of. */
#ifndef EL_FORMATS_PROJECT_SCENE_PARTS_H
#define EL_FORMATS_PROJECT_SCENE_PARTS_H

#include "formats/json.h"
#include "synth/scene.h"

/* Reads "materials", "joints" and "parts", at the scene's scale. */
bool el_scene_read_body(ElJson root, ElScene *scene, ElError *error);

/* Finds a joint by its name, once the joints are read. A failure is reported at `at`. */
bool el_scene_find_joint(ElJson root, const char *name, ElJson at, int *joint, ElError *error);

/* As el_json_number and el_json_numbers, but multiplying what they read by `scale`. */
bool el_scene_number(ElJson at, double low, double high, float scale, float *number, ElError *error);
bool el_scene_vector(ElJson at, float scale, ElVector *vector, ElError *error);

#endif
