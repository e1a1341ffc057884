/* Each feature is scaled to lie within about 1 of 0. The prior is fitted to them as they are, so none of the
 * scales here is tuned, and any change to them needs `./dev fit`. Lengths are in the lattice's spacing. */
#include "shape/fusion.h"

#include "views/sampling.h"

static const float TRUNCATION = 2; /* a facet says how far a site is from it up to this distance */
static const float HORIZON = 8;    /* and how far behind it, or how high, up to this one */

enum {
    ENOUGH_FACETS =
        8 /* views whose depth a cell needs; the nodes, which have asked them all, tell it the rest */
};

/* Running sums over the views. */
typedef struct Votes {
    Floats hull, runner_up;  /* the greatest and the second greatest distance outside a silhouette */
    Floats grazing;          /* views whose outline passes close by */
    Floats support;          /* the weight of the facets near the site, */
    Floats measured;         /* the part of it that is not from stereo, */
    Floats distance, square; /* and their weighted distances, */
    Vectors normal;          /* and normals */
    Floats free, hidden;     /* the confidence of the rays that pass through the site, or end before it */
    Floats cover;            /* the least way that it lies behind a facet, negated */
} Votes;

static inline void add_silhouette(Votes *votes, Floats outline) {
    votes->runner_up = v_max(votes->runner_up, v_min(votes->hull, outline));
    votes->hull = v_max(votes->hull, outline);
    votes->grazing += v_ramp(outline, -TRUNCATION, 0.5F);
}

/* What one view has where the sites are. */
typedef struct Reading {
    Vectors places;
    Squares squares;
    Ints texels;
    Ints outlines, facets, distances;
} Reading;

/* A facet is a bit of a plane, so its distance needs no interpolation, which would bridge steps in depth. */
static inline void add_facet(Votes *votes, const ElView *view, const Reading *reading, float per_texel) {
    Vectors places = reading->places;
    Ints facets = reading->facets;
    Floats measured = v_byte(facets, offsetof(ElFacet, measured)) * (1 / 255.0F);
    Floats confidence = measured + v_byte(facets, offsetof(ElFacet, matched)) * (0.5F / 255);
    if (!v_any(confidence > 0)) {
        return;
    }
    Floats ahead = ((Floats)reading->distances - places.z) * per_texel;
    votes->hidden += confidence * v_ramp(ahead, 0, -TRUNCATION);
    if (!v_any((confidence > 0) & (ahead > -HORIZON))) {
        return;
    }
    Floats right = v_byte(facets, offsetof(ElFacet, right)) * (1 / 127.5F) - 1;
    Floats down = v_byte(facets, offsetof(ElFacet, down)) * (1 / 127.5F) - 1;
    Floats facing = v_sqrt(v_max(1 - right * right - down * down, v_all(0.03F)));
    Floats aside = right * (places.x - v_float(v_truncate(places.x)) - 0.5F) +
                   down * (places.y - v_float(v_truncate(places.y)) - 0.5F);
    Floats distance = ahead * facing + aside * per_texel;
    Floats near = facing * v_ramp(v_abs(distance), TRUNCATION, TRUNCATION / 2) *
                  v_ramp(v_abs(ahead), 3 * TRUNCATION, TRUNCATION);
    Floats weight = confidence * near;
    votes->support += weight;
    votes->measured += measured * near;
    votes->distance += weight * distance;
    votes->square += weight * distance * distance;
    const ElAxes *axes = &view->camera.axes;
    votes->normal = v_along(v_along(votes->normal, axes->right, weight * right), axes->down, weight * down);
    votes->normal = v_along(votes->normal, axes->away, -weight * facing);
    votes->free += confidence * v_ramp(distance, TRUNCATION / 4, TRUNCATION);
    votes->cover =
        v_max(votes->cover, (v_min(ahead, v_all(0)) + HORIZON) * v_ramp(confidence, 0, 0.25F) - HORIZON);
}

static inline int facet_stride(const ElFusion *fusion) {
    return fusion->guesses ? el_max(fusion->views->count / ENOUGH_FACETS, 1) : 1;
}

static inline Floats saturated(Floats sum) {
    return sum / (sum + 1);
}

