/* Tiny sprites and their files, for tests of the formats and as seeds for fuzzing. Any error fails the test.
 * Free the sprites with el_sprite_free. */
#ifndef TESTS_SUPPORT_SAMPLES_H
#define TESTS_SUPPORT_SAMPLES_H

#include "eyelevel/files.h"

/* A soft-edged disc with a radius in texels, shaded smoothly in every layer. Free it with el_picture_free. */
ElPicture sample_disc(int left, int top, int radius, ElLayerSet layers);

/* Discs of several sizes in an odd box: one passes the box's corner, and frame 2 is empty. */
ElSprite *sample_sprite(ElLayerSet layers, int texel_size, ElStorage storage);

/* Writes into the working folder: hd.anim, hd2.anim, unit.grp, unit.pal, jasc.pal, sheet.json and its
 * pictures, grid.png with grid.json, and flare.txt. */
void save_samples(void);

/* As enter_scratch, with those files in the folder. */
int enter_samples(void **state);

/* Fails the test on an error. `options` may be NULL. */
ElSprite *read_sprite(const char *path, const ElReadOptions *options);
void write_sprite(const ElSprite *sprite, const char *path);

/* Fails the test unless reading fails, with a message that has the file's name and `cause`. */
void assert_refused(const char *path, const ElReadOptions *options, const char *cause);

/* A layer's texel, counted in texels from the frame's corner; zero outside the frame. */
ElPixel frame_texel(const ElSprite *sprite, int frame, ElLayer layer, int x, int y);

/* The largest difference in any channel where either sprite is visible. Fails the test unless their frames
 * have the same flags, and lie on the same texels about the box's centre. */
int sprite_difference(const ElSprite *first, const ElSprite *second, ElLayer layer);

#define assert_pixel(pixel, ...) assert_int_equal(pixel_bits(pixel), pixel_bits((ElPixel){__VA_ARGS__}))
uint32_t pixel_bits(ElPixel pixel);

/* Every layer of a frame. Free it with el_picture_free. */
ElPicture picture_of(const ElSprite *sprite, int frame);

#endif
