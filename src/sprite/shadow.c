#include "sprite/shadow.h"

#include "core/memory.h"
#include "sprite/backdrop.h"
#include "sprite/palette.h"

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

/* An opaque colour is suspected if its flat patches make up this share of the outline. */
static const double SUSPECT_SHARE = 0.1;

enum {
    FLAT_NEIGHBOURS = 3, /* of eight; a drawn outline has two */
    DETAIL_WIDTH = 2,    /* texels: a dark line of the unit's own is no wider */
};

static bool is_dark(ElPixel pixel) {
    return pixel.r <= BRIGHTEST_SHADOW && pixel.g <= BRIGHTEST_SHADOW && pixel.b <= BRIGHTEST_SHADOW;
}

static bool is_inside_shadow(ElImage image, int x, int y) {
    int least = UINT8_MAX;
    int most = 0;
    for (int i = 0; i < 9; i++) {
        ElPixel pixel = el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
        if (!is_dark(pixel) || pixel.a < FAINTEST_SHADOW || pixel.a > DENSEST_SHADOW) {
            return false;
        }
        least = pixel.a < least ? pixel.a : least;
        most = pixel.a > most ? pixel.a : most;
    }
    return most - least <= SHADOW_UNEVENNESS;
}

/* A dark square of a chessboard whose other squares are clear. */
static bool is_dithered(ElImage image, int x, int y) {
    bool dithered = el_clear_sides(image, x, y) == 4;
    for (int i = 0; dithered && i < 9; i += 2) {
        ElPixel pixel = el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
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
            ElPixel pixel = el_pixel_at(image, x, y);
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
    if (shows_unit(el_pixel_at(image, x, y), density)) {
        return false;
    }
    for (int i = 1; i < 9 && el_pixel_at(image, x, y).a > 0; i += 2) {
        ElPixel beside = el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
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
                    total += el_pixel_at(image, column, row).a;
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
static ElPixel without_translucent_shadow(const void *context, ElImage image, int x, int y) {
    int density = *(const int *)context;
    ElPixel pixel = el_pixel_at(image, x, y);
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

static ElPixel without_dithered_shadow(const void *context, ElImage image, int x, int y) {
    (void)context;
    ElPixel pixel = el_pixel_at(image, x, y);
    return is_dark(pixel) && el_clear_sides(image, x, y) >= 3 ? (ElPixel){0} : pixel;
}

static bool is_flat_edge(ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    int alike = -1;
    for (int i = 0; i < 9; i++) {
        alike += el_same_pixel(el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1), pixel);
    }
    return pixel.a == UINT8_MAX && alike >= FLAT_NEIGHBOURS;
}

typedef struct Outline {
    ElVote vote; /* among its flat pixels */
    double length;
} Outline;

static Outline walk_outlines(const ElPicture *pictures, int count, ElVote vote) {
    Outline outline = {.vote = vote};
    for (const ElPicture *picture = pictures; picture < pictures + count; picture++) {
        ElImage image = el_layer_image(picture, EL_DIFFUSE);
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < image.width; x++) {
                bool edge = el_is_edge(image, x, y);
                outline.length += edge;
                if (edge && is_flat_edge(image, x, y)) {
                    el_vote(&outline.vote, el_pixel_at(image, x, y));
                }
            }
        }
    }
    return outline;
}

ElPixel el_suspect_shadow(const ElPicture *pictures, int count) {
    ElPixel leader = walk_outlines(pictures, count, (ElVote){0}).vote.leader;
    Outline outline = walk_outlines(pictures, count, (ElVote){.leader = leader, .recount = true});
    return (double)outline.vote.votes > SUSPECT_SHARE * outline.length ? leader : (ElPixel){0};
}

/* Whether another colour lies close by in the direction (dx, dy), with no gap before it. */
static bool meets_unit(ElImage image, int x, int y, int dx, int dy) {
    for (int step = 1; step <= DETAIL_WIDTH; step++) {
        ElPixel other = el_pixel_at(image, x + step * dx, y + step * dy);
        if (!el_same_pixel(other, el_pixel_at(image, x, y))) {
            return other.a > 0;
        }
    }
    return false;
}

/* The unit may have a dark shadow's colour too, so that stays where the unit is on both sides of it. */
static ElPixel without_opaque_shadow(const void *context, ElImage image, int x, int y) {
    ElPixel colour = *(const ElPixel *)context;
    ElPixel pixel = el_pixel_at(image, x, y);
    bool stays = !el_same_pixel(pixel, colour) ||
                 (is_dark(colour) && ((meets_unit(image, x, y, -1, 0) && meets_unit(image, x, y, 1, 0)) ||
                                      (meets_unit(image, x, y, 0, -1) && meets_unit(image, x, y, 0, 1))));
    return stays ? pixel : (ElPixel){0};
}

bool el_remove_opaque_shadow(ElPicture *picture, ElPixel colour, ElError *error) {
    return el_filter_pictures(picture, 1, without_opaque_shadow, &colour, error);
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
    int density = full_density(&evidence);
    return el_filter_pictures(
        pictures, count, translucent ? without_translucent_shadow : without_dithered_shadow, &density, error);
}
