#include "draw/canvas.h"

#include "shape/sampling.h"

/* Texels. A ray starts this far before the nearest surface point about it, and ends as far past the last. */
static const float RANGE_MARGIN = 1.5F;

/* Texels. The least step still finds a part one cell thick; the most cannot jump from beyond a span to inside
 * the solid. */
static const float LEAST_STRIDE = 0.5F;
static const float MOST_STRIDE = 2.5F;

/* Output texels over which an edge fades. */
static const float EDGE_WIDTH = 1.0F;

/* Texels by which a ray must draw away from a part that it has grazed, before it is past that part. */
static const float PARTING = 0.7F;

/* Texels. A ray that misses by less is still a hit, of no coverage: the source camera may know better. */
static const float NEAR_MISS = 1.5F;

/* Clearance that changes by less than this share of a texel, from one to the next, is no edge. The flattest
 * still takes the second share of an edge's fade to become opaque. */
static const float EDGE_SLOPE = 0.55F;
static const float FLATTEST = 0.2F;

enum {
    BUNDLES = 4,         /* vectors of rays in flight, so that one's wait for memory is another's work */
    STEPS_PER_ROUND = 2, /* between swaps of finished rays for fresh ones */
};

typedef struct Ray {
    int x, y;
    float start, end;
    int hit_count;
    float distances[EL_HITS_PER_RAY], clearances[EL_HITS_PER_RAY];
} Ray;

typedef struct Bundle {
    Ray *rays[EL_LANES];
    Ints going;
    Vectors origins; /* in cells */
    Floats at, end, stride;
    Floats before;    /* the distance to the surface, a stride ago */
    Floats clearance; /* the least distance to the surface so far */
    Floats found;     /* where the ray first crossed the surface, or else came nearest */
} Bundle;

typedef struct Casting {
    const ElSolid *solid;
    ElVector corner, right, down, away; /* texel (0, 0)'s ray and the camera's axes, in cells */
    float half_fade;
    Ray *next, *end;
} Casting;

static inline void step(const Casting *casting, Bundle *bundle) {
    Floats here = solid_distances(casting->solid, v_along(bundle->origins, casting->away, bundle->at));
    Ints nearer = bundle->going & (here < bundle->clearance);
    Floats inside = v_min(here, v_all(0)) / v_max(bundle->before - here, v_all(1e-6F));
    bundle->found =
        v_select(nearer & (bundle->clearance > 0), bundle->at + bundle->stride * inside, bundle->found);
    bundle->clearance = v_select(nearer, here, bundle->clearance);
    Ints parted = (bundle->clearance < casting->half_fade) & (here > bundle->clearance + PARTING);
    bundle->going &= (here > -casting->half_fade) & (bundle->at < bundle->end) & ~parted;
    bundle->stride = v_select(bundle->going, v_clamp(here, LEAST_STRIDE, MOST_STRIDE), v_all(0));
    bundle->at += bundle->stride;
    bundle->before = here;
}

/* Notes a stopped ray's hit, and says whether it has more to find. */
static inline bool note_hit(const Casting *casting, Ray *ray, const Bundle *bundle, int lane) {
    float clearance = bundle->clearance[lane];
    if (clearance < (ray->hit_count ? casting->half_fade : NEAR_MISS)) {
        /* The last place is for the nearest miss, or for what stops the ray. */
        int place = el_min(ray->hit_count, EL_HITS_PER_RAY - 1);
        if (place == ray->hit_count || clearance < ray->clearances[place]) {
            ray->distances[place] = bundle->found[lane];
            ray->clearances[place] = clearance;
        }
        ray->hit_count = place + 1;
    }
    ray->start = bundle->at[lane];
    return clearance > -casting->half_fade && ray->start < ray->end;
}

/* Gives each stopped lane its next stretch of ray, if there is any. */
static inline void reload(Casting *casting, Bundle *bundle) {
    for (unsigned stopped = v_lane_bits(~bundle->going); stopped; stopped &= stopped - 1) {
        int lane = __builtin_ctz(stopped);
        Ray *ray = bundle->rays[lane];
        if (!ray || !note_hit(casting, ray, bundle, lane)) {
            ray = bundle->rays[lane] = casting->next < casting->end ? casting->next++ : NULL;
        }
        if (ray) {
            ElVector origin = el_along(el_along(casting->corner, casting->right, (float)ray->x),
                                       casting->down, (float)ray->y);
            bundle->origins.x[lane] = origin.x;
            bundle->origins.y[lane] = origin.y;
            bundle->origins.z[lane] = origin.z;
            bundle->at[lane] = ray->start;
            bundle->end[lane] = ray->end;
            bundle->clearance[lane] = EL_SOLID_REACH;
            bundle->going[lane] = -1;
        }
    }
}

static void march(Casting *casting) {
    Bundle bundles[BUNDLES] = {0};
    for (bool busy = true; busy;) {
        busy = false;
        for (int i = 0; i < BUNDLES; i++) {
            reload(casting, &bundles[i]);
        }
        for (int i = 0; i < BUNDLES * STEPS_PER_ROUND; i++) {
            busy |= v_any(bundles[i % BUNDLES].going);
            step(casting, &bundles[i % BUNDLES]);
        }
    }
}

