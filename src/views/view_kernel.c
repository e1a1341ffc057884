/* A frame's maps. The outline is an anti-aliased distance transform (Gustavson and Strand, 2011): coverage
 * places the edge within a texel, and chamfer steps of growing length carry that outward. */
#include "views/view.h"

#include "core/simd.h"
#include "views/fringe.h"

/* Levels that stock art holds outside the silhouette, and has blended into its edge texels. */
static const float NORMAL_MATTE = 54;

enum {
    ALPHA_NOISE = 8, /* levels: coverage this near to none or all is compression noise */
    BLEED = 3, /* texels past the outline that get a colour: a 4 x 4 sample at the edge reaches so far */
};

static const int CHAMFER_STEPS[] = {1, 1, 2, 4}; /* texels; they add up to the margin */

typedef struct Maps {
    ElTexel *texels;
    uint8_t *coverage, *levels;
    uint32_t *outline;
} Maps;

static inline Ints layer_pixels(const ElPicture *frame, ElLayer layer, Ints at) {
    return frame->layers[layer] ? v_gather_words(frame->layers[layer], at) : (Ints){0};
}

static inline Ints unmatted(Floats levels, Floats alphas) {
    return v_truncate(
        v_clamp(NORMAL_MATTE + (levels - NORMAL_MATTE) * 255 / v_max(alphas, v_all(1)), 0, 255) + 0.5F);
}

/* The colours, with another channel in place of their alphas. */
static inline Words joined(Ints colours, Ints fourth) {
    return ((Words)colours & 0xFFFFFF) | (Words)fourth << 24;
}

/* A vector of texels down a column. An edge texel's depth is mixed with the backdrop's, so it is left out. */
static inline void unpack_texels(const ElPicture *frame, int x, int y, const Maps *maps, int to) {
    Ints at = (v_up_to(frame->height - y) + y) * frame->width + x;
    Ints diffuse = layer_pixels(frame, EL_DIFFUSE, at);
    Floats alphas = v_byte(diffuse, 3);
    Ints shown = v_first(frame->height - y) & (alphas >= (float)ALPHA_NOISE);
    if (!v_any(shown)) {
        return;
    }
    Ints opaque = shown & (alphas > 255.0F - ALPHA_NOISE);
    Ints normals = layer_pixels(frame, EL_NORMAL, at);
    Ints depths = layer_pixels(frame, EL_AO_DEPTH, at);
    v_store_bytes(maps->coverage + to, v_byte((diffuse & shown) | opaque, 3));
    v_store_bytes(maps->levels + to, v_byte(depths & opaque, 3));
    const Words words[] = {
        joined(diffuse, layer_pixels(frame, EL_TEAMCOLOR, at)),
        joined(layer_pixels(frame, EL_BRIGHT, at), depths >> 8),
        joined(layer_pixels(frame, EL_EMISSIVE, at), unmatted(v_byte(normals, 0), alphas)),
        joined(layer_pixels(frame, EL_SPECULAR, at), unmatted(v_byte(normals, 3), alphas))};
    for (unsigned lanes = v_lane_bits(shown); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const uint32_t texel[] = {words[0][lane], words[1][lane], words[2][lane], words[3][lane]};
        memcpy(&maps->texels[to + lane], texel, sizeof texel);
    }
}

static void unpack(const ElView *view, const ElPicture *frame, const Maps *maps) {
    for (int x = 0; x < frame->width; x++) {
        for (int y = 0; y < frame->height; y += EL_LANES) {
            unpack_texels(frame, x, y, maps, (x + EL_VIEW_MARGIN) * view->height + y + EL_VIEW_MARGIN);
        }
    }
}

/* Empty and full texels take their distance from those `step` away. Times `sign`, both seek the least. */
static void chamfer(const ElView *view, int step, const float *from, float *to) {
    int aside = step * view->height;
    for (int at = 0; at < el_view_area(view); at += EL_LANES) {
        Floats coverage = v_load_bytes(view->coverage + at);
        Floats sign = v_select(coverage > 0, v_all(-1), v_all(1));
        const float *here = from + at;
        Floats sides = v_min(v_min(sign * v_load(here - step), sign * v_load(here + step)),
                             v_min(sign * v_load(here - aside), sign * v_load(here + aside)));
        Floats corners = v_min(v_min(sign * v_load(here - aside - step), sign * v_load(here - aside + step)),
                               v_min(sign * v_load(here + aside - step), sign * v_load(here + aside + step)));
        Floats reached = v_max(v_min(sides + (float)step, corners + (float)step * 1.41421356F), v_all(0.5F));
        Floats own = v_load(here);
        v_store(to + at, v_select((coverage > 0) & (coverage < 255), own, sign * v_min(sign * own, reached)));
    }
}

