#include "shape/maps.h"

#include "core/simd.h"

/* Levels that stock art holds outside the silhouette, and has blended into its edge texels. */
static const float NORMAL_MATTE = 54;

/* Coverage within this of 0 or 1 is compression noise. */
static const float COVERAGE_NOISE = 0.03F;

/* How much of a ridge's sharpness is added to it: sampling a thin part twice, into cells and out of them,
 * would blunt it away. */
static const float RIDGE_GAIN = 1.2F;

/* The top edge of a thick part: one whose first trusted texel is within so many texels of the outline, and
 * which is so far inside it some rows lower. */
static const float CROWN_DEPTH = 2.5F;
static const float CROWN_BODY = 2.2F;
enum {
    CROWN_ROWS = 3
};

/* Sine: the outline must face up by this much to be a top edge. */
static const float CROWN_LEVEL = 0.6F;

/* There the surface is taken to curve away by so many texels a row, and to face the view by this cosine. */
static const float CROWN_SLOPE = 2.0F;
static const float CROWN_FACING = 0.45F;

/* Texels: the outline's distance is exact this far to either side, which is all that sampling needs. */
enum {
    OUTLINE_REACH = 3
};

static ElPixel layer_pixel(const ElPicture *frame, ElLayer layer, size_t at) {
    return frame->layers[layer] ? frame->layers[layer][at] : (ElPixel){0};
}

static uint8_t unmatted(uint8_t level, float matte, float coverage) {
    return el_to_byte(matte + ((float)level - matte) / coverage);
}

static ElTexel pack_texel(const ElPicture *frame, size_t at) {
    ElPixel normal = layer_pixel(frame, EL_NORMAL, at);
    ElPixel groups[] = {frame->layers[EL_DIFFUSE][at], layer_pixel(frame, EL_BRIGHT, at),
                        layer_pixel(frame, EL_EMISSIVE, at), layer_pixel(frame, EL_SPECULAR, at)};
    float coverage = (float)groups[0].a / 255;
    ElTexel texel;
    memcpy(&texel, groups, sizeof texel);
    texel.channels[EL_CHANNEL_TEAM] = layer_pixel(frame, EL_TEAMCOLOR, at).r;
    texel.channels[EL_CHANNEL_OPENNESS] = layer_pixel(frame, EL_AO_DEPTH, at).g;
    texel.channels[EL_CHANNEL_NORMAL_RIGHT] =
        coverage < 1 ? unmatted(normal.r, NORMAL_MATTE, coverage) : normal.r;
    texel.channels[EL_CHANNEL_NORMAL_UP] =
        coverage < 1 ? unmatted(normal.a, NORMAL_MATTE, coverage) : normal.a;
    return texel;
}

/* Gives each empty texel near the outline the colours of its most solid neighbour. */
static void bleed_colours(ElView *view) {
    int height = view->height;
    const int around[] = {-1, 1, -height, height, -height - 1, -height + 1, height - 1, height + 1};
    for (int ring = 1; ring <= 2; ring++) {
        float reach = (float)ring * 1.5F + 0.5F;
        for (int at = height + 1; at < (view->width - 1) * height - 1; at++) {
            if (view->coverage[at] > COVERAGE_NOISE || view->outline[at] > reach) {
                continue;
            }
            int best = at;
            for (int i = 0; i < 8; i++) {
                best = view->outline[at + around[i]] < view->outline[best] ? at + around[i] : best;
            }
            view->texels[at] = view->texels[best];
        }
    }
}

void EL_KERNEL(el_unpack_frame)(ElView *view, const ElPicture *frame) {
    for (int x = 0; x < frame->width; x++) {
        size_t to = (size_t)(x + EL_VIEW_MARGIN) * (size_t)view->height + EL_VIEW_MARGIN;
        for (size_t from = (size_t)x, y = 0; y < (size_t)frame->height; y++, from += (size_t)frame->width) {
            uint8_t alpha = frame->layers[EL_DIFFUSE][from].a;
            if (alpha > 0) {
                view->coverage[to + y] = (float)alpha / 255;
                view->depth[to + y] = layer_pixel(frame, EL_AO_DEPTH, from).a;
                view->texels[to + y] = pack_texel(frame, from);
            }
        }
    }
}

/* The least of a map's 8 neighbours of `at`, each with a cost for its distance. */
static inline Floats least_around(const float *at, int height, float cost) {
    Floats sides =
        v_min(v_min(v_load(at - 1), v_load(at + 1)), v_min(v_load(at - height), v_load(at + height)));
    Floats corners = v_min(v_min(v_load(at - height - 1), v_load(at - height + 1)),
                           v_min(v_load(at + height - 1), v_load(at + height + 1)));
    return v_min(sides + cost, corners + cost * 1.41421356F);
}

