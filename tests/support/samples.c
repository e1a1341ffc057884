#include "samples.h"

#include "scratch.h"
#include "sprite/palette.h"
#include "sprite/picture.h"
#include "testing.h"

#include <math.h>

static ElPixel disc_texel(ElLayer layer, int x, int y, uint8_t alpha) {
    uint8_t shade = (uint8_t)(60 + 3 * x + y);
    switch (layer) {
    case EL_TEAMCOLOR:
        return y % 3 == 0 ? EL_TEAM_WHITE : (ElPixel){0};
    case EL_NORMAL:
        return (ElPixel){shade, 0, 0, (uint8_t)(200 - 4 * y)};
    case EL_AO_DEPTH:
        return (ElPixel){0, shade, 0, (uint8_t)(100 + 2 * y)};
    case EL_EMISSIVE:
    case EL_SPECULAR:
        return (ElPixel){shade, shade, 40, UINT8_MAX};
    default:
        return (ElPixel){shade, (uint8_t)(shade + 50), 200, alpha};
    }
}

ElPicture sample_disc(int left, int top, int radius, ElLayerSet layers) {
    ElError error = {0};
    ElPicture picture;
    int side = 2 * radius + 4;
    assert_true(el_picture_create(&picture, side, side, layers | EL_LAYER_BIT(EL_DIFFUSE), &error));
    picture.left = left;
    picture.top = top;
    for (int i = 0; i < side * side; i++) {
        int x = i % side;
        int y = i / side;
        double coverage = radius + 0.5 - hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0);
        for (ElLayer layer = 0; coverage > 0 && layer < EL_LAYER_COUNT; layer++) {
            if (picture.layers[layer]) {
                picture.layers[layer][i] =
                    disc_texel(layer, x, y, (uint8_t)ceil(UINT8_MAX * fmin(coverage, 1)));
            }
        }
    }
    return picture;
}

ElSprite *sample_sprite(ElLayerSet layers, int texel_size, ElStorage storage) {
    static const int DISCS[4][3] = {{3, 4, 3}, {-7, -4, 2}, {0, 0, 0}, {8, 1, 5}};
    ElError error = {0};
    ElSprite *sprite = el_sprite_create(23, 19, layers, 4, storage, &error);
    assert_non_null(sprite);
    sprite->texel_size = texel_size;
    for (int i = 0; i < sprite->frame_count; i++) {
        ElPicture disc = sample_disc(DISCS[i][0], DISCS[i][1], DISCS[i][2], layers);
        assert_true(el_sprite_put(sprite, i, &disc, &error));
        sprite->frames[i].flags = (uint32_t)(8 * i + 1);
        el_picture_free(&disc);
    }
    return sprite;
}

static void save_sprite(const char *path, ElLayerSet layers, int texel_size) {
    ElSprite *sprite = sample_sprite(layers, texel_size, EL_STORE_EXACT);
    write_sprite(sprite, path);
    el_sprite_free(sprite);
}

static void save_classic(void) {
    static const uint8_t GRP[] = {
        2,    0,  8,  0, 6,  0,          /* two frames in a box of 8 x 6 */
        1,    2,  5,  2, 22, 0,    0, 0, /* 5 x 2 at (1, 2) */
        3,    0,  5,  2, 22, 0,    0, 0, /* the same data at (3, 0) */
        4,    0,  10, 0,                 /* where its rows start */
        0x81, 3,  20, 8, 15, 0x81,       /* skip one, three entries, skip one */
        0x47, 30,                        /* seven of one entry, which is two too many */
    };
    save_bytes("unit.grp", GRP, sizeof GRP);
    ElBuffer raw = {0};
    ElBuffer jasc = {0};
    el_buffer_print(&jasc, "JASC-PAL\r\n0100\r\n256\r\n");
    for (int i = 0; i < EL_PALETTE_SIZE; i++) {
        el_buffer_add(&raw, (uint8_t[]){(uint8_t)i, 100, (uint8_t)(255 - i)}, 3);
        el_buffer_print(&jasc, "%d 100 %d\r\n", i, 255 - i);
    }
    save_bytes("unit.pal", raw.data, raw.size);
    save_bytes("jasc.pal", jasc.data, jasc.size);
    el_buffer_free(&raw);
    el_buffer_free(&jasc);
}

/* Four columns and two rows of 8 x 8 cells. Each has a square whose red is ten times the cell's number. */
static void save_grid(void) {
    ElError error = {0};
    ElImage image;
    assert_true(el_image_create(&image, 32, 16, &error));
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            bool inside = x % 8 >= 2 && x % 8 < 6 && y % 8 >= 2 && y % 8 < 7;
            image.pixels[y * image.width + x] =
                inside ? (ElPixel){(uint8_t)(10 * (y / 8 * 4 + x / 8)), 200, 90, UINT8_MAX} : (ElPixel){0};
        }
    }
    assert_true(el_image_write(&image, "grid.png", &error));
    el_image_free(&image);
}

