#include "shape/reprojection.h"

#include "core/parallel.h"
#include "shape/constraints.h"

enum {
    ROUNDS = 3 /* the first does nine tenths of the work; the others regrow lost parts from their roots */
};

/* Texels outside the hull that a ray may move the surface to: about how far true views disagree. */
static const float HULL_SLACK = 0.6F;

/* Texels by which a clearance may differ from what its texel's coverage says. A hard edge says only which
 * side of it the texel's centre is on. */
static const float SOFT_DOUBT = 0.04F;
static const float HARD_DOUBT = 0.35F;

/* Texels. A ray that lacks more than this, where the hull has no room for it, has lost a part elsewhere. */
static const float LOST = 0.3F;

/* Texels inside the outline from which a texel is opaque, so that any solid on its ray will do. */
static const float OPAQUE_WITHIN = 0.5F;

/* Texels about its last contacts within which a ray is cast again: a round moves the surface far less. */
static const float RECAST_REACH = 4.0F;

/* Texels. A ray with this much to spare is not cast again: the others' changes seldom move it further. */
static const float SETTLED = 0.08F;

/* What a view asks of the solid in one round. */
typedef struct Comparison {
    ElRay *rays; /* those that are not yet settled */
    int ray_count;
    ElConstraint *constraints;
    int constraint_count;
} Comparison;

typedef struct Fitting {
    const ElSolid *solid;
    const ElViews *views;
    ElPoints surface; /* as it was at first */
    Comparison comparisons[EL_MAX_DIRECTIONS];
} Fitting;

static bool aim_rays(void *context, int index, ElError *error) {
    Fitting *fitting = context;
    const ElView *view = &fitting->views->view[index];
    Comparison *comparison = &fitting->comparisons[index];
    ElPool pool = {0};
    ElRangeMap range = {0};
    uint8_t *doubtful = el_view_map(view, 1, &pool, error);
    if (doubtful && EL_DISPATCH(el_range_map)(&range, &fitting->surface, &view->camera, 1, error)) {
        int count = EL_DISPATCH(el_find_doubtful)(fitting->solid, &range, view, OPAQUE_WITHIN, doubtful);
        comparison->rays = el_reallocate(NULL, count, sizeof(ElRay), error);
        comparison->constraints = el_reallocate(NULL, count, sizeof(ElConstraint), error);
    }
    bool ok = comparison->rays && comparison->constraints;
    if (ok) {
        comparison->ray_count = EL_DISPATCH(el_aim_rays)(&range, &view->camera, view->width, view->height,
                                                         doubtful, comparison->rays);
    }
    free(range.intervals);
    el_pool_free(&pool);
    return ok;
}

/* The clearances that would give a ray's texel its coverage. */
static inline ElConstraint wanted_clearance(const ElViews *views, const ElView *view, const ElRay *ray) {
    int at = ray->x * view->height + ray->y;
    int coverage = view->coverage[at];
    float doubt = views->hard_edged ? HARD_DOUBT : SOFT_DOUBT;
    float exact = 0.5F - (float)coverage * (1 / 255.0F);
    float inside = el_outline_at(view, at) < -1 ? EL_INTERIOR_CLEARANCE : doubt - 0.5F;
    const ElConstraint kinds[] = {{.least = exact - doubt, .most = EL_FAR},
                                  {.least = exact - doubt, .most = exact + doubt},
                                  {.least = -EL_FAR, .most = inside}};
    return kinds[(coverage > 0) + (coverage == 255)];
}

static float clearance_of(const ElRay *ray) {
    return ray->contact_count ? el_closest_contact(ray)->clearance : EL_SOLID_REACH;
}

/* Negative if the ray has that much to spare. */
static float violation(const ElRay *ray, ElConstraint constraint) {
    return el_maxf(constraint.least - clearance_of(ray), clearance_of(ray) - constraint.most);
}

static ElVector closest_place(const ElRay *ray) {
    return (ElVector){(float)ray->x + 0.5F, (float)ray->y + 0.5F,
                      ray->contact_count ? el_closest_contact(ray)->deepest : 0};
}

/* Keeps what a ray lacks to the hull, which is `hull` texels away. If that has no room for it, the ray is
 * aimed at a lost part instead. False if there is none. */