static inline Floats most_around(const float *at, int height, float cost) {
    Floats sides =
        v_max(v_max(v_load(at - 1), v_load(at + 1)), v_max(v_load(at - height), v_load(at + height)));
    Floats corners = v_max(v_max(v_load(at - height - 1), v_load(at - height + 1)),
                           v_max(v_load(at + height - 1), v_load(at + height + 1)));
    return v_max(sides - cost, corners - cost * 1.41421356F);
}

/* A texel's coverage places the edge within it; empty and full texels take their distance from those. */
static void spread_distances(const ElView *view, const float *from, float *to) {
    int height = view->height;
    for (int at = height + 1; at < (view->width - 1) * height - 1; at += EL_LANES) {
        Floats coverage = v_load(view->coverage + at);
        Floats outside = v_clamp(least_around(from + at, height, 1), 0.5F, OUTLINE_REACH + 1);
        Floats inside = v_clamp(most_around(from + at, height, 1), -OUTLINE_REACH - 1, -0.5F);
        Floats distance = v_select(coverage < COVERAGE_NOISE, outside, 0.5F - coverage);
        v_store(to + at, v_select(coverage > 1 - COVERAGE_NOISE, inside, distance));
    }
}

static void sharpen_ridges(const ElView *view, const float *distances) {
    int height = view->height;
    for (int at = height + 1; at < (view->width - 1) * height - 1; at += EL_LANES) {
        const float *from = distances + at;
        Floats around =
            (v_load(from - 1) + v_load(from + 1) + v_load(from - height) + v_load(from + height)) / 4;
        v_store(view->outline + at, v_load(from) - v_max(around - v_load(from), v_all(0)) * RIDGE_GAIN);
    }
}

void EL_KERNEL(el_measure_outline)(ElView *view) {
    for (size_t at = 0; at < el_view_area(view); at++) {
        float coverage = view->coverage[at];
        float distance = coverage < COVERAGE_NOISE ? OUTLINE_REACH + 1 : 0.5F - coverage;
        view->front[at] = view->outline[at] = coverage > 1 - COVERAGE_NOISE ? -OUTLINE_REACH - 1 : distance;
    }
    spread_distances(view, view->outline, view->front);
    spread_distances(view, view->front, view->outline);
    spread_distances(view, view->outline, view->front);
    sharpen_ridges(view, view->front);
    bleed_colours(view);
}

void EL_KERNEL(el_read_depth)(ElView *view, const ElDepthScale *scale, float tilt) {
    if (!scale->measured) {
        return;
    }
    int height = view->height;
    float *usable = view->front;
    float at_origin = el_origin_level(scale, tilt);
    for (size_t at = 0; at < el_view_area(view); at++) {
        float level = view->depth[at];
        usable[at] =
            view->coverage[at] > 1 - COVERAGE_NOISE && level > 1 && level < (float)scale->clip_level ? 1 : 0;
        view->depth[at] = (level - at_origin) / scale->per_texel;
    }
    for (int at = height + 1; at < (view->width - 1) * height - 1; at += EL_LANES) {
        const float *depth = view->depth + at;
        Floats across = (v_load(depth + height) - v_load(depth - height)) / 2;
        Floats down = (v_load(depth + 1) - v_load(depth - 1)) / 2;
        Floats facing = 1 / v_sqrt(1 + across * across + down * down);
        /* A texel beside an edge, or beside clipped depth, has been mixed with it. */
        Floats whole = v_load(usable + at) * v_load(usable + at - 1) * v_load(usable + at + 1) *
                       v_load(usable + at - height) * v_load(usable + at + height);
        v_store(view->trust + at, facing * whole);
    }
}

void EL_KERNEL(el_extend_depth)(ElView *view) {
    for (int at = CROWN_ROWS; at < (int)el_view_area(view) - CROWN_ROWS; at++) {
        bool first_trusted = view->trust[at] > 0 && view->trust[at - 1] == 0;
        if (first_trusted && view->outline[at] > -CROWN_DEPTH &&
            view->outline[at + CROWN_ROWS] < -CROWN_BODY) {
            for (int up = 1; up <= CROWN_ROWS && view->trust[at - up] == 0 &&
                             view->outline[at - up] > view->outline[at - up + 1] + CROWN_LEVEL;
                 up++) {
                view->depth[at - up] = view->depth[at] + CROWN_SLOPE * (float)up;
                view->trust[at - up] = CROWN_FACING;
            }
        }
    }
}