void save_samples(void) {
    save_sprite("hd.anim", EL_LAYER_BIT(EL_TEAMCOLOR), 1);
    save_sprite("hd2.anim", EL_ALL_LAYERS, 2);
    save_sprite("sheet.json", EL_LAYER_BIT(EL_NORMAL) | EL_LAYER_BIT(EL_AO_DEPTH), 2);
    save_classic();
    save_grid();
    save_text(
        "grid.json",
        "{'image': 'grid.png', 'teamcolor': 'grid.png', 'shadow': [0, 200, 90], 'colour_key': [1, 2, 3],"
        " 'grid': {'cell': [8, 8], 'directions': 4, 'first': 'S', 'turn': 'counter-clockwise',"
        " 'half_turn': false, 'by_rows': false}}");
    save_text("flare.txt",
              "image=images/enemies/grid.png\nrender_size=4,2\nrender_offset=2,1\n\n"
              "[stance]\nframes=1\nduration=533ms\nframe=0,0,2,2,4,5,1,5\nframe=0,2,10,2,4,5,3,4\n\n"
              "# a plain grid\n[run]\nposition=1\nframes=2\n");
}

ElSprite *read_sprite(const char *path, const ElReadOptions *options) {
    ElError error = {0};
    ElSprite *sprite = el_sprite_read(path, options, &error);
    assert_string_equal(error.message, "");
    assert_non_null(sprite);
    return sprite;
}

void write_sprite(const ElSprite *sprite, const char *path) {
    ElError error = {0};
    bool written = el_sprite_write(sprite, path, NULL, &error);
    assert_string_equal(error.message, "");
    assert_true(written);
}

void assert_refused(const char *path, const ElReadOptions *options, const char *cause) {
    ElError error = {0};
    assert_null(el_sprite_read(path, options, &error));
    assert_says(error.message, path);
    assert_says(error.message, cause);
}

ElPicture picture_of(const ElSprite *sprite, int frame) {
    ElError error = {0};
    ElPicture picture;
    assert_true(el_sprite_get(sprite, frame, EL_ALL_LAYERS, &picture, &error));
    return picture;
}

static ElPixel texel_of(const ElPicture *picture, ElLayer layer, int x, int y) {
    bool inside = x >= 0 && x < picture->width && y >= 0 && y < picture->height;
    return inside ? picture->layers[layer][y * picture->width + x] : (ElPixel){0};
}

ElPixel frame_texel(const ElSprite *sprite, int frame, ElLayer layer, int x, int y) {
    ElPicture picture = picture_of(sprite, frame);
    ElPixel texel = texel_of(&picture, layer, x, y);
    el_picture_free(&picture);
    return texel;
}

/* Over the texels that `from` shows. `to`'s corner lies (dx, dy) texels further on. */
static int picture_difference(const ElPicture *from, const ElPicture *to, int dx, int dy, ElLayer layer) {
    int largest = 0;
    for (int i = 0; i < from->width * from->height; i++) {
        ElPixel a = from->layers[layer][i];
        ElPixel b = texel_of(to, layer, i % from->width - dx, i / from->width - dy);
        int differences[4] = {abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)};
        for (int channel = 0; from->layers[EL_DIFFUSE][i].a > 0 && channel < 4; channel++) {
            largest = differences[channel] > largest ? differences[channel] : largest;
        }
    }
    return largest;
}

int sprite_difference(const ElSprite *first, const ElSprite *second, ElLayer layer) {
    assert_int_equal(first->frame_count, second->frame_count);
    assert_int_equal(first->texel_size, second->texel_size);
    int largest = 0;
    for (int i = 0; i < first->frame_count; i++) {
        ElPicture a = picture_of(first, i);
        ElPicture b = picture_of(second, i);
        int halves = 2 * first->texel_size;
        int dx = 2 * (b.left - a.left) - second->box_width + first->box_width;
        int dy = 2 * (b.top - a.top) - second->box_height + first->box_height;
        assert_true(a.width == 0 || (dx % halves == 0 && dy % halves == 0));
        assert_int_equal(first->frames[i].flags, second->frames[i].flags);
        largest = (int)fmax(largest, fmax(picture_difference(&a, &b, dx / halves, dy / halves, layer),
                                          picture_difference(&b, &a, -dx / halves, -dy / halves, layer)));
        el_picture_free(&a);
        el_picture_free(&b);
    }
    return largest;
}

uint32_t pixel_bits(ElPixel pixel) {
    return (uint32_t)pixel.r << 24 | (uint32_t)pixel.g << 16 | (uint32_t)pixel.b << 8 | pixel.a;
}

int enter_samples(void **state) {
    int result = enter_scratch(state);
    if (result == 0) {
        save_samples();
    }
    return result;
}
