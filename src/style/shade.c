#include "style/shade.h"

#include "sprite/backdrop.h"
#include "style/colours.h"
#include "style/edges.h"

enum {
    FAINTEST_SHADE = 24, /* alpha; fainter texels say little about its colour */
    UNEVENNESS = 48,     /* of alpha, across three texels; the soft edge of a black part is steeper */
    NOISE = 3,           /* levels that a resampled or compressed shadow strays by */
    BLACK_PART = 8, /* levels past the tolerance: a part this near the shade's colour has edges like it */
    FLAT_NEIGHBOURS = 3, /* of eight, in an opaque shadow's colour; a drawn outline has two */
};

/* Of a shadow's inside, the share whose colours set the tolerance. The rest may be other dark things. */
static const double TYPICAL_SHARE = 0.7;

/* The share of the unit's edge that an opaque colour's flat patches must make up to count as shade. */
static const double FLAT_EDGE_SHARE = 0.1;

/* The share of the edge from which a colour is an outline's as well. */
static const double OUTLINED_SHARE = 0.9;

/* The share of a frame that must be solid and lit for it to have a body. Thick smoke has a black core. */
static const double LIT_SHARE = 0.03;

/* How far above the body's lowest row, as a share of its height, a shadow may begin. One that falls away from
 * the camera first shows at the side of the footprint, which is always under half way up. */
static const double HIGHEST_GROUND = 0.4;

static const ElPixel BLACK = {0, 0, 0, UINT8_MAX};

static bool is_other_colour(ElPixel beside, ElPixel pixel) {
    return beside.a > 0 && !el_is_alike(beside, pixel, 0);
}

static bool borders_other_colour(ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    return is_other_colour(el_pixel_at(image, x - 1, y), pixel) ||
           is_other_colour(el_pixel_at(image, x + 1, y), pixel) ||
           is_other_colour(el_pixel_at(image, x, y - 1), pixel) ||
           is_other_colour(el_pixel_at(image, x, y + 1), pixel);
}

static inline bool is_shade(const ElShade *shade, ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    if (pixel.a == 0 || (pixel.a <= EL_DENSEST_SHADE) != (shade->kind == EL_SHADE_TRANSLUCENT)) {
        return false;
    }
    return el_colour_distance(pixel, shade->colour) <= shade->tolerance &&
           (shade->kind != EL_SHADE_DITHERED || el_clear_sides(image, x, y) >= 3) &&
           !(shade->outlines && borders_other_colour(image, x, y));
}

bool el_is_shade(const ElShade *shade, ElImage image, int x, int y) {
    return is_shade(shade, image, x, y);
}

/* The diagonal neighbours serve a chessboard too. */
static inline bool is_even(ElImage image, int x, int y) {
    if (x < 1 || y < 1 || x >= image.width - 1 || y >= image.height - 1) {
        return false;
    }
    const ElPixel *middle = &image.pixels[el_area(image.width, y) + (size_t)x];
    const ElPixel *above = middle - image.width;
    const ElPixel *below = middle + image.width;
    int least = el_min(el_min(el_min(above[-1].a, above[1].a), el_min(below[-1].a, below[1].a)), middle->a);
    int most = el_max(el_max(el_max(above[-1].a, above[1].a), el_max(below[-1].a, below[1].a)), middle->a);
    return least >= FAINTEST_SHADE && most - least <= UNEVENNESS;
}

/* Whether a texel of shade has even shade all round it. */
static bool is_inner(const ElShade *shade, ElImage image, int x, int y) {
    bool inner = is_even(image, x, y);
    for (int i = 0; inner && i < 4; i++) {
        inner = is_shade(shade, image, x + (i & 1 ? 1 : -1), y + (i & 2 ? 1 : -1));
    }
    return inner;
}

