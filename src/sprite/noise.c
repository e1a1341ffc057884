/* A backdrop that has been through JPEG: ringing speckles it, and its colour bleeds into the unit. */
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/backdrop.h"
#include "sprite/flood.h"

enum {
    FAINT_NOISE = 8,   /* levels; what ringing fades to, far from an edge */
    GREY_NOISE = 12,   /* levels; art has greys of its own, so less of a grey backdrop's noise can be taken */
    DARK_HALO = 4,     /* times fainter than a neighbour, before a dark backdrop, which shading resembles */
    LIGHT_HALO = 2,    /* and before a light one */
    LIGHT = 192,       /* levels */
    LARGEST_SPECK = 4, /* pixels */
};

/* Of the edge of what an exact key leaves. Smoothed edges are seldom so faint, and noise mostly is. */
static const double NOISY_SHARE = 0.6;

bool el_has_backdrop_noise(ElImage image, ElPixel key) {
    double edges = 0;
    double faint = 0;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (el_is_edge(image, x, y)) {
                edges++;
                faint += el_is_alike(el_pixel_at(image, x, y), key, FAINT_NOISE);
            }
        }
    }
    return faint > NOISY_SHARE * edges;
}

static int distance_at(ElImage image, int x, int y, ElPixel key) {
    ElPixel pixel = el_pixel_at(image, x, y);
    return pixel.a > 0 ? abs(pixel.r - key.r) + abs(pixel.g - key.g) + abs(pixel.b - key.b) : 0;
}

/* A grey backdrop cannot be unblended, so an edge pixel goes if it is mostly backdrop. */
static bool is_halo(ElImage image, int x, int y, ElPixel key) {
    int strongest = 0;
    for (int i = 0; i < 9 && el_is_edge(image, x, y); i++) {
        strongest = el_max(strongest, distance_at(image, x + i % 3 - 1, y + i / 3 - 1, key));
    }
    return (key.g >= LIGHT ? LIGHT_HALO : DARK_HALO) * distance_at(image, x, y, key) < strongest;
}

typedef struct Sweeper {
    ElImage image;
    bool *open;
    int *patch;
} Sweeper;

/* Clears the patches of open pixels that are specks, or else those that are not. */
static void sweep(const Sweeper *sweeper, bool specks) {
    ElImage image = sweeper->image;
    for (int i = 0; i < image.width * image.height; i++) {
        int count = sweeper->open[i]
                        ? el_flood(sweeper->open, image.width, image.height, EL_BY_SIDES, i, sweeper->patch)
                        : 0;
        for (int k = 0; (count <= LARGEST_SPECK) == specks && k < count; k++) {
            image.pixels[sweeper->patch[k]] = (ElPixel){0};
        }
    }
}

static void clear_halo(const Sweeper *sweeper, ElPixel key) {
    ElImage image = sweeper->image;
    for (int i = 0; i < image.width * image.height; i++) {
        sweeper->open[i] = is_halo(image, i % image.width, i / image.width, key);
    }
    for (int i = 0; i < image.width * image.height; i++) {
        image.pixels[i] = sweeper->open[i] ? (ElPixel){0} : image.pixels[i];
    }
}

bool el_clear_backdrop_noise(ElImage image, ElPixel key, ElError *error) {
    size_t area = el_area(image.width, image.height);
    bool coloured = el_chroma(key) >= EL_LEAST_KEY_CHROMA;
    Sweeper sweeper = {image, el_allocate(area, sizeof(bool), error), el_allocate(area, sizeof(int), error)};
    bool ok = sweeper.open && sweeper.patch;
    if (ok) {
        for (size_t i = 0; i < area; i++) {
            sweeper.open[i] = image.pixels[i].a == 0 ||
                              el_is_alike(image.pixels[i], key, coloured ? EL_JPEG_NOISE : GREY_NOISE);
        }
        sweep(&sweeper, false);
        if (!coloured) {
            clear_halo(&sweeper, key);
        }
        ok = !coloured || el_unblend(image, key, true, error);
    }
    if (ok) {
        for (size_t i = 0; i < area; i++) {
            sweeper.open[i] = image.pixels[i].a > 0;
        }
        sweep(&sweeper, true);
    }
    free(sweeper.open);
    free(sweeper.patch);
    return ok;
}
