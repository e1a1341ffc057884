#include "rebuild/overpaint.h"

#include "core/memory.h"
#include "core/vector.h"
#include "sprite/store.h"

enum {
    SAVING_NOISE = 2,    /* levels by which editors that premultiply or manage colour change a pixel */
    OTHER_MATERIAL = 40, /* levels of colour, beyond a change of brightness; DXT's errors stay under it */
    NO_TEXEL = -1,
};

/* The evenly lit colour is at most this many times the lit one, as the ratio of dark colours is noise. */
static const float MOST_GAIN = 2.5F;

/* A map from the texels of a frame's picture to the pixels of the painting. */
typedef struct Overlay {
    const ElOverpaint *overpaint;
    double ratio;     /* pixels per texel */
    double left, top; /* where the picture's corner is in the painting */
} Overlay;

void el_overpaint_free(ElOverpaint *overpaint) {
    el_image_free(&overpaint->drawn);
    el_image_free(&overpaint->painted);
}

static bool is_changed(ElPixel a, ElPixel b) {
    int colour =
        el_max(abs(a.r * a.a - b.r * b.a), el_max(abs(a.g * a.a - b.g * b.a), abs(a.b * a.a - b.b * b.a)));
    return abs(a.a - b.a) > SAVING_NOISE || colour > SAVING_NOISE * UINT8_MAX;
}

bool el_is_overpainted(const ElOverpaint *overpaint) {
    for (size_t i = 0; i < el_area(overpaint->drawn.width, overpaint->drawn.height); i++) {
        if (is_changed(overpaint->drawn.pixels[i], overpaint->painted.pixels[i])) {
            return true;
        }
    }
    return false;
}

static bool stroke_at(const Overlay *overlay, int x, int y, ElPixel *paint) {
    int column = (int)floor(overlay->left + (x + 0.5) * overlay->ratio);
    int row = (int)floor(overlay->top + (y + 0.5) * overlay->ratio);
    *paint = el_pixel_at(overlay->overpaint->painted, column, row);
    return is_changed(el_pixel_at(overlay->overpaint->drawn, column, row), *paint);
}

/* The nearest covered texel to each, by a breadth-first search. Release it with free. */
static int *nearest_covered(ElImage image, ElError *error) {
    int area = image.width * image.height;
    int *nearest = el_allocate(2 * (size_t)area, sizeof *nearest, error);
    if (!nearest) {
        return NULL;
    }
    int *queue = nearest + area;
    int count = 0;
    for (int at = 0; at < area; at++) {
        nearest[at] = image.pixels[at].a >= EL_HALF_COVERED ? at : NO_TEXEL;
        queue[count] = at;
        count += nearest[at] == at;
    }
    for (int next = 0; next < count; next++) {
        for (int side = 1; side < 9; side += 2) {
            int x = queue[next] % image.width + side % 3 - 1;
            int y = queue[next] / image.width + side / 3 - 1;
            if (x >= 0 && x < image.width && y >= 0 && y < image.height &&
                nearest[y * image.width + x] == NO_TEXEL) {
                nearest[y * image.width + x] = nearest[queue[next]];
                queue[count++] = y * image.width + x;
            }
        }
    }
    return nearest;
}

static float brightness(ElPixel colour) {
    return (float)(colour.r + colour.g + colour.b + 1);
}

static ElPixel dimmed(ElPixel colour, float gain) {
    return (ElPixel){el_to_byte((float)colour.r * gain), el_to_byte((float)colour.g * gain),
                     el_to_byte((float)colour.b * gain), colour.a};
}

static bool is_same_material(ElPixel paint, ElPixel under) {
    ElPixel shaded = dimmed(under, brightness(paint) / brightness(under));
    return el_max(abs(paint.r - shaded.r), el_max(abs(paint.g - shaded.g), abs(paint.b - shaded.b))) <
           OTHER_MATERIAL;
}

/* Paint has the surface of what it covers. Only another shade of that keeps its glow and the player's colour.
 */
