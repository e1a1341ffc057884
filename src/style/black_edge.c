/* Matting against a known backdrop: an edge texel's coverage is its brightness over that of the surface
 * beside it. Where the surface is too dark to tell, the shape of the cut-out gives the coverage. */
#include "style/black_edge.h"

#include "core/vector.h"
#include "style/edges.h"

/* An edge's brightness over that of the texels just inside it. Shading alone leaves 0.86 or more, art that
 * was cut at a tenth of a texel has about 0.53, and at a half about 0.73. */
static const float BRIGHTEST_EDGE = 0.8F;
static const float GENEROUS_EDGE = 0.53F;
static const float TIGHT_EDGE = 0.73F;
static const float GENEROUS_CUT = 0.1F;
static const float TIGHT_CUT = 0.5F;

/* Levels. Under this, a palette's steps hide how much of a surface's brightness a texel has. */
static const float DIM_SURFACE = 24;

/* How far a bright edge goes by its brightness, and not by its shape: the surface's own pattern misleads. */
static const float BRIGHTNESS_WEIGHT = 0.75F;

/* Coverage that a redrawn edge has too much, as it is softer than the art's was. */
static const float SOFTENING = 0.12F;

enum {
    FEWEST_SAMPLES = 100, /* edge texels; fewer say more about the pattern than about the edge */
    NOTCHED = 7, /* neighbours of eight: such a texel borders only on a notch or a pinhole, and is full */
};

static float brightness(ElVector colour) {
    return (colour.x + colour.y + colour.z) / 3;
}

static ElVector colour_of(ElPixel pixel) {
    return (ElVector){pixel.r, pixel.g, pixel.b};
}

/* Of the texels around one that are clear of the edge; 0 if there are none. */
static float brightness_inside(ElImage image, int x, int y) {
    float sum = 0;
    int count = 0;
    for (int i = 0; i < 9; i++) {
        int column = x + i % 3 - 1;
        int row = y + i / 3 - 1;
        if (el_pixel_at(image, column, row).a > 0 && el_clear_sides(image, column, row) == 0) {
            sum += brightness(colour_of(el_pixel_at(image, column, row)));
            count++;
        }
    }
    return count > 0 ? sum / (float)count : 0;
}

float el_black_edge_find(const ElSprite *sprite) {
    double edge = 0;
    double inside = 0;
    int64_t samples = 0;
    for (ElEdgeWalk walk = el_edge_walk(sprite, 1); sprite->hard_edged && el_edge_next(&walk);) {
        float beside = brightness_inside(walk.image, walk.x, walk.y);
        if (beside > DIM_SURFACE) {
            edge += brightness(colour_of(walk.pixel));
            inside += beside;
            samples++;
        }
    }
    if (samples < FEWEST_SAMPLES || edge > BRIGHTEST_EDGE * inside) {
        return 0;
    }
    return el_lerp(GENEROUS_CUT, TIGHT_CUT, el_ramp((float)(edge / inside), GENEROUS_EDGE, TIGHT_EDGE));
}

/* The further a texel sticks out, the less of it is likely to be covered. */
static float coverage_by_shape(ElImage image, int x, int y, float cut) {
    if (!el_is_edge(image, x, y)) {
        return el_pixel_at(image, x, y).a > 0;
    }
    int neighbours = -1;
    for (int i = 0; i < 9; i++) {
        neighbours += el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1).a > 0;
    }
    return el_lerp(cut, 1, el_minf((float)neighbours / NOTCHED, 1));
}

/* The surface's colour by a texel's neighbours, the best covered counting most. */
static ElVector surface_beside(ElImage image, int x, int y, float cut) {
    ElVector light = {0};
    float covered = 0;
    for (int i = 0; i < 9; i++) {
        float coverage = i == 4 ? 0 : coverage_by_shape(image, x + i % 3 - 1, y + i / 3 - 1, cut);
        light =
            el_along(light, colour_of(el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1)), coverage * coverage);
        covered += coverage * coverage * coverage;
    }
    return el_scale(light, covered > 0 ? 1 / covered : 0);
}

static ElPixel unmatted(const void *context, ElImage image, int x, int y) {
    float cut = *(const float *)context;
    ElPixel pixel = el_pixel_at(image, x, y);
    if (!el_is_edge(image, x, y)) {
        return pixel;
    }
    ElVector light = colour_of(pixel);
    ElVector surface = surface_beside(image, x, y, cut);
    float level = brightness(surface);
    float weight = BRIGHTNESS_WEIGHT * level * level / (level * level + DIM_SURFACE * DIM_SURFACE);
    float coverage = el_lerp(coverage_by_shape(image, x, y, cut),
                             el_minf(brightness(light) / el_maxf(level, 1), 1), weight);
    float least = el_maxf(cut, (float)el_max(pixel.r, el_max(pixel.g, pixel.b)) / UINT8_MAX);
    coverage = el_maxf(coverage, least);
    /* Dividing by a small coverage would magnify the palette's steps, so the neighbours make up the rest. */
    ElVector colour = level > 0 ? el_along(light, surface, 1 - coverage) : el_scale(light, 1 / coverage);
    return (ElPixel){el_to_byte(colour.x), el_to_byte(colour.y), el_to_byte(colour.z),
                     el_to_byte(UINT8_MAX * coverage)};
}

static bool unmatte(const void *context, int frame, ElPicture *picture, ElError *error) {
    (void)frame;
    return el_filter_picture(picture, unmatted, context, error);
}

ElSprite *el_black_edge_remove(const ElSprite *sprite, float cut, ElError *error) {
    return el_sprite_map(sprite, sprite->texel_size, unmatte, &cut, error);
}

void el_black_edge_draw(ElPicture *picture, float cut) {
    for (size_t i = 0; i < el_area(picture->width, picture->height); i++) {
        ElPixel *pixel = &picture->layers[EL_DIFFUSE][i];
        float coverage = pixel->a == UINT8_MAX ? 1 : (float)pixel->a / UINT8_MAX - SOFTENING;
        ElVector light = el_scale(colour_of(*pixel), coverage);
        *pixel = (ElPixel){el_to_byte(light.x), el_to_byte(light.y), el_to_byte(light.z),
                           coverage >= cut ? UINT8_MAX : 0};
    }
    el_picture_harden(picture);
}
