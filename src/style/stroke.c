/* An outline is the unit's silhouette dilated by a pen: nearly the whole edge has one colour, and other
 * colours begin a pen's width inside. A black unit has the first, but not the second. */
#include "style/stroke.h"

#include "core/vector.h"
#include "style/colours.h"
#include "style/edges.h"

enum {
    WIDEST_OUTLINE = 4,   /* texels */
    INK_TOLERANCE = 12,   /* levels in any channel: a palette may hold the ink twice */
    FEWEST_SAMPLES = 100, /* edge texels */
};

static const double INKED_SHARE = 0.7;   /* of the edge; a cell's border or an effect may break the line */
static const double PURE_SHARE = 0.5;    /* of a soft edge, that has none of the unit blended in */
static const double HUGGING_SHARE = 0.8; /* of the line, that has the unit within a pen's width */
static const double STRAY_SHARE = 0.15;  /* that has it nearer; with more, the ink is of uneven width */

typedef enum Texel {
    OUTSIDE,
    UNIT, /* inside, and no ink */
} Texel;

/* A blend is ink if it is not half as far from the ink's colour as a texel beside it. */
static bool is_mostly_ink(ElImage image, int x, int y, ElPixel ink) {
    int own = el_colour_distance(el_pixel_at(image, x, y), ink);
    for (int i = 1; i < 9; i += 2) {
        ElPixel beside = el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
        if (beside.a >= EL_HALF_COVERED && el_colour_distance(beside, ink) > 2 * own) {
            return true;
        }
    }
    return false;
}

static bool is_inside(ElImage image, int x, int y) {
    return el_pixel_at(image, x, y).a >= EL_HALF_COVERED;
}

static bool is_ink(ElImage image, int x, int y, ElStroke pen) {
    return el_colour_distance(el_pixel_at(image, x, y), pen.colour) <= INK_TOLERANCE ||
           (pen.soft && is_mostly_ink(image, x, y, pen.colour));
}

static bool is_in_pen(ElStroke pen, int dx, int dy) {
    return pen.square || dx * dx + dy * dy <= pen.width * pen.width;
}

/* Whether the pen, centred on a texel, touches one of that kind. */
static bool touches(ElImage image, int x, int y, ElStroke pen, Texel kind) {
    for (int dy = -pen.width; dy <= pen.width; dy++) {
        for (int dx = -pen.width; dx <= pen.width; dx++) {
            if (is_in_pen(pen, dx, dy) && is_inside(image, x + dx, y + dy) == (kind == UNIT) &&
                (kind == OUTSIDE || !is_ink(image, x + dx, y + dy, pen))) {
                return true;
            }
        }
    }
    return false;
}

/* Counts of edge texels, for a pen of some width. */
typedef struct Fit {
    double inked;
    double round_hugs, square_hugs; /* of those, the ones from which each pen touches the unit */
} Fit;

static Fit try_pens(const ElSprite *sprite, ElStroke round) {
    ElStroke square = round;
    square.square = true;
    Fit fit = {0};
    for (ElEdgeWalk edge = el_edge_walk(sprite, EL_HALF_COVERED); el_edge_next(&edge);) {
        if (is_ink(edge.image, edge.x, edge.y, round)) {
            fit.inked++;
            fit.round_hugs += touches(edge.image, edge.x, edge.y, round, UNIT);
            fit.square_hugs += touches(edge.image, edge.x, edge.y, square, UNIT);
        }
    }
    return fit;
}

ElStroke el_stroke_find(const ElSprite *sprite) {
    ElColourCounts counts = {0};
    for (ElEdgeWalk edge = el_edge_walk(sprite, EL_HALF_COVERED); el_edge_next(&edge);) {
        el_colours_add(&counts, edge.pixel);
    }
    ElStroke pen = {.colour = el_colours_median(&counts), .soft = !sprite->hard_edged};
    if (counts.total < FEWEST_SAMPLES ||
        el_colours_spread(&counts, pen.soft ? PURE_SHARE : INKED_SHARE) > INK_TOLERANCE) {
        return (ElStroke){0};
    }
    for (pen.width = 1; pen.width <= WIDEST_OUTLINE; pen.width++) {
        Fit fit = try_pens(sprite, pen);
        if (pen.soft && fit.inked < INKED_SHARE * (double)counts.total) {
            break;
        }
        if (fit.square_hugs > HUGGING_SHARE * fit.inked) {
            pen.square = fit.round_hugs < HUGGING_SHARE * fit.square_hugs;
            return pen;
        }
        if (fit.round_hugs > STRAY_SHARE * fit.inked) {
            break;
        }
    }
    return (ElStroke){0};
}

