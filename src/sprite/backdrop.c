#include "sprite/backdrop.h"

#include "core/parallel.h"
#include "core/vector.h"
#include "sprite/palette.h"

#include <math.h>

enum {
    FRINGE_WIDTH = 2, /* texels that a renderer's smoothing reaches */
};

/* Shares of the way from the backdrop's colour to the unit's. */
static const float LARGEST_STRAY = 0.15F; /* of a blend from that line */
static const float FAINT_BLEND = 0.25F;   /* art that was drawn with hard edges has nothing so faint */
static const float PURE_BLEND = 0.85F;    /* past this the tint does not show */

/* Edges were smoothed against the backdrop if this share of them are faint blends. */
static const double FRINGE_SHARE = 0.1;

int el_count_alike(const ElPixel *pixels, int count, ElPixel colour, int tolerance) {
    int alike = 0;
    for (int i = 0; i < count; i++) {
        alike += el_is_alike(pixels[i], colour, tolerance);
    }
    return alike;
}

void el_vote(ElVote *vote, ElPixel colour) {
    vote->leader = vote->votes == 0 && !vote->recount ? colour : vote->leader;
    vote->votes += el_is_alike(colour, vote->leader, vote->tolerance) ? 1 : vote->recount ? 0 : -1;
}

/* The pixel so many steps along the four sides, taken in turn. */
static ElPixel border_pixel(ElImage image, int step) {
    if (step < 2 * image.width) {
        return el_pixel_at(image, step / 2, step % 2 * (image.height - 1));
    }
    return el_pixel_at(image, step % 2 * (image.width - 1), step / 2 - image.width);
}

ElPixel el_find_colour_key(ElImage image, int tolerance) {
    for (size_t i = 0; i < el_area(image.width, image.height); i++) {
        if (image.pixels[i].a < UINT8_MAX) {
            return (ElPixel){0};
        }
    }
    /* A trimmed frame touches all four sides, but seldom fills half of them. */
    int length = 2 * (image.width + image.height);
    ElVote vote = {.tolerance = tolerance};
    for (int step = 0; step < length; step++) {
        el_vote(&vote, border_pixel(image, step));
    }
    vote = (ElVote){.leader = vote.leader, .recount = true, .tolerance = tolerance};
    for (int step = 0; step < length; step++) {
        el_vote(&vote, border_pixel(image, step));
    }
    return 2 * vote.votes > length ? vote.leader : (ElPixel){0};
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

typedef struct Blend {
    ElPixel colour; /* the unit's own */
    float share;    /* of that colour; 1 where nothing is blended */
} Blend;

static ElVector from_key(ElPixel pixel, ElPixel key) {
    return (ElVector){(float)(pixel.r - key.r), (float)(pixel.g - key.g), (float)(pixel.b - key.b)};
}

/* The pixel as the thinnest blend of the backdrop with a colour nearby. */
static Blend blend_at(ElImage image, int x, int y, ElPixel key) {
    Blend best = {el_pixel_at(image, x, y), 1};
    ElVector mixed = from_key(best.colour, key);
    for (int row = y - FRINGE_WIDTH; row <= y + FRINGE_WIDTH; row++) {
        for (int column = x - FRINGE_WIDTH; column <= x + FRINGE_WIDTH; column++) {
            ElPixel other = el_pixel_at(image, column, row);
            ElVector pure = from_key(other, key);
            float square = fmaxf(el_dot(pure, pure), 1);
            float share = el_dot(mixed, pure) / square;
            float stray = el_dot(mixed, mixed) / square - share * share;
            if (other.a > 0 && share > 0 && share < best.share &&
                stray < LARGEST_STRAY * LARGEST_STRAY * share) {
                best = (Blend){other, share};
            }
        }
    }
    return best;
}

static bool has_fringe(const ElPicture *pictures, int count, ElPixel key) {
    double edges = 0;
    double faint = 0;
    for (const ElPicture *picture = pictures; picture < pictures + count; picture++) {
        ElImage image = el_layer_image(picture, EL_DIFFUSE);
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < image.width; x++) {
                if (el_is_edge(image, x, y)) {
                    edges++;
                    faint += blend_at(image, x, y, key).share < FAINT_BLEND;
                }
            }
        }
    }
    return faint > FRINGE_SHARE * edges;
}

static ElPixel without_faint_blend(const void *key, ElImage image, int x, int y) {
    bool faint = el_is_edge(image, x, y) && 2 * blend_at(image, x, y, *(const ElPixel *)key).share < 1;
    return faint ? (ElPixel){0} : el_pixel_at(image, x, y);
}

static ElPixel without_tint(const void *key, ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    bool near_edge = false;
    for (int i = 0; pixel.a > 0 && i < 9; i++) {
        near_edge |= el_is_edge(image, x + i % 3 - 1, y + i / 3 - 1);
    }
    Blend blend = near_edge ? blend_at(image, x, y, *(const ElPixel *)key) : (Blend){.share = 1};
    return blend.share < PURE_BLEND ? blend.colour : pixel;
}

typedef struct Defringing {
    ElPicture *pictures;
    ElPixel key;
    bool indexed;
} Defringing;

/* In indexed art a blend becomes whichever it has more of, so that the art keeps its palette. */
static bool defringe(void *context, int index, ElError *error) {
    const Defringing *job = context;
    ElPicture *picture = &job->pictures[index];
    return job->indexed ? el_filter_picture(picture, without_faint_blend, &job->key, error) &&
                              el_filter_picture(picture, without_tint, &job->key, error)
                        : el_unblend(el_layer_image(picture, EL_DIFFUSE), job->key, false, error);
}

bool el_remove_fringe(ElPicture *pictures, int count, ElPixel key, bool indexed, ElError *error) {
    return el_chroma(key) < EL_LEAST_KEY_CHROMA || !has_fringe(pictures, count, key) ||
           el_parallel_for(count, defringe, &(Defringing){pictures, key, indexed}, error);
}