/* Lists the texels whose rays pass near a point of the surface. */
static Ray *aim(const ElCanvas *canvas, const ElRangeMap *range, Ray *ray) {
    const ElCamera *camera = &canvas->camera;
    float per_texel = 1 / camera->zoom;
    for (int x = 0; x < canvas->width; x++) {
        float right = ((float)x + 0.5F - camera->column) * per_texel;
        int column = el_clamp((int)(right + range->column), 0, range->width - 2);
        for (int y = 0; y < canvas->height; y++) {
            float down = ((float)y + 0.5F - camera->row) * per_texel;
            int at = column * range->height + el_clamp((int)(down + range->row), 0, range->height - 2);
            const float *nearest = range->nearest + at;
            const float *farthest = range->farthest + at;
            int aside = range->height;
            float start =
                el_minf(el_minf(nearest[0], nearest[1]), el_minf(nearest[aside], nearest[aside + 1]));
            if (start < EL_FAR) {
                float end =
                    el_maxf(el_maxf(farthest[0], farthest[1]), el_maxf(farthest[aside], farthest[aside + 1]));
                *ray++ = (Ray){.x = x, .y = y, .start = start - RANGE_MARGIN, .end = end + RANGE_MARGIN};
            }
        }
    }
    return ray;
}

/* An edge's clearance grows from texel to texel. That of a thin plate, met face on, is shallow all over, and
 * the plate is opaque all the same. */
static float clearance_slope(const float *clearances, int at, int height) {
    float most = el_maxf(el_maxf(clearances[at - 1], clearances[at + 1]),
                         el_maxf(clearances[at - height], clearances[at + height]));
    return most - clearances[at];
}

static void list_hits(ElCanvas *canvas, const Ray *rays, const Ray *end, float half_fade, float *clearances) {
    int height = canvas->height + 2;
    for (int at = 0; at < (canvas->width + 2) * height; at++) {
        clearances[at] = EL_SOLID_REACH;
    }
    for (const Ray *ray = rays; ray < end; ray++) {
        for (int i = 0; i < ray->hit_count; i++) {
            float *clearance = &clearances[(ray->x + 1) * height + ray->y + 1];
            *clearance = el_minf(*clearance, el_maxf(ray->clearances[i], -half_fade));
        }
    }
    for (const Ray *ray = rays; ray < end; ray++) {
        float inner_fade =
            half_fade * el_clampf(clearance_slope(clearances, (ray->x + 1) * height + ray->y + 1, height) *
                                      canvas->camera.zoom / EDGE_SLOPE,
                                  FLATTEST, 1);
        float covered = 0;
        for (int i = 0; i < ray->hit_count; i++) {
            /* Two grazes are mostly one edge met twice, so they do not add up. */
            float coverage =
                el_ramp(ray->clearances[i] / (ray->clearances[i] < 0 ? inner_fade : half_fade), 1, -1);
            if (i == 0 || coverage > covered) {
                canvas->hits[canvas->hit_count++] =
                    (ElHit){ray->x, ray->y, ray->distances[i], coverage - covered};
                covered = coverage;
            }
        }
    }
}

static ElVector direction_in_cells(const ElSolid *solid, ElVector direction, float length) {
    return el_scale((ElVector){direction.x, direction.y, -direction.z / solid->cell_height}, length);
}

bool EL_KERNEL(el_cast_rays)(ElCanvas *canvas, const ElSolid *solid, const ElRangeMap *range, ElPool *pool,
                             ElError *error) {
    const ElCamera *camera = &canvas->camera;
    Ray *rays = el_reallocate(NULL, (size_t)canvas->width * (size_t)canvas->height, sizeof *rays, error);
    if (!rays) {
        return false;
    }
    float per_texel = 1 / camera->zoom;
    ElVector corner = el_scale((ElVector){0.5F - camera->column, 0.5F - camera->row, 0}, per_texel);
    Casting casting = {solid,
                       el_to_cells(solid, el_unproject(&canvas->axes, corner)),
                       direction_in_cells(solid, canvas->axes.right, per_texel),
                       direction_in_cells(solid, canvas->axes.down, per_texel),
                       direction_in_cells(solid, canvas->axes.away, 1),
                       EDGE_WIDTH * per_texel / 2,
                       rays,
                       aim(canvas, range, rays)};
    march(&casting);
    canvas->hits =
        el_pool_allocate(pool, (size_t)(casting.end - rays) * EL_HITS_PER_RAY, sizeof(ElHit), error);
    float *clearances = el_pool_allocate(pool, (size_t)(canvas->width + 2) * (size_t)(canvas->height + 2),
                                         sizeof(float), error);
    bool ok = canvas->hits && clearances;
    if (ok) {
        list_hits(canvas, rays, casting.end, casting.half_fade, clearances);
    }
    free(rays);
    return ok;
}