static void paint_over(ElPixel paint, ElPixel texel[EL_LAYER_COUNT]) {
    ElPixel under = texel[EL_DIFFUSE];
    bool same = is_same_material(paint, under);
    float fading = same ? el_minf(brightness(paint) / brightness(under), 1) : 0;
    texel[EL_BRIGHT] = dimmed(paint, el_minf(brightness(texel[EL_BRIGHT]) / brightness(under), MOST_GAIN));
    texel[EL_TEAMCOLOR] = same ? texel[EL_TEAMCOLOR] : (ElPixel){0};
    texel[EL_EMISSIVE] = dimmed(texel[EL_EMISSIVE], fading);
    texel[EL_DIFFUSE] = paint;
}

static void paint_texel(const ElPicture *before, int from, ElPixel paint, ElPicture *after, int at) {
    ElPixel texel[EL_LAYER_COUNT] = {[EL_NORMAL] = {128, 0, 0, 128}, [EL_AO_DEPTH] = {0, UINT8_MAX, 0, 0}};
    for (ElLayer layer = 0; from != NO_TEXEL && layer < EL_LAYER_COUNT; layer++) {
        texel[layer] = before->layers[layer] ? before->layers[layer][from] : texel[layer];
    }
    paint_over(paint, texel);
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (after->layers[layer]) {
            after->layers[layer][at] = paint.a > 0 ? texel[layer] : (ElPixel){0};
        }
    }
}

/* The frame's texels and the painting's together. The overlay moves to its corner. */
static ElRectangle joint_area(const ElPicture *frame, Overlay *overlay) {
    ElImage painted = overlay->overpaint->painted;
    ElRectangle area = {el_min((int)floor(-overlay->left / overlay->ratio), 0),
                        el_min((int)floor(-overlay->top / overlay->ratio), 0), 0, 0};
    area.width = el_max((int)ceil((painted.width - overlay->left) / overlay->ratio), frame->width) - area.x;
    area.height = el_max((int)ceil((painted.height - overlay->top) / overlay->ratio), frame->height) - area.y;
    overlay->left += area.x * overlay->ratio;
    overlay->top += area.y * overlay->ratio;
    return area;
}

bool el_overpaint(ElSprite *sprite, int frame, const ElVantage *vantage, const ElOverpaint *overpaint,
                  ElError *error) {
    const ElFrame place = sprite->frames[frame];
    double texel = sprite->texel_size;
    double ratio = overpaint->vantage.zoom / vantage->zoom;
    Overlay overlay = {overpaint, ratio,
                       overpaint->vantage.column + (place.left / texel - vantage->column) * ratio,
                       overpaint->vantage.row + (place.top / texel - vantage->row) * ratio};
    ElPicture stored = {0};
    ElPicture before = {0};
    ElPicture after = {0};
    bool ok = el_sprite_get(sprite, frame, EL_ALL_LAYERS, &stored, error);
    ElRectangle area = joint_area(&stored, &overlay);
    ok = ok &&
         (el_max(area.width, area.height) <= 2 * EL_MAX_FRAME_SIDE ||
          EL_FAIL(error, EL_ERROR_INPUT, "the retouch of frame %d reaches too far from it", frame)) &&
         el_picture_crop(&stored, area, sprite->layers, &before, error) &&
         el_picture_crop(&stored, area, sprite->layers, &after, error);
    int *nearest = ok ? nearest_covered(el_layer_image(&before, EL_DIFFUSE), error) : NULL;
    for (int at = 0; nearest && at < area.width * area.height; at++) {
        ElPixel paint;
        if (stroke_at(&overlay, at % area.width, at / area.width, &paint)) {
            paint_texel(&before, nearest[at], paint, &after, at);
        }
    }
    after.left = place.left + area.x * sprite->texel_size;
    after.top = place.top + area.y * sprite->texel_size;
    ok = nearest && el_sprite_put(sprite, frame, &after, error);
    free(nearest);
    el_picture_free(&stored);
    el_picture_free(&before);
    el_picture_free(&after);
    return ok;
}
