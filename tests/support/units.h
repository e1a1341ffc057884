/* Small procedural units for tests. Scenes (docs/synth.md) may be written with ' for ". Any error fails the
 * test. Free the sprites with el_sprite_free. */
#ifndef TESTS_SUPPORT_UNITS_H
#define TESTS_SUPPORT_UNITS_H

#include "eyelevel/synth.h"

/* The body of a lopsided walker, 44 pixels tall, with a team-coloured chest, a glowing visor and a gun.
 * Its joints are 'body', 'left' and 'right'. Put it among other keys: "{'camera': {'tilt': 40}, " WALKER "}".
 */
#define WALKER                                                                                               \
    "'materials': [{'name': 'suit', 'colour': '#8fa070', 'pattern': 'stripes', 'pattern_colour': "           \
    "'#586848'},"                                                                                            \
    "  {'name': 'chest', 'colour': '#d0d0d0', 'team': true, 'wear': 0.2},"                                   \
    "  {'name': 'visor', 'colour': '#402000', 'glow': '#e09020'}],"                                          \
    "'joints': [{'name': 'body'}, {'name': 'left', 'parent': 'body', 'at': [-5, 0, 19]},"                    \
    "  {'name': 'right', 'parent': 'body', 'at': [5, 0, 19]}],"                                              \
    "'parts': ["                                                                                             \
    "  {'shape': 'box', 'at': [5, 1, 2], 'size': [6, 11, 4], 'joint': 'right', 'mirror': 'left'},"           \
    "  {'shape': 'capsule', 'from': [5, 0, 5], 'to': [5, 0, 19], 'radius': 3, 'material': 'suit',"           \
    "   'joint': 'right', 'mirror': 'left'},"                                                                \
    "  {'shape': 'box', 'at': [0, 0, 26], 'size': [17, 11, 15], 'bevel': 2, 'material': 'chest',"            \
    "   'joint': 'body'},"                                                                                   \
    "  {'shape': 'ellipsoid', 'at': [0, 0, 38], 'size': [11, 11, 12], 'material': 'suit', 'joint': 'body'}," \
    "  {'shape': 'ellipsoid', 'at': [0, 3, 38], 'size': [8, 7, 5], 'material': 'visor', 'joint': 'body'},"   \
    "  {'shape': 'capsule', 'from': [10, -2, 27], 'to': [10, 17, 27], 'radius': 2.5, 'joint': 'body'}]"

/* Two poses for the walker: standing, and in mid stride. */
#define STRIDE "'poses': [{}, {'turn': {'left': [20, 0, 0], 'right': [-20, 0, 0]}}]"

/* NULL and an error for a bad scene. Free it with el_scene_free. */
ElScene *try_scene(const char *text, ElError *error);

/* The unit, with its poses and headings named. `truth` may be NULL. */
ElSprite *synth_unit(const char *text, ElCalibration *truth);

/* The same, with the losses of DXT. */
ElSprite *synth_compressed_unit(const char *text, ElCalibration *truth);

/* The unit with no poses named, as an .anim would give it. */
ElSprite *synth_unlabelled_unit(const char *text, ElCalibration *truth);

/* The unit's true view from an elevation. */
ElSprite *synth_true_view(const char *text, double elevation);

#endif
