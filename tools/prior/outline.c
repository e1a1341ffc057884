#include "outline.h"

#include "shape/rays.h"

enum {
    HEADINGS = 6,
    SUBSAMPLES = 4,     /* along a texel's side */
    MARGIN = 3,         /* texels round the unit */
    EDGE_STEPS = 12,    /* along a ray, to either side of its point */
    INTERIOR_STEPS = 3, /* fewer, so that what is behind a cape cannot stand in for it */
};

static const float STRIDE = 0.6F; /* texels */

/* Of the rays that are well inside the outline: enough to keep plates opaque. */
static const float INTERIOR_SHARE = 0.3F;

/* Against 1 for the distances' own loss. */
static const float OUTLINE_WEIGHT = 0.6F;

typedef struct Texel {
    float coverage, distance;
} Texel;

static void resolve(const ElRays *rays, Texel *texels) {
    for (int at = 0; at < rays->width * rays->height; at++) {
        Texel *texel = &texels[at / rays->width / SUBSAMPLES * (rays->width / SUBSAMPLES) +
                               at % rays->width / SUBSAMPLES];
        if (rays->surfaces[at] != EL_NO_SURFACE) {
            texel->coverage += 1.0F / (SUBSAMPLES * SUBSAMPLES);
            texel->distance = rays->distances[at];
        }
    }
}

static void add_ray(const ElRays *rays, const Texel *texel, ElVector place, Random *random, ElBuffer *list) {
    int width = rays->width / SUBSAMPLES;
    const Texel *faintest = texel->coverage > 0 ? texel : NULL;
    float least_about = 1;
    for (int i = 0; i < 9; i++) {
        const Texel *other = texel + (i / 3 - 1) * width + i % 3 - 1;
        least_about = el_minf(least_about, other->coverage);
        bool fainter = other->coverage > 0 && (!faintest || other->coverage < faintest->coverage);
        faintest = texel->coverage == 0 && fainter ? other : faintest;
    }
    if (!faintest || (least_about == 1 && !chance(random, INTERIOR_SHARE))) {
        return;
    }
    place.z = faintest->distance;
    float clearance = least_about == 1 ? EL_INTERIOR_CLEARANCE : 0.5F - texel->coverage;
    OutlineRay ray = {el_unproject(&rays->axes, place), rays->axes.away,
                      least_about == 1 ? INTERIOR_STEPS : EDGE_STEPS,
                      texel->coverage < 1 ? clearance : -EL_FAR, texel->coverage > 0 ? clearance : EL_FAR};
    el_buffer_add(list, &ray, sizeof ray);
}

static bool list_heading(const ElConvex *parts, int count, Random *random, ElBuffer *list, ElError *error) {
    ElAxes axes = el_axes(uniform(random, 0, 180), 0);
    ElRange columns = el_convex_range(parts, count, axes.right);
    ElRange rows = el_convex_range(parts, count, axes.down);
    int width = (int)(columns.high - columns.low) + 2 * MARGIN;
    int height = (int)(rows.high - rows.low) + 2 * MARGIN;
    size_t samples = (size_t)width * height * SUBSAMPLES * SUBSAMPLES;
    ElPool pool = {0};
    ElRays rays = {axes,
                   columns.low - MARGIN + uniform(random, 0, 1),
                   rows.low - MARGIN + uniform(random, 0, 1),
                   1.0F / SUBSAMPLES,
                   width * SUBSAMPLES,
                   height * SUBSAMPLES,
                   el_pool_allocate(&pool, samples, sizeof(float), error),
                   el_pool_allocate(&pool, samples, sizeof(int32_t), error)};
    Texel *texels = el_pool_allocate(&pool, (size_t)width * height, sizeof *texels, error);
    bool ok = !pool.failed;
    if (ok) {
        el_convex_cast(parts, count, &rays);
        resolve(&rays, texels);
    }
    for (int y = 1; ok && y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            ElVector place = {rays.left + (float)x + 0.5F, rays.top + (float)y + 0.5F, 0};
            add_ray(&rays, &texels[y * width + x], place, random, list);
        }
    }
    el_pool_free(&pool);
    return ok;
}

bool list_outline_rays(const ElConvex *parts, int count, Random *random, ElBuffer *rays, ElError *error) {
    bool ok = true;
    for (int i = 0; ok && i < HEADINGS; i++) {
        ok = list_heading(parts, count, random, rays, error);
    }
    return ok && el_buffer_check(rays, error);
}

typedef struct Sample {
    float distance;
    ElTaps cells;
    ElShares shares;
} Sample;

static Sample closest_approach(const OutlineRay *ray, const ElLattice *cells, const float *distances) {
    Sample closest = {.distance = EL_FAR};
    ElVector points[2 * EDGE_STEPS + 1] = {0};
    ElTaps taps[2 * EDGE_STEPS + 1];
    ElShares shares[2 * EDGE_STEPS + 1];
    int count = 2 * ray->steps + 1;
    for (int i = 0; i < count; i++) {
        points[i] = el_along(ray->point, ray->way, (float)(i - ray->steps) * STRIDE);
    }
    EL_DISPATCH(el_lattice_surround)(cells, points, count, taps, shares);
    for (int i = 0; i < count; i++) {
        Sample sample = {0, taps[i], shares[i]};
        for (int tap = 0; tap < EL_TAPS; tap++) {
            int site = sample.cells.sites[tap];
            sample.distance += site ? distances[site - 1] * sample.shares.shares[tap] : EL_FAR;
        }
        closest = sample.distance < closest.distance ? sample : closest;
    }
    return closest;
}

static bool is_between(const OutlineRay *ray, int first_x, int end_x) {
    return ray->point.x > (float)first_x + 1 && ray->point.x < (float)end_x - 1;
}

double compare_outline(const ElBuffer *rays, const ElLattice *cells, int first_x, int end_x,
                       const float *distances, float *by_distances) {
    const OutlineRay *first = (const OutlineRay *)rays->data;
    const OutlineRay *end = first + rays->size / sizeof *first;
    int count = 1;
    for (const OutlineRay *ray = first; ray < end; ray++) {
        count += is_between(ray, first_x, end_x);
    }
    double sum = 0;
    for (const OutlineRay *ray = first; ray < end; ray++) {
        Sample closest = is_between(ray, first_x, end_x) ? closest_approach(ray, cells, distances)
                                                         : (Sample){.distance = EL_FAR};
        if (closest.distance > EL_FAR / 2) {
            continue;
        }
        float miss = closest.distance - el_clampf(closest.distance, ray->least, ray->most);
        sum += el_minf(fabsf(miss), 1);
        for (int tap = 0; tap < EL_TAPS; tap++) {
            by_distances[closest.cells.sites[tap] - 1] +=
                OUTLINE_WEIGHT * huber_slope(miss) * closest.shares.shares[tap] / (float)count;
        }
    }
    return sum / count;
}
