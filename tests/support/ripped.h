/* Sprites in the forms that other games and rippers store them in. Any error fails the test. */
#ifndef TESTS_SUPPORT_RIPPED_H
#define TESTS_SUPPORT_RIPPED_H

#include "eyelevel/files.h"

/* In the kind that the extension names: .png, .bmp, .tga or .jpg. The folder is made too. */
void save_picture(const char *path, ElImage image);

/* Writes beside the files of save_samples: keyed.bmp, keyed.tga and keyed.jpg, which are grid.png on magenta;
 * dot.gif; atlas.json, which is Aseprite's for grid.png; and each cell as walk/{heading}/{pose}.png. */
void save_ripped_samples(void);

/* As enter_samples, with those files too. */
int enter_ripped_samples(void **state);

/* Fails the test unless the animations, each as "name loop pose/frame@milliseconds ...;", are `expected`. */
void assert_animations(const ElSprite *sprite, const char *expected);

#endif
