#include "shape/rays.h"

#include "shape/sampling.h"

/* Texels. The least step still finds a part one cell thick; the most cannot jump from beyond the band that
 * the prior corrects to inside the solid. */
static const float LEAST_STRIDE = 0.5F;
static const float MOST_STRIDE = 2.5F;

/* Texels by which a ray must draw away from a part that it has grazed, before it is past that part. */
static const float PARTING = 0.7F;

/* Texels. A ray that misses by more has no contact. */
static const float NEAR_MISS = 1.5F;

enum {
    BUNDLES = 4,         /* vectors of rays in flight, so that one's wait for memory is another's work */
    STEPS_PER_ROUND = 2, /* between swaps of finished rays for fresh ones */
};

typedef struct Bundle {
    ElRay *rays[EL_LANES];
    Ints going;
    Floats columns, rows;
    Floats at, end, stride;
    Floats before; /* the distance to the surface, a stride ago */
    Floats distance, deepest, clearance;
} Bundle;

typedef struct Casting {
    const ElSolid *solid;
    const ElProjection *camera;
    float half_texel;
    ElRay *next, *end;
} Casting;

static inline void step(const Casting *casting, Bundle *bundle) {
    Vectors points = v_from_image(casting->camera, (Vectors){bundle->columns, bundle->rows, bundle->at});
    Floats here = solid_distances(casting->solid, points_to_cells(casting->solid, points));
    Ints nearer = bundle->going & (here < bundle->clearance);
    Floats inside = v_min(here, v_all(0)) / v_max(bundle->before - here, v_all(1e-6F));
    bundle->distance =
        v_select(nearer & (bundle->clearance > 0), bundle->at + bundle->stride * inside, bundle->distance);
    bundle->deepest = v_select(nearer, bundle->at, bundle->deepest);
    bundle->clearance = v_select(nearer, here, bundle->clearance);
    Ints parted = (bundle->clearance < casting->half_texel) & (here > bundle->clearance + PARTING);
    bundle->going &= (here > -casting->half_texel) & (bundle->at < bundle->end) & ~parted;
    bundle->stride = v_select(bundle->going, v_clamp(here, LEAST_STRIDE, MOST_STRIDE), v_all(0));
    bundle->at += bundle->stride;
    bundle->before = here;
}

/* Notes a stopped ray's contact, and says whether it has more to find. */
static inline bool note_contact(const Casting *casting, ElRay *ray, const Bundle *bundle, int lane) {
    float clearance = bundle->clearance[lane];
    if (clearance < (ray->contact_count ? casting->half_texel : NEAR_MISS)) {
        /* The last place is for the nearest miss, or for what stops the ray. */
        int place = el_min(ray->contact_count, EL_CONTACTS_PER_RAY - 1);
        if (place == ray->contact_count || clearance < ray->contacts[place].clearance) {
            ray->contacts[place] = (ElContact){bundle->distance[lane], bundle->deepest[lane], clearance};
        }
        ray->contact_count = place + 1;
    }
    ray->start = bundle->at[lane];
    return clearance > -casting->half_texel && ray->start < ray->end;
}

/* Gives each stopped lane its next stretch of ray, if there is any. */
static inline void reload(Casting *casting, Bundle *bundle) {
    for (unsigned stopped = v_lane_bits(~bundle->going); stopped; stopped &= stopped - 1) {
        int lane = __builtin_ctz(stopped);
        ElRay *ray = bundle->rays[lane];
        if (!ray || !note_contact(casting, ray, bundle, lane)) {
            ray = bundle->rays[lane] = casting->next < casting->end ? casting->next++ : NULL;
        }
        if (ray) {
            bundle->columns[lane] = (float)ray->x + 0.5F;
            bundle->rows[lane] = (float)ray->y + 0.5F;
            bundle->at[lane] = ray->start;
            bundle->end[lane] = ray->end;
            bundle->clearance[lane] = EL_SOLID_REACH;
            bundle->going[lane] = -1;
        }
    }
}

void EL_KERNEL(el_cast_rays)(const ElSolid *solid, const ElProjection *camera, ElRay *rays, int count) {
    /* Copies, which no store to a ray can change, let the compiler keep what it works out from them. */
    const ElSolid own_solid = *solid;
    const ElProjection own_camera = *camera;
    Casting casting = {&own_solid, &own_camera, 0.5F / camera->zoom, rays, rays + count};
    Bundle bundles[BUNDLES] = {0};
    for (bool busy = true; busy;) {
        busy = false;
        for (int i = 0; i < BUNDLES; i++) {
            reload(&casting, &bundles[i]);
        }
        for (int i = 0; i < BUNDLES * STEPS_PER_ROUND; i++) {
            busy |= v_any(bundles[i % BUNDLES].going);
            step(&casting, &bundles[i % BUNDLES]);
        }
    }
}