/* Both maps have a margin's worth of columns before and after them. Returns the one with the result. */
static float *measure_outline(const ElView *view, float *first, float *second) {
    int spare = EL_VIEW_MARGIN * view->height;
    for (int at = -spare, end = el_view_area(view) + spare; at < end; at++) {
        first[at] = second[at] = EL_VIEW_MARGIN;
    }
    for (int at = 0; at < el_view_area(view); at += EL_LANES) {
        Floats coverage = v_load_bytes(view->coverage + at);
        Floats inside = v_select(coverage < 255, 0.5F - coverage * (1 / 255.0F), v_all(-EL_VIEW_MARGIN));
        v_store(first + at, v_select(coverage > 0, inside, v_all(EL_VIEW_MARGIN)));
    }
    for (size_t i = 0; i < sizeof CHAMFER_STEPS / sizeof *CHAMFER_STEPS; i++) {
        chamfer(view, CHAMFER_STEPS[i], first, second);
        float *result = second;
        second = first;
        first = result;
    }
    return first;
}

/* Gives each empty texel near the outline the colours of its most solid neighbour. */
static void bleed_colours(const ElView *view, const float *outline, ElTexel *texels) {
    int height = view->height;
    const int around[] = {-1, 1, -height, height, -height - 1, -height + 1, height - 1, height + 1};
    for (int ring = 1; ring <= 2; ring++) {
        float reach = (float)ring * BLEED / 2 + 0.5F;
        for (int first = height + 1, end = (view->width - 1) * height - 1; first < end; first += EL_LANES) {
            Ints near = v_first(end - first) & (v_load(outline + first) <= reach) &
                        (v_load_bytes(view->coverage + first) == 0);
            if (v_any(near)) {
                Floats least = v_load(outline + first);
                Floats offsets = v_all(0);
                for (int i = 0; i < 8; i++) {
                    Floats other = v_load(outline + first + around[i]);
                    offsets = v_select(other < least, v_all((float)around[i]), offsets);
                    least = v_min(least, other);
                }
                for (unsigned lanes = v_lane_bits(near); lanes; lanes &= lanes - 1) {
                    int lane = __builtin_ctz(lanes);
                    texels[first + lane] = texels[first + lane + (int)offsets[lane]];
                }
            }
        }
    }
}

/* Past a side that is cut off, the unit may be anywhere. */
static void open_cut_sides(const ElView *view, float *outline) {
    for (int x = 0; view->cut_off && x < view->width; x++) {
        for (int y = 0; y < view->height; y++) {
            unsigned past = (unsigned)(y < EL_VIEW_MARGIN) << EL_TOP |
                            (unsigned)(y >= view->height - EL_VIEW_MARGIN) << EL_BOTTOM |
                            (unsigned)(x < EL_VIEW_MARGIN) << EL_LEFT |
                            (unsigned)(x >= view->width - EL_VIEW_MARGIN) << EL_RIGHT;
            outline[x * view->height + y] =
                past & view->cut_off ? -EL_VIEW_MARGIN : outline[x * view->height + y];
        }
    }
}

static void pack_outline(const ElView *view, const float *outline, uint32_t *packed) {
    const int offsets[] = {0, 1, view->height, view->height + 1};
    for (int at = 0; at < el_view_area(view); at += EL_LANES) {
        Words word = {0};
        for (int i = 0; i < 4; i++) {
            Floats steps = v_load(outline + at + offsets[i]) * EL_OUTLINE_STEPS + 128.5F;
            word |= (Words)v_truncate(v_clamp(steps, 0, 255)) << 8 * i;
        }
        memcpy(packed + at, &word, sizeof word);
    }
}

bool EL_KERNEL(el_view_fill)(ElView *view, const ElPicture *frame, ElPool *pool, ElError *error) {
    Maps maps = {el_view_map(view, sizeof(ElTexel), pool, error), el_view_map(view, 1, pool, error),
                 el_view_map(view, 1, pool, error), el_view_map(view, sizeof(uint32_t), pool, error)};
    int spare = EL_VIEW_MARGIN * view->height;
    int room = el_view_area(view) + 2 * spare;
    float *scratch = pool->failed ? NULL : el_reallocate(NULL, room, 2 * sizeof(float), error);
    if (!scratch) {
        return false;
    }
    view->texels = maps.texels;
    view->coverage = maps.coverage;
    view->levels = maps.levels;
    view->outline = maps.outline;
    unpack(view, frame, &maps);
    bool ok = el_brighten_fringe(view, maps.texels, error);
    float *outline = measure_outline(view, scratch + spare, scratch + room + spare);
    bleed_colours(view, outline, maps.texels);
    open_cut_sides(view, outline);
    pack_outline(view, outline, maps.outline);
    free(scratch);
    return ok;
}