static bool keep_to_hull(const Fitting *fitting, const ElView *view, ElRay *ray, float hull,
                         ElConstraint *constraint) {
    if (hull - HULL_SLACK > constraint->most && clearance_of(ray) - constraint->most > LOST &&
        constraint->most < 0.5F - LOST / 2) {
        ElLostPart part =
            EL_DISPATCH(el_find_lost_part)(fitting->solid, fitting->views, view, closest_place(ray));
        if (part.hull == EL_FAR) {
            return false;
        }
        hull = part.hull;
        ray->contacts[0] = (ElContact){.deepest = part.distance};
        ray->contact_count = 1;
        constraint->point = el_from_image(&view->camera, closest_place(ray));
    }
    constraint->most = el_maxf(constraint->most, hull - HULL_SLACK);
    return true;
}

/* Rays that lack coverage, whose distances from the hull are found together. */
typedef struct Lacking {
    int count;
    ElRay *rays[EL_MOST_LANES];
    ElVector points[EL_MOST_LANES];
} Lacking;

static void constrain_lacking(const Fitting *fitting, const ElView *view, Lacking *lacking,
                              Comparison *comparison) {
    float hulls[EL_MOST_LANES];
    EL_DISPATCH(el_hull_distances)(fitting->views, lacking->points, lacking->count, hulls);
    for (int i = 0; i < lacking->count; i++) {
        ElRay *ray = lacking->rays[i];
        ElConstraint *constraint = &comparison->constraints[comparison->constraint_count];
        *constraint = wanted_clearance(fitting->views, view, ray);
        constraint->point = lacking->points[i];
        comparison->constraint_count +=
            keep_to_hull(fitting, view, ray, ray->contact_count ? hulls[i] : EL_FAR, constraint);
    }
    lacking->count = 0;
}

/* Drops the rays that are settled, and lists the constraints of the others. */
static void constrain(const Fitting *fitting, const ElView *view, Comparison *comparison) {
    ElRay *rays = comparison->rays;
    int kept = 0;
    for (int i = 0; i < comparison->ray_count; i++) {
        rays[kept] = rays[i];
        kept += violation(&rays[i], wanted_clearance(fitting->views, view, &rays[i])) > -SETTLED;
    }
    comparison->ray_count = kept;
    comparison->constraint_count = 0;
    Lacking lacking = {0};
    for (ElRay *ray = rays; ray < rays + kept; ray++) {
        ElConstraint constraint = wanted_clearance(fitting->views, view, ray);
        constraint.point = el_from_image(&view->camera, closest_place(ray));
        bool lacks = clearance_of(ray) > constraint.most + LOST / 2;
        comparison->constraints[comparison->constraint_count] = constraint;
        comparison->constraint_count += !lacks && violation(ray, constraint) > 0;
        lacking.rays[lacking.count] = ray;
        lacking.points[lacking.count] = constraint.point;
        lacking.count += lacks;
        if (lacking.count == EL_MOST_LANES) {
            constrain_lacking(fitting, view, &lacking, comparison);
        }
    }
    constrain_lacking(fitting, view, &lacking, comparison);
}

static void aim_again(Comparison *comparison) {
    for (ElRay *ray = comparison->rays; ray < comparison->rays + comparison->ray_count; ray++) {
        ray->start = ray->contacts[0].deepest - RECAST_REACH;
        ray->end =
            ray->contact_count ? ray->contacts[ray->contact_count - 1].deepest + RECAST_REACH : ray->start;
        ray->contact_count = 0;
    }
}

static bool compare_view(void *context, int index, ElError *error) {
    (void)error;
    Fitting *fitting = context;
    const ElView *view = &fitting->views->view[index];
    Comparison *comparison = &fitting->comparisons[index];
    EL_DISPATCH(el_cast_rays)(fitting->solid, &view->camera, comparison->rays, comparison->ray_count);
    constrain(fitting, view, comparison);
    aim_again(comparison);
    return true;
}

bool el_fit_silhouettes(const ElSolid *solid, const ElViews *views, ElError *error) {
    Fitting fitting = {.solid = solid, .views = views};
    const Comparison *end = fitting.comparisons + views->count;
    bool ok = EL_DISPATCH(el_solid_surface)(solid, &fitting.surface, error) &&
              el_parallel_for(views->count, aim_rays, &fitting, error);
    el_points_free(&fitting.surface);
    for (int round = 0; ok && round < ROUNDS; round++) {
        el_parallel_for(views->count, compare_view, &fitting, error);
        for (const Comparison *comparison = fitting.comparisons; comparison < end; comparison++) {
            EL_DISPATCH(el_enforce)(solid, comparison->constraints, comparison->constraint_count);
        }
    }
    for (const Comparison *comparison = fitting.comparisons; comparison < end; comparison++) {
        free(comparison->rays);
        free(comparison->constraints);
    }
    return ok;
}