/* Only each frame's lower half has a say, since smoke and domes are above it. */
static ElShade find_dark(const ElSprite *sprite, ElShadeKind kind) {
    const ElShade any = {kind, BLACK, .tolerance = EL_DARK};
    ElColourCounts counts = {0};
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElImage image = el_sprite_colours(sprite, frame);
        for (int y = image.height / 2; y < image.height; y++) {
            for (int x = 0; x < image.width; x++) {
                if (is_shade(&any, image, x, y) && is_inner(&any, image, x, y)) {
                    el_colours_add(&counts, el_pixel_at(image, x, y));
                }
            }
        }
    }
    ElPixel median = el_colours_median(&counts);
    return (ElShade){.kind = kind,
                     .colour = {median.r, median.g, median.b, counts.total > 0 ? UINT8_MAX : 0},
                     .density = median.a,
                     .tolerance = 2 * el_colours_spread(&counts, TYPICAL_SHARE) + NOISE};
}

static bool is_flat(ElImage image, int x, int y) {
    ElPixel pixel = el_pixel_at(image, x, y);
    int alike = -1;
    for (int i = 0; pixel.a == UINT8_MAX && i < 9; i++) {
        alike += el_same_pixel(el_pixel_at(image, x + i % 3 - 1, y + i / 3 - 1), pixel);
    }
    return alike >= FLAT_NEIGHBOURS;
}

typedef struct Poll {
    ElVote flat;    /* among the edge's flat texels */
    double length;  /* of the whole edge, in texels */
    double leading; /* of those, the ones in the leader's colour */
} Poll;

static Poll poll_edge(const ElSprite *sprite, ElVote start) {
    Poll poll = {.flat = start};
    for (ElEdgeWalk edge = el_edge_walk(sprite, 1); el_edge_next(&edge);) {
        poll.length++;
        poll.leading += el_same_pixel(edge.pixel, poll.flat.leader);
        if (is_flat(edge.image, edge.x, edge.y)) {
            el_vote(&poll.flat, edge.pixel);
        }
    }
    return poll;
}

static ElShade find_flat(const ElSprite *sprite) {
    ElPixel leader = poll_edge(sprite, (ElVote){0}).flat.leader;
    Poll poll = leader.a > 0 ? poll_edge(sprite, (ElVote){.leader = leader, .recount = true}) : (Poll){0};
    return (ElShade){.kind = EL_SHADE_OPAQUE,
                     .colour =
                         (double)poll.flat.votes > FLAT_EDGE_SHARE * poll.length ? leader : (ElPixel){0},
                     .outlines = poll.leading > OUTLINED_SHARE * poll.length};
}

ElShade el_shade_find(const ElSprite *sprite, ElShadeKind kind) {
    return kind == EL_SHADE_OPAQUE ? find_flat(sprite) : find_dark(sprite, kind);
}

ElExtent el_extents_join(ElExtent a, ElExtent b) {
    return (ElExtent){el_min(a.left, b.left), el_max(a.right, b.right), el_min(a.top, b.top),
                      el_max(a.bottom, b.bottom)};
}

static void mark_texels(const ElShade *shade, ElImage image, ElShadeMap *map) {
    int black = shade->kind == EL_SHADE_TRANSLUCENT ? shade->tolerance + BLACK_PART : -1;
    const ElPixel *pixel = image.pixels;
    for (int y = 0; y < image.height; y++) {
        uint8_t *marks = map->marks + el_patch_index(&map->numbers, 0, y);
        for (int x = 0; x < image.width; x++, pixel++) {
            if (pixel->a > 0) {
                bool part = pixel->a > EL_DENSEST_SHADE && el_colour_distance(*pixel, shade->colour) <= black;
                marks[x] = (uint8_t)(EL_MARK_VISIBLE | is_shade(shade, image, x, y) * EL_MARK_SHADE |
                                     part * EL_MARK_BLACK_PART);
            }
        }
    }
}

/* Beside a black part of the unit, translucent shade may be that part's soft edge, and is in no patch. */
static void choose_free_shade(const uint8_t *restrict marks, int *restrict numbers, int stride, int area) {
    for (int at = stride + 1; at < area - stride - 1; at++) {
        int near = 0;
        for (int row = at - stride; row <= at + stride; row += stride) {
            near |= marks[row - 1] | marks[row] | marks[row + 1];
        }
        numbers[at] = ((marks[at] & EL_MARK_SHADE) | (near & EL_MARK_BLACK_PART)) == EL_MARK_SHADE;
    }
}

