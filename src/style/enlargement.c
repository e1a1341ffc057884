/* Enlarged art changes only between its squares, so the factor is the greatest common divisor of the gaps
 * between the lines where a frame changes. Each frame may have its own phase. */
#include "style/enlargement.h"

#include "sprite/backdrop.h"

enum {
    LARGEST_FACTOR = 16,
    /* Gaps of one square that some frame must have, both across and down. A few flat shapes can share a
     * divisor by chance. */
    FEWEST_GAPS = 5,
};

typedef enum Axis {
    ACROSS,
    DOWN,
} Axis;

static int side_of(ElImage image, Axis axis) {
    return axis == ACROSS ? image.width : image.height;
}

/* The first column (or row) after `line` that differs from the one before it; the image's side if none does.
 */
static int next_change(ElImage image, Axis axis, int line) {
    int along = axis == ACROSS ? image.width : 1;
    int over = axis == ACROSS ? 1 : image.width;
    while (++line < side_of(image, axis)) {
        const ElPixel *pixel = image.pixels + line * over;
        for (int i = 0; i < side_of(image, axis == ACROSS ? DOWN : ACROSS); i++) {
            if (!el_is_alike(pixel[i * along], pixel[i * along - over], 0)) {
                return line;
            }
        }
    }
    return side_of(image, axis);
}

static int common_divisor(int a, int b) {
    while (b > 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Takes the gaps into `divisor`, and counts those that equal it. A frame's border may cut through squares, so
 * it starts no gap. */
static int measure_gaps(ElImage image, Axis axis, int *divisor) {
    int count = 0;
    int line = next_change(image, axis, 0);
    for (int next = 0; *divisor != 1 && (next = next_change(image, axis, line)) < side_of(image, axis);
         line = next) {
        int common = common_divisor(next - line, *divisor);
        count = (common == *divisor ? count : 0) + (next - line == common);
        *divisor = common;
    }
    return count;
}

/* Texels by which the frame's border cuts into its first squares. */
static int cut_texels(ElImage image, Axis axis, int factor) {
    return (factor - next_change(image, axis, 0) % factor) % factor;
}

ElEnlargement el_enlargement_find(const ElSprite *sprite) {
    int factor = 0;
    int clearest = 0;
    int most_gaps = 0;
    for (int i = 0; i < sprite->frame_count && factor != 1; i++) {
        ElImage image = el_sprite_colours(sprite, i);
        int before = factor;
        int across = measure_gaps(image, ACROSS, &factor);
        int gaps = el_min(across, measure_gaps(image, DOWN, &factor));
        if (gaps > most_gaps || factor != before) {
            most_gaps = gaps;
            clearest = i;
        }
    }
    if (factor < 2 || factor > LARGEST_FACTOR || most_gaps < FEWEST_GAPS) {
        return (ElEnlargement){.factor = 1};
    }
    ElImage image = el_sprite_colours(sprite, clearest);
    const ElFrame *frame = &sprite->frames[clearest];
    int square = factor * sprite->texel_size;
    return (ElEnlargement){factor,
                           (frame->left - cut_texels(image, ACROSS, factor) * sprite->texel_size) % square,
                           (frame->top - cut_texels(image, DOWN, factor) * sprite->texel_size) % square};
}

typedef struct Reduction {
    int factor, texel_size;
} Reduction;

/* Takes each square's middle texel, since the layers besides the colours may be finer. */
static bool reduce(const void *context, int frame, ElPicture *picture, ElError *error) {
    (void)frame;
    const Reduction *reduction = context;
    int factor = reduction->factor;
    int cut_x = cut_texels(el_layer_image(picture, EL_DIFFUSE), ACROSS, factor);
    int cut_y = cut_texels(el_layer_image(picture, EL_DIFFUSE), DOWN, factor);
    ElPicture small;
    if (!el_picture_create(&small, (cut_x + picture->width + factor - 1) / factor,
                           (cut_y + picture->height + factor - 1) / factor, el_picture_layers(picture),
                           error)) {
        return false;
    }
    small.left = picture->left - cut_x * reduction->texel_size;
    small.top = picture->top - cut_y * reduction->texel_size;
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        for (int i = 0; small.layers[layer] && i < small.width * small.height; i++) {
            int x = el_clamp(i % small.width * factor + factor / 2 - cut_x, 0, picture->width - 1);
            int y = el_clamp(i / small.width * factor + factor / 2 - cut_y, 0, picture->height - 1);
            small.layers[layer][i] = picture->layers[layer][y * picture->width + x];
        }
    }
    el_picture_replace(picture, &small);
    return true;
}

ElSprite *el_enlargement_remove(const ElSprite *sprite, int factor, ElError *error) {
    return el_sprite_map(sprite, sprite->texel_size * factor, reduce,
                         &(Reduction){factor, sprite->texel_size}, error);
}

bool el_enlargement_draw(ElPicture *picture, int factor, ElError *error) {
    ElPicture large;
    if (!el_picture_enlarge(picture, factor, false, &large, error)) {
        return false;
    }
    large.left = picture->left;
    large.top = picture->top;
    el_picture_replace(picture, &large);
    return true;
}
