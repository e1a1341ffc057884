#include "ripped.h"

#include "eyelevel/animation.h"
#include "samples.h"
#include "scratch.h"
#include "sprite/picture.h"
#include "testing.h"

#define STB_IMAGE_WRITE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang__ /* its JPEG writer shifts bits out of an int */
#pragma clang attribute push(__attribute__((no_sanitize("shift"))), apply_to = function)
#endif
#include <stb/stb_image_write.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

enum {
    JPEG_QUALITY = 90 /* the best at which colour is still stored at half size */
};

void save_picture(const char *path, ElImage image) {
    ElError error = {0};
    assert_true(el_folder_create_for(path, &error));
    if (el_path_has_extension(path, ".bmp")) {
        assert_true(stbi_write_bmp(path, image.width, image.height, 4, image.pixels));
    } else if (el_path_has_extension(path, ".tga")) {
        assert_true(stbi_write_tga(path, image.width, image.height, 4, image.pixels));
    } else if (el_path_has_extension(path, ".jpg")) {
        assert_true(stbi_write_jpg(path, image.width, image.height, 4, image.pixels, JPEG_QUALITY));
    } else {
        assert_true(el_image_write(&image, path, &error));
    }
}

static void save_cells(ElImage grid) {
    static const char *const HEADINGS[] = {"N", "east", "s", "left"};
    for (int i = 0; i < 8; i++) {
        ElPixel pixels[8 * 8];
        char path[32];
        el_image_paste(grid, (ElImage){8, 8, pixels}, -8 * (i % 4), -8 * (i / 4));
        snprintf(path, sizeof path, "walk/%s/%d.png", HEADINGS[i % 4], 9 + i / 4);
        save_picture(path, (ElImage){8, 8, pixels});
    }
}

static void save_atlas(void) {
    ElBuffer text = {0};
    el_buffer_print(&text, "{'frames': {");
    for (int i = 0; i < 8; i++) {
        el_buffer_print(&text,
                        "%s'unit %d.aseprite': {'frame': {'x': %d, 'y': %d, 'w': 4, 'h': 5}, 'duration': %d,"
                        " 'spriteSourceSize': {'x': 2, 'y': 2}, 'sourceSize': {'w': 8, 'h': 8}}",
                        i > 0 ? ", " : "", i, 2 + 8 * (i / 2), 2 + 8 * (i % 2), 50 + 30 * (i % 2));
    }
    el_buffer_print(
        &text, "}, 'meta': {'image': 'C:\\\\art\\\\grid.png', 'layers': ['kept'], 'slices': [{'keys': "
               "[{'frame': 0, 'bounds': {'x': 1, 'y': 1}, 'pivot': {'x': 3, 'y': 6}}]}], 'frameTags': [");
    static const char *const TAGS[] = {"walk_up", "walkRight", "walk-s", "walk_W"};
    for (int i = 0; i < 4; i++) {
        el_buffer_print(&text, "%s{'name': '%s', 'from': %d, 'to': %d, 'direction': 'pingpong'}",
                        i > 0 ? ", " : "", TAGS[i], 2 * i, 2 * i + 1);
    }
    el_buffer_print(&text, "]}}");
    save_text("atlas.json", (const char *)text.data);
    el_buffer_free(&text);
}

void save_ripped_samples(void) {
    /* Two pixels: a transparent one, and a red one. */
    static const char GIF[] =
        "GIF89a\2\0\1\0\x80\0\0\0\0\0\xFF\0\0!\xF9\4\1\0\0\0\0,\0\0\0\0\2\0\1\0\0\2\2\x44\x0A\0;";
    save_bytes("dot.gif", GIF, sizeof GIF - 1);
    ElError error = {0};
    ElImage grid;
    assert_true(el_image_read("grid.png", &grid, &error));
    save_cells(grid);
    save_atlas();
    for (int i = 0; i < grid.width * grid.height; i++) {
        grid.pixels[i] = grid.pixels[i].a > 0 ? grid.pixels[i] : (ElPixel){255, 0, 255, 255};
    }
    save_picture("keyed.bmp", grid);
    save_picture("keyed.tga", grid);
    save_picture("keyed.jpg", grid);
    el_image_free(&grid);
}

int enter_ripped_samples(void **state) {
    int status = enter_samples(state);
    save_ripped_samples();
    return status;
}

void assert_animations(const ElSprite *sprite, const char *expected) {
    int count = 0;
    const ElAnimation *list = el_sprite_animations(sprite, &count);
    ElBuffer text = {0};
    for (int i = 0; i < count; i++) {
        el_buffer_print(&text, "%s %d", list[i].name, (int)list[i].loop);
        for (const ElAnimationStep *step = list[i].steps; step < list[i].steps + list[i].step_count; step++) {
            el_buffer_print(&text, " %d/%d@%g", step->pose, step->frame, 1000 * step->seconds);
        }
        el_buffer_print(&text, ";");
    }
    el_buffer_u8(&text, 0);
    assert_string_equal((char *)text.data, expected);
    el_buffer_free(&text);
}
