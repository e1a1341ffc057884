/* Chroma keying by colour difference (Smith and Blinn, "Blue Screen Matting", 1996), near the backdrop only.
 * The unit's own colour difference is taken from the pixels just inside its edge. */
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/backdrop.h"

enum {
    SMOOTHED_WIDTH = 2, /* pixels that a renderer's smoothing reaches */
    NOISY_WIDTH = 3,    /* and JPEG's colour, which is stored at half size */
    SHADOW_STRAY = 24,  /* levels from a darkened backdrop */
};

/* Shares of the backdrop's colour difference. */
static const float MOSTLY_BACKDROP = 0.6F; /* as in a gap that is too narrow for any pure pixel */
static const float DARKEST_SHADOW = 0.25F;
static const float FAINTEST_TINT = 0.1F; /* less, under the outermost pixels, is the unit's own */

/* Coverage past which a pixel is taken as clear, or as solid. */
static const float SMOOTHED_SLACK = 0.03F;
static const float NOISY_SLACK = 0.2F; /* which also sharpens what half-size colour blurred */

typedef struct Matte {
    ElImage image;
    ElPixel key;
    int width; /* of the band that may be blended */
    float slack;
    uint8_t *depths; /* pixels from the backdrop, up to one past the band */
    float *tints;    /* each pixel's colour difference over the backdrop's */
} Matte;

/* How far the channels that are high in the key lie above those that are low in it. */
static int colour_difference(ElPixel pixel, ElPixel key) {
    const int keys[3] = {key.r, key.g, key.b};
    const int levels[3] = {pixel.r, pixel.g, pixel.b};
    int twice_middle = 2 * el_max(key.r, el_max(key.g, key.b)) - el_chroma(key);
    int high = UINT8_MAX;
    int low = 0;
    for (int i = 0; i < 3; i++) {
        high = 2 * keys[i] > twice_middle ? el_min(high, levels[i]) : high;
        low = 2 * keys[i] > twice_middle ? low : el_max(low, levels[i]);
    }
    return high - low;
}

static bool shows_backdrop(ElPixel pixel, float tint, ElPixel key) {
    if (el_chroma(key) < EL_VIVID_CHROMA || tint < DARKEST_SHADOW) {
        return false;
    }
    float share = el_minf(tint, 1);
    ElPixel darkened = {(uint8_t)(share * key.r), (uint8_t)(share * key.g), (uint8_t)(share * key.b),
                        UINT8_MAX};
    return tint > MOSTLY_BACKDROP || el_is_alike(pixel, darkened, SHADOW_STRAY);
}

static int depth_at(const Matte *matte, int x, int y) {
    bool inside = x >= 0 && x < matte->image.width && y >= 0 && y < matte->image.height;
    return inside ? matte->depths[y * matte->image.width + x] : 0;
}

static void measure(const Matte *matte) {
    int width = matte->image.width;
    int area = width * matte->image.height;
    float whole = (float)el_max(colour_difference(matte->key, matte->key), 1);
    for (int i = 0; i < area; i++) {
        ElPixel pixel = matte->image.pixels[i];
        if (pixel.a > 0) {
            matte->tints[i] = (float)colour_difference(pixel, matte->key) / whole;
            matte->depths[i] =
                (uint8_t)(shows_backdrop(pixel, matte->tints[i], matte->key) ? 1 : matte->width + 1);
        }
    }
    for (int step = 1; step >= -1; step -= 2) { /* a city-block distance transform, down and then up */
        for (int i = step > 0 ? 0 : area - 1; i >= 0 && i < area; i += step) {
            if (matte->depths[i] > 1) {
                int x = i % width;
                int y = i / width;
                int nearest = el_min(depth_at(matte, x - step, y), depth_at(matte, x, y - step));
                matte->depths[i] = (uint8_t)el_min(matte->depths[i], nearest + 1);
            }
        }
    }
}

/* The mean tint of the deepest pixels nearby. A thin part has none to go by, so it has the least that it
 * shows, or none at all before a vivid backdrop. */
static float own_tint(const Matte *matte, int x, int y) {
    float sum = 0;
    float count = 0;
    float least = INFINITY;
    for (int row = y - matte->width; row <= y + matte->width; row++) {
        for (int column = x - matte->width; column <= x + matte->width; column++) {
            int depth = depth_at(matte, column, row);
            float tint = depth > 0 ? matte->tints[row * matte->image.width + column] : INFINITY;
            least = el_minf(least, tint);
            sum += depth > matte->width ? tint : 0;
            count += depth > matte->width;
        }
    }
    if (el_chroma(matte->key) >= EL_VIVID_CHROMA) {
        return count > 0 ? el_minf(sum / count, FAINTEST_TINT) : 0;
    }
    return count > 0 ? sum / count : el_maxf(least, 0);
}

static uint8_t unmixed(int level, int key, float cover) {
    return (uint8_t)lroundf(el_minf(el_maxf((float)key + (float)(level - key) / cover, 0), UINT8_MAX));
}

static ElPixel unblended(const Matte *matte, int x, int y) {
    int at = y * matte->image.width + x;
    ElPixel pixel = matte->image.pixels[at];
    float tint = matte->tints[at];
    if (matte->depths[at] > 1 && tint < FAINTEST_TINT && matte->slack == SMOOTHED_SLACK) {
        return pixel;
    }
    float cover = (1 - tint) / (1 - el_minf(own_tint(matte, x, y), MOSTLY_BACKDROP));
    if (cover <= matte->slack || cover >= 1) {
        return cover >= 1 ? pixel : (ElPixel){0};
    }
    ElPixel key = matte->key;
    float alpha = el_minf((cover - matte->slack) / (1 - 2 * matte->slack), 1);
    return (ElPixel){unmixed(pixel.r, key.r, cover), unmixed(pixel.g, key.g, cover),
                     unmixed(pixel.b, key.b, cover), (uint8_t)ceilf(UINT8_MAX * alpha)};
}

bool el_unblend(ElImage image, ElPixel key, bool noisy, ElError *error) {
    size_t area = el_area(image.width, image.height);
    Matte matte = {image,
                   key,
                   noisy ? NOISY_WIDTH : SMOOTHED_WIDTH,
                   noisy ? NOISY_SLACK : SMOOTHED_SLACK,
                   el_allocate(area, sizeof *matte.depths, error),
                   el_allocate(area, sizeof *matte.tints, error)};
    bool ok = matte.depths && matte.tints;
    if (ok) {
        measure(&matte);
    }
    for (int i = 0; ok && i < (int)area; i++) {
        if (matte.depths[i] > 0 && matte.depths[i] <= matte.width) {
            image.pixels[i] = unblended(&matte, i % image.width, i / image.width);
        }
    }
    free(matte.depths);
    free(matte.tints);
    return ok;
}
