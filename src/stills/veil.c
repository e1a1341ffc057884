/* A billboard: smoke looks the same from any elevation, so it keeps its texels, and only rises until it
 * stands on the ground. */
#include "stills/veil.h"

#include "calibrate/silhouette.h"
#include "sprite/picture.h"

/* Texels that an edge's antialiasing may spread over. */
enum {
    SOFT_EDGE = 2
};

/* The share of a frame that must be broad haze for it to have a veil; less is the blur of thin parts. */
static const float LEAST_HAZE = 0.05F;

/* A body meets the backdrop along at least this share of its edge. A flame's core fades out all round. */
static const float LEAST_CRISP = 0.25F;

typedef struct Range {
    int least, most;
} Range;

static Range alpha_about(ElImage image, int x, int y, int reach) {
    Range range = {255, 0};
    for (int row = y - reach; row <= y + reach; row++) {
        for (int column = x - reach; column <= x + reach; column++) {
            int alpha = el_pixel_at(image, column, row).a;
            range = (Range){el_min(range.least, alpha), el_max(range.most, alpha)};
        }
    }
    return range;
}

static bool is_haze(ElImage image, int x, int y) {
    return alpha_about(image, x, y, SOFT_EDGE).most < EL_OPAQUE;
}

static bool has_haze(ElImage image) {
    int visible = 0;
    int covered = 0;
    int broad = 0;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            int alpha = el_pixel_at(image, x, y).a;
            visible += alpha > 0;
            covered += alpha >= EL_HALF_COVERED;
            broad += alpha > 0 && alpha < EL_OPAQUE && is_haze(image, x, y) &&
                     alpha_about(image, x, y, 1).least > 0;
        }
    }
    return covered == 0 || (float)broad > LEAST_HAZE * (float)visible;
}

static bool has_body(ElImage image) {
    int edge = 0;
    int crisp = 0;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (el_pixel_at(image, x, y).a >= EL_OPAQUE && alpha_about(image, x, y, 1).least < EL_OPAQUE) {
                edge++;
                crisp += alpha_about(image, x, y, SOFT_EDGE).least == 0;
            }
        }
    }
    return (float)crisp > LEAST_CRISP * (float)edge;
}

bool el_veil_take(ElVeil *veil, ElPicture *frame, bool has_depth, ElError *error) {
    ElImage image = el_layer_image(frame, EL_DIFFUSE);
    ElRectangle whole = {0, 0, frame->width, frame->height};
    if (!has_haze(image)) {
        return true;
    }
    bool body = has_body(image);
    if (body && has_depth) {
        return true;
    }
    if (!el_picture_crop(frame, whole, el_picture_layers(frame), &veil->picture, error)) {
        return false;
    }
    ElRectangle covered = el_covered_part(image, whole);
    veil->sunk = el_maxf((float)(covered.y + covered.height) - veil->row, 0);
    ElPixel *haze = veil->picture.layers[EL_DIFFUSE];
    for (int at = 0; body && at < frame->width * frame->height; at++) {
        haze[at].a = is_haze(image, at % frame->width, at / frame->width) ? haze[at].a : 0;
    }
    for (int at = 0; at < frame->width * frame->height; at++) {
        image.pixels[at].a -= haze[at].a;
    }
    return true;
}

void el_veil_widen(const ElVeil *veil, ElVector *low, ElVector *high) {
    if (veil->picture.width > 0) {
        *low = el_lowest(*low, (ElVector){-veil->column, 0, 0});
        *high = el_highest(*high,
                           (ElVector){(float)veil->picture.width - veil->column, 0, veil->row + veil->sunk});
    }
}

static ElPixel over(ElPixel top, ElPixel under) {
    float showing = (float)under.a * (1 - (float)top.a / 255);
    float share = showing / el_maxf((float)top.a + showing, 1);
    return (ElPixel){el_to_byte(el_lerp(top.r, under.r, share)), el_to_byte(el_lerp(top.g, under.g, share)),
                     el_to_byte(el_lerp(top.b, under.b, share)), el_to_byte((float)top.a + showing)};
}

/* Only colours mix. The other layers are the body's wherever it shows at all. */
static void put_behind(const ElPicture *veil, int x, int y, const ElPicture *picture, size_t at) {
    bool bare = picture->layers[EL_DIFFUSE][at].a == 0;
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (veil->layers[layer] && picture->layers[layer]) {
            ElPixel *pixel = &picture->layers[layer][at];
            ElPixel under = el_pixel_at(el_layer_image(veil, layer), x, y);
            *pixel = bare ? under : layer == EL_DIFFUSE || layer == EL_BRIGHT ? over(*pixel, under) : *pixel;
        }
    }
}

bool el_veil_draw(const ElVeil *veil, const ElProjection *camera, float elevation, ElPicture *picture,
                  ElError *error) {
    const ElPicture *haze = &veil->picture;
    if (haze->width == 0) {
        return true;
    }
    float zoom = camera->zoom;
    float rise = veil->sunk * el_ramp(el_sin(el_radians(elevation)), el_sin(el_radians(veil->tilt)), 0);
    int left = (int)lroundf(camera->column - veil->column * zoom) - picture->left;
    int top = (int)lroundf(camera->row - (veil->row + rise) * zoom) - picture->top;
    ElRectangle both = {el_min(left, 0), el_min(top, 0), 0, 0};
    both.width = el_max(left + (int)ceilf((float)haze->width * zoom), picture->width) - both.x;
    both.height = el_max(top + (int)ceilf((float)haze->height * zoom), picture->height) - both.y;
    ElPicture grown = {0};
    bool ok = el_picture_crop(picture, both, el_picture_layers(picture), &grown, error);
    grown.left = picture->left + both.x;
    grown.top = picture->top + both.y;
    el_picture_replace(picture, &grown);
    for (int y = 0; ok && y < both.height; y++) {
        for (int x = 0; x < both.width; x++) {
            int column = (int)floorf(((float)(x + both.x - left) + 0.5F) / zoom);
            int row = (int)floorf(((float)(y + both.y - top) + 0.5F) / zoom);
            if (el_pixel_at(el_layer_image(haze, EL_DIFFUSE), column, row).a > 0) {
                put_behind(haze, column, row, picture, el_area(both.width, y) + (size_t)x);
            }
        }
    }
    return ok;
}
