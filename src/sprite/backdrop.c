#include "sprite/backdrop.h"

#include "core/memory.h"
#include "sprite/palette.h"
#include "sprite/picture.h"

/* Levels, out of 255. */
enum {
    BRIGHTEST_SHADOW = 40, /* renderers leave black, and painters a dark tint */
    FAINTEST_SHADOW = 24,
    DENSEST_SHADOW = 232,
    SHADOW_UNEVENNESS = 48, /* across three texels; the soft edge of a black part is steeper */
    SHADOW_NOISE = 16,
};

/* A sheet has a shadow if its inside makes up this share of all that is visible. */
static const double SHADOW_SHARE = 0.01;

/* The share of a shadow's inside that is no denser than what counts as its full density. */
static const double DENSITY_QUANTILE = 0.95;

static ElPixel pixel_at(ElImage image, int x, int y) {
    bool inside = x >= 0 && x < image.width && y >= 0 && y < image.height;
    return inside ? image.pixels[el_area(image.width, y) + (size_t)x] : (ElPixel){0};
}

/* The pixel so many steps along the four sides, taken in turn. */
static ElPixel border_pixel(ElImage image, int step) {
    if (step < 2 * image.width) {
        return pixel_at(image, step / 2, step % 2 * (image.height - 1));
    }
    return pixel_at(image, step % 2 * (image.width - 1), step / 2 - image.width);
}

ElPixel el_find_colour_key(ElImage image) {
    for (size_t i = 0; i < el_area(image.width, image.height); i++) {
        if (image.pixels[i].a < UINT8_MAX) {
            return (ElPixel){0};
        }
    }
    /* A trimmed frame touches all four sides, but seldom fills half of them. */
    int length = 2 * (image.width + image.height);
    ElPixel key = {0};
    int lead = 0;
    for (int step = 0; step < length; step++) { /* Boyer and Moore's majority vote */
        key = lead == 0 ? border_pixel(image, step) : key;
        lead += el_same_pixel(border_pixel(image, step), key) ? 1 : -1;
    }
    int votes = 0;
    for (int step = 0; step < length; step++) {
        votes += el_same_pixel(border_pixel(image, step), key);
    }
    return 2 * votes > length ? key : (ElPixel){0};
}

bool el_clear_colour(ElImage image, ElPixel colour) {
    bool found = false;
    for (size_t i = 0; colour.a > 0 && i < el_area(image.width, image.height); i++) {
        if (el_same_pixel(image.pixels[i], colour)) {
            image.pixels[i] = (ElPixel){0};
            found = true;
        }
    }
    return found;
}

static bool is_dark(ElPixel pixel) {
    return pixel.r <= BRIGHTEST_SHADOW && pixel.g <= BRIGHTEST_SHADOW && pixel.b <= BRIGHTEST_SHADOW;
}

static bool is_inside_shadow(ElImage image, int x, int y) {
    int least = UINT8_MAX;
    int most = 0;
    for (int i = 0; i < 9; i++) {
        ElPixel pixel = pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
        if (!is_dark(pixel) || pixel.a < FAINTEST_SHADOW || pixel.a > DENSEST_SHADOW) {
            return false;
        }
        least = pixel.a < least ? pixel.a : least;
        most = pixel.a > most ? pixel.a : most;
    }
    return most - least <= SHADOW_UNEVENNESS;
}

static int clear_sides(ElImage image, int x, int y) {
    return (pixel_at(image, x - 1, y).a == 0) + (pixel_at(image, x + 1, y).a == 0) +
           (pixel_at(image, x, y - 1).a == 0) + (pixel_at(image, x, y + 1).a == 0);
}

/* A dark square of a chessboard whose other squares are clear. */
static bool is_dithered(ElImage image, int x, int y) {
    bool dithered = clear_sides(image, x, y) == 4;
    for (int i = 0; dithered && i < 9; i += 2) {
        ElPixel pixel = pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
        dithered = pixel.a == UINT8_MAX && is_dark(pixel);
    }
    return dithered;
}

typedef struct Evidence {
    double visible, dithered, inside;
    double densities[UINT8_MAX + 1];
} Evidence;

static void gather_evidence(ElImage image, Evidence *evidence) {
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            ElPixel pixel = pixel_at(image, x, y);
            evidence->visible += pixel.a > 0;
            if (pixel.a == 0 || !is_dark(pixel)) {
                continue;
            }
            if (pixel.a == UINT8_MAX) {
                evidence->dithered += is_dithered(image, x, y);
            } else if (is_inside_shadow(image, x, y)) {
                evidence->inside++;
                evidence->densities[pixel.a]++;
            }
        }
    }
}