static inline void store_features(const ElFusion *fusion, const Votes *votes, Floats heights, int first,
                                  int count) {
    const ElViews *views = fusion->views;
    float spacing = fusion->lattice->spacing;
    int asked = (views->count - 1) / facet_stride(fusion) + 1; /* for their facets */
    Floats share = 1 / (votes->support + 0.05F);
    Floats mean = votes->distance * share;
    const Floats features[EL_FEATURE_COUNT] = {
        v_clamp(votes->hull / TRUNCATION, -1.5F, 1.5F),
        v_clamp(votes->hull * spacing, -1, 1),
        v_clamp((votes->hull - votes->runner_up) * 2, 0, 2),
        votes->grazing * (2 / (float)views->count),
        saturated(votes->support),
        saturated(votes->measured),
        mean,
        v_sqrt(v_max(votes->square * share - mean * mean, v_all(0))),
        votes->normal.x * share,
        votes->normal.y * share,
        votes->normal.z * share,
        saturated(votes->free),
        votes->hidden / (float)asked,
        votes->cover / HORIZON + 1,
        v_clamp(1 - heights / (spacing * HORIZON / 2), 0, 2),
        v_all(el_tan(el_radians(views->tilt)) - 0.75F),
        v_all(4 / (float)views->count),
        v_all(views->hard_edged ? 0.5F : 0),
        v_all(1 - 2 / fusion->node_spacing),
        fusion->guesses ? v_gather(fusion->guesses + first, v_up_to(count)) : v_all(0),
    };
    Words pairs[EL_FEATURE_COUNT / 2] = {0};
#pragma GCC unroll 20
    for (int i = 0; i < EL_FEATURE_COUNT; i++) {
        pairs[i / 2] |= ((Words)v_round(features[i] * (1 << EL_VALUE_BITS)) & UINT16_MAX) << 16 * (i % 2);
    }
    for (int lane = 0; lane < count; lane++) {
        for (int i = 0; i < EL_FEATURE_COUNT; i += 2) {
            uint32_t pair = pairs[i / 2][lane];
            memcpy(fusion->features + (ptrdiff_t)(first + lane) * EL_FEATURE_COUNT + i, &pair, sizeof pair);
        }
    }
}

/* As el_site_point. */
static inline Vectors site_points(const ElCell *sites, int count, float spacing) {
    Ints at = v_up_to(count) * 3;
    return (Vectors){(v_float(v_gather_words(sites, at)) + 0.5F) * spacing,
                     (v_float(v_gather_words(sites, at + 1)) + 0.5F) * spacing,
                     (v_float(v_gather_words(sites, at + 2)) + 0.5F) * spacing};
}

static inline Votes ask_views(const ElFusion *fusion, Vectors points) {
    const ElView *views = fusion->views->view;
    int count = fusion->views->count;
    int stride = facet_stride(fusion);
    float per_texel = 1 / fusion->lattice->spacing;
    Reading readings[EL_MAX_DIRECTIONS];
    for (int i = 0; i < count; i++) {
        readings[i].places = v_to_image(&views[i].camera, points);
        readings[i].squares = squares_at(&views[i], readings[i].places);
        readings[i].texels = v_view_index(&views[i], readings[i].places);
    }
    for (int i = 0; i < count; i++) {
        v_fetch_words(views[i].outline, &readings[i].squares.at, &readings[i].outlines);
    }
    for (int i = 0; i < count; i += stride) {
        v_fetch_words(fusion->depths->map[i].facets, &readings[i].texels, &readings[i].facets);
        v_fetch_words(fusion->depths->map[i].distances, &readings[i].texels, &readings[i].distances);
    }
    Votes votes = {.hull = v_all(-HORIZON), .runner_up = v_all(-HORIZON), .cover = v_all(-HORIZON)};
    for (int i = 0; i < count; i++) {
        add_silhouette(&votes, mix_outline(&readings[i].squares, readings[i].outlines) * per_texel);
    }
    for (int i = 0; i < count; i += stride) {
        add_facet(&votes, &views[i], &readings[i], per_texel);
    }
    return votes;
}

void EL_KERNEL(el_fuse_sites)(const ElFusion *fusion, int first, int end) {
    const ElLattice *lattice = fusion->lattice;
    for (; first < end; first += EL_LANES) {
        int count = el_min(end - first, EL_LANES);
        Vectors points = site_points(lattice->sites + first, count, lattice->spacing);
        Votes votes = ask_views(fusion, points);
        store_features(fusion, &votes, points.z, first, count);
    }
}