/* A part that is all ink, such as an aerial, is no outline of anything, and stays. */
static ElPixel without_outline(const void *context, ElImage image, int x, int y) {
    ElStroke pen = *(const ElStroke *)context;
    ElStroke reach = {pen.width + 1, false, pen.colour, pen.soft};
    if (!is_inside(image, x, y) || (touches(image, x, y, pen, OUTSIDE) && is_ink(image, x, y, pen) &&
                                    touches(image, x, y, reach, UNIT))) {
        return (ElPixel){0};
    }
    ElPixel pixel = el_pixel_at(image, x, y);
    pixel.a = touches(image, x, y, reach, OUTSIDE) ? UINT8_MAX : pixel.a;
    return pixel;
}

static bool peel(const void *context, int frame, ElPicture *picture, ElError *error) {
    (void)frame;
    return el_filter_picture(picture, without_outline, context, error);
}

/* Morphological closing: a clear texel is inked unless it, or a neighbour, has only clear ones beside it. */
static ElPixel bridged(const void *context, ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    bool open = pixel.a > 0 || el_clear_sides(image, x, y) == 4;
    for (int i = 1; !open && i < 9; i += 2) {
        int column = x + i % 3 - 1;
        int row = y + i / 3 - 1;
        open = el_pixel_at(image, column, row).a == 0 && el_clear_sides(image, column, row) == 4;
    }
    return open ? pixel : ((const ElStroke *)context)->colour;
}

static bool bridge_and_peel(const void *context, int frame, ElPicture *picture, ElError *error) {
    return el_filter_picture(picture, bridged, context, error) && peel(context, frame, picture, error);
}

ElSprite *el_stroke_remove(const ElSprite *sprite, ElStroke outline, bool bridge, ElError *error) {
    return el_sprite_map(sprite, sprite->texel_size, bridge ? bridge_and_peel : peel, &outline, error);
}

/* The best covered texel under the pen, as an index; -1 if it touches none. */
static int best_covered(ElImage image, int x, int y, ElStroke pen) {
    int best = -1;
    int most = 0;
    for (int dy = -pen.width; dy <= pen.width && most < UINT8_MAX; dy++) {
        for (int dx = -pen.width; dx <= pen.width; dx++) {
            int alpha = is_in_pen(pen, dx, dy) ? el_pixel_at(image, x + dx, y + dy).a : 0;
            best = alpha > most ? (y + dy) * image.width + x + dx : best;
            most = el_max(alpha, most);
        }
    }
    return best;
}

/* Lays the ink behind texel `at`, as densely as the source's texel `from` is covered. The line shares that
 * texel's depth and normal. */
static void ink_behind(ElPicture *picture, int at, const ElPicture *source, int from, ElPixel ink) {
    ink.a = source->layers[EL_DIFFUSE][from].a;
    float own = (float)picture->layers[EL_DIFFUSE][at].a / (float)ink.a;
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        ElPixel *pixel = picture->layers[layer] ? &picture->layers[layer][at] : NULL;
        if (pixel && el_has_coverage(layer)) {
            *pixel = (ElPixel){el_to_byte(el_lerp(ink.r, pixel->r, own)),
                               el_to_byte(el_lerp(ink.g, pixel->g, own)),
                               el_to_byte(el_lerp(ink.b, pixel->b, own)), ink.a};
        } else if (pixel && own == 0) {
            *pixel = layer == EL_NORMAL || layer == EL_AO_DEPTH ? source->layers[layer][from] : (ElPixel){0};
        }
    }
}

bool el_stroke_draw(ElPicture *picture, ElStroke outline, ElError *error) {
    int margin = outline.width;
    ElPicture lined;
    if (!el_picture_crop(
            picture,
            (ElRectangle){-margin, -margin, picture->width + 2 * margin, picture->height + 2 * margin},
            el_picture_layers(picture), &lined, error)) {
        return false;
    }
    lined.left = picture->left - margin;
    lined.top = picture->top - margin;
    ElImage image = el_layer_image(picture, EL_DIFFUSE);
    for (int at = 0; at < lined.width * lined.height; at++) {
        int from = lined.layers[EL_DIFFUSE][at].a == UINT8_MAX
                       ? -1
                       : best_covered(image, at % lined.width - margin, at / lined.width - margin, outline);
        if (from >= 0) {
            ink_behind(&lined, at, picture, from, outline.colour);
        }
    }
    el_picture_replace(picture, &lined);
    return true;
}