static int full_density(const Evidence *evidence) {
    int density = 0;
    double fainter = evidence->densities[0];
    while (fainter < DENSITY_QUANTILE * evidence->inside) {
        fainter += evidence->densities[++density];
    }
    return density + SHADOW_NOISE < UINT8_MAX ? density + SHADOW_NOISE : UINT8_MAX - 1;
}

/* Whether a shadow of at most `density` cannot explain the pixel. */
static bool shows_unit(ElPixel pixel, int density) {
    return pixel.a > density || (pixel.a > 0 && !is_dark(pixel));
}

/* Whether the pixel is ground alone. A dark one beside a dark part of the unit may be that part's edge. */
static bool is_ground(ElImage image, int x, int y, int density) {
    if (shows_unit(pixel_at(image, x, y), density)) {
        return false;
    }
    for (int i = 1; i < 9 && pixel_at(image, x, y).a > 0; i += 2) {
        ElPixel beside = pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
        if (shows_unit(beside, density) && is_dark(beside)) {
            return false;
        }
    }
    return true;
}

/* How dense the shadow is behind an edge pixel, from 0 to 1, going by the nearest bare ground. */
static float shadow_behind(ElImage image, int x, int y, int density) {
    for (int reach = 1; reach <= 2; reach++) {
        int total = 0;
        int count = 0;
        for (int row = y - reach; row <= y + reach; row++) {
            for (int column = x - reach; column <= x + reach; column++) {
                if (is_ground(image, column, row, density)) {
                    total += pixel_at(image, column, row).a;
                    count++;
                }
            }
        }
        if (count > 0) {
            return (float)total / (float)(count * UINT8_MAX);
        }
    }
    return 0;
}

static uint8_t brightened(uint8_t level, float gain) {
    float result = (float)level * gain + 0.5F;
    return result < UINT8_MAX ? (uint8_t)result : UINT8_MAX;
}

/* Undoes the unit's being laid over black of some density. */
static ElPixel without_translucent_shadow(ElImage image, int x, int y, int density) {
    ElPixel pixel = pixel_at(image, x, y);
    if (pixel.a == 0 || pixel.a == UINT8_MAX) {
        return pixel;
    }
    if (is_ground(image, x, y, density)) {
        return (ElPixel){0};
    }
    float both = (float)pixel.a / UINT8_MAX;
    float behind = shadow_behind(image, x, y, density);
    float alpha = (both - behind) / (1 - behind);
    /* The light in the pixel is all the unit's, so the unit covers at least as much as white would need. */
    float least = is_dark(pixel) ? 0 : both * (float)(pixel.r + pixel.g + pixel.b) / (3 * UINT8_MAX);
    alpha = alpha > least ? alpha : least;
    if (alpha * UINT8_MAX < 1) {
        return (ElPixel){0};
    }
    float gain = both / alpha;
    return (ElPixel){brightened(pixel.r, gain), brightened(pixel.g, gain), brightened(pixel.b, gain),
                     brightened(UINT8_MAX, alpha)};
}

static ElPixel without_dithered_shadow(ElImage image, int x, int y) {
    ElPixel pixel = pixel_at(image, x, y);
    return is_dark(pixel) && clear_sides(image, x, y) >= 3 ? (ElPixel){0} : pixel;
}

/* A density of 0 stands for a dithered shadow. */
static bool redraw_without_shadow(ElPicture *picture, int density, ElError *error) {
    ElImage before = el_layer_image(picture, EL_DIFFUSE);
    ElImage after;
    if (!el_image_create(&after, before.width, before.height, error)) {
        return false;
    }
    ElPixel *pixel = after.pixels;
    for (int y = 0; y < before.height; y++) {
        for (int x = 0; x < before.width; x++) {
            *pixel++ = density > 0 ? without_translucent_shadow(before, x, y, density)
                                   : without_dithered_shadow(before, x, y);
        }
    }
    el_image_free(&before);
    picture->layers[EL_DIFFUSE] = after.pixels;
    return true;
}

bool el_remove_shadow(ElPicture *pictures, int count, ElShadow shadow, bool *removed, ElError *error) {
    Evidence evidence = {0};
    *removed = false;
    for (int i = 0; i < count; i++) {
        if (shadow.kind == EL_SHADOW_COLOURED) {
            *removed |= el_clear_colour(el_layer_image(&pictures[i], EL_DIFFUSE), shadow.colour);
        } else if (shadow.kind == EL_SHADOW_FIND) {
            gather_evidence(el_layer_image(&pictures[i], EL_DIFFUSE), &evidence);
        }
    }
    bool translucent = evidence.inside > SHADOW_SHARE * evidence.visible;
    if (!translucent && evidence.dithered <= SHADOW_SHARE * evidence.visible) {
        return true;
    }
    *removed = true;
    int density = translucent ? full_density(&evidence) : 0;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = redraw_without_shadow(&pictures[i], density, error);
    }
    return ok;
}