static void add_to_patch(const ElShade *shade, ElImage image, int x, int y, ElShadeMap *map) {
    int stride = el_patch_stride(&map->numbers);
    const int *number = map->numbers.numbers + el_patch_index(&map->numbers, x, y);
    uint8_t *mark = map->marks + el_patch_index(&map->numbers, x, y);
    int corners = mark[-stride - 1] & mark[-stride + 1] & mark[stride - 1] & mark[stride + 1];
    int sides = mark[-stride] & mark[-1] & mark[1] & mark[stride];
    bool inner = (corners & EL_MARK_SHADE) && is_even(image, x, y);
    *mark |= inner * EL_MARK_INNER;

    ElShadePatch *patch = &map->patches[*number];
    patch->extent = el_extents_join(patch->area > 0 ? patch->extent : EL_NO_EXTENT, (ElExtent){x, x, y, y});
    patch->area++;
    patch->inner += inner;
    patch->typical += abs(image.pixels[y * image.width + x].a - shade->density) <= NOISE;
    patch->exposed += mark[-stride] == 0;
    patch->open |= !(sides & EL_MARK_VISIBLE);
    for (int i = 0; i < 9 && !patch->touches_unit; i++) {
        int step = (i / 3 - 1) * stride + i % 3 - 1;
        patch->touches_unit = mark[step] != 0 && number[step] == 0;
    }
}

static void measure(const ElShade *shade, ElImage image, ElShadeMap *map) {
    ElExtent body = EL_NO_EXTENT;
    int visible = 0;
    int lit = 0;
    const ElPixel *pixel = image.pixels;
    for (int y = 0; y < image.height; y++) {
        const int *numbers = map->numbers.numbers + el_patch_index(&map->numbers, 0, y);
        for (int x = 0; x < image.width; x++, pixel++) {
            visible += pixel->a > 0;
            if (numbers[x] > 0) {
                add_to_patch(shade, image, x, y, map);
            } else if (pixel->a >= EL_HALF_COVERED &&
                       (pixel->a > EL_DENSEST_SHADE || el_colour_distance(*pixel, BLACK) > EL_DARK)) {
                body = el_extents_join(body, (ElExtent){x, x, y, y});
                lit += el_colour_distance(*pixel, shade->colour) > shade->tolerance;
            }
        }
    }
    map->body = body;
    map->visible = visible;
    map->has_body = lit > LIT_SHARE * visible;
}

bool el_shade_map(const ElShade *shade, ElImage image, ElShadeMap *map, ElError *error) {
    *map = (ElShadeMap){.numbers = {.width = image.width, .height = image.height}};
    ElPatches *numbers = &map->numbers;
    size_t area = el_patch_area(numbers);
    numbers->numbers = el_pool_allocate(&map->pool, area, sizeof *numbers->numbers, error);
    map->marks = el_pool_allocate(&map->pool, area, sizeof *map->marks, error);
    if (!numbers->numbers || !map->marks) {
        return false;
    }
    mark_texels(shade, image, map);
    choose_free_shade(map->marks, numbers->numbers, el_patch_stride(numbers), (int)area);
    map->patches = el_patches_label(numbers, error)
                       ? el_pool_allocate(&map->pool, (size_t)numbers->count + 1, sizeof *map->patches, error)
                       : NULL;
    if (map->patches) {
        measure(shade, image, map);
    }
    return map->patches != NULL;
}

bool el_is_grounded(const ElShadeMap *map, const ElShadePatch *patch) {
    return map->has_body && patch->open &&
           map->body.bottom - patch->extent.bottom <= HIGHEST_GROUND * (map->body.bottom - map->body.top);
}

ElExtent el_frames_extent(const ElSprite *sprite) {
    ElExtent extent = EL_NO_EXTENT;
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        ElExtent own = {frame->left, frame->left + frame->width * sprite->texel_size - 1, frame->top,
                        frame->top + frame->height * sprite->texel_size - 1};
        extent = frame->width > 0 ? el_extents_join(extent, own) : extent;
    }
    return extent;
}
