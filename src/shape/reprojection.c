#include "shape/reprojection.h"

#include "core/bytes.h"
#include "core/parallel.h"

enum {
    ROUNDS = 3 /* the first does nine tenths of the work; the others regrow lost parts from their roots */
};

/* The share of a residual that is corrected at once. Many rays ask about each cell, and they are noisy. */
static const float RELAXATION = 0.5F;

/* Texels. One ray moves the surface by no more than the first, and to no farther outside the hull than the
 * second, which is about how far true views disagree. */
static const float LONGEST_MOVE = 1.0F;
static const float HULL_SLACK = 0.6F;

/* Texels by which a clearance may differ from what its texel's coverage says. A hard edge says only which
 * side of it the texel's centre is on. */
static const float SOFT_DOUBT = 0.04F;
static const float HARD_DOUBT = 0.35F;

/* Texels. A ray that lacks more than this, where the hull has no room for it, has lost a part elsewhere. */
static const float LOST = 0.3F;

/* A change is spread over three cells each way: by this share evenly, which keeps the surface smooth, and by
 * the rest toward the ray, which keeps wires thin. */
static const float EVEN_SPREAD = 0.3F;

/* Texels: enough for an opaque texel beside the edge. The full half would give every plate a thick rim. */
static const float RIM_CLEARANCE = -0.35F;

/* Texels outside the outline past which no ray is cast: the prior keeps to the hull better than that. */
static const float BEYOND_EDGE = 1.3F;

/* What one ray asks of the distance at a point. */
typedef struct Constraint {
    ElVector point;
    float least, most;
} Constraint;

typedef struct Round {
    const ElSolid *solid;
    const ElViews *views;
    ElPoints surface;
    ElBuffer constraints[EL_MAX_DIRECTIONS];
    bool *settled[EL_MAX_DIRECTIONS]; /* by texel: its ray has gone deep enough that no later round asks again
                                       */
} Round;

/* The clearances that would give a texel its coverage. */
static Constraint wanted_clearance(const ElViews *views, const ElView *view, int at) {
    float coverage = (float)view->coverage[at] / 255;
    float doubt = views->hard_edged ? HARD_DOUBT : SOFT_DOUBT;
    if (coverage == 1) {
        float inside =
            el_outline_at(view, at) < -1 ? EL_INTERIOR_CLEARANCE : el_maxf(doubt - 0.5F, RIM_CLEARANCE);
        return (Constraint){.least = -EL_FAR, .most = inside};
    }
    return (Constraint){.least = 0.5F - coverage - doubt,
                        .most = coverage > 0 ? 0.5F - coverage + doubt : EL_FAR};
}

static void constrain(const Round *round, const ElView *view, const ElRay *ray, ElBuffer *constraints) {
    Constraint constraint = wanted_clearance(round->views, view, ray->x * view->height + ray->y);
    const ElContact *contact = ray->contact_count ? el_closest_contact(ray) : NULL;
    float clearance = contact ? contact->clearance : EL_SOLID_REACH;
    if (clearance >= constraint.least && clearance <= constraint.most) {
        return;
    }
    ElVector place = {(float)ray->x + 0.5F, (float)ray->y + 0.5F, contact ? contact->deepest : 0};
    constraint.point = el_from_image(&view->camera, place);
    if (clearance > constraint.most + LOST / 2) {
        float hull = contact ? EL_DISPATCH(el_hull_distance)(round->views, constraint.point) : EL_FAR;
        if (hull - HULL_SLACK > constraint.most && clearance - constraint.most > LOST &&
            constraint.most < 0.5F - LOST / 2) {
            if (!EL_DISPATCH(el_find_lost_part)(round->solid, round->views, view, place, &constraint.point)) {
                return;
            }
            hull = EL_DISPATCH(el_hull_distance)(round->views, constraint.point);
        }
        constraint.most = el_maxf(constraint.most, hull - HULL_SLACK);
    }
    el_buffer_add(constraints, &constraint, sizeof constraint);
}

static bool compare_view(void *context, int index, ElError *error) {
    Round *round = context;
    const ElView *view = &round->views->view[index];
    ElBuffer *constraints = &round->constraints[index];
    bool *settled = round->settled[index];
    ElRangeMap range = {0};
    ElRay *rays = el_reallocate(NULL, el_view_area(view), sizeof *rays, error);
    bool ok = rays && EL_DISPATCH(el_range_map)(&range, &round->surface, &view->camera, 1, error);
    int count = 0;
    for (int x = EL_VIEW_MARGIN - 1; ok && x <= view->width - EL_VIEW_MARGIN; x++) {
        for (int y = EL_VIEW_MARGIN - 1; y <= view->height - EL_VIEW_MARGIN; y++) {
            int at = x * view->height + y;
            if (settled[at] || el_is_unknown(view, at) || el_outline_at(view, at) > BEYOND_EDGE) {
                continue;
            }
            if (el_aim_ray(&range, &view->camera, x, y, &rays[count])) {
                count++;
            } else if (view->coverage[at] > 0) {
                constrain(round, view, &rays[count], constraints);
            }
        }
    }
    if (ok) {
        EL_DISPATCH(el_cast_rays)(round->solid, &view->camera, rays, count);
    }
    for (int i = 0; i < count; i++) {
        int at = rays[i].x * view->height + rays[i].y;
        settled[at] = view->coverage[at] == 255 && rays[i].contact_count > 0 &&
                      el_closest_contact(&rays[i])->clearance < -0.5F;
        constrain(round, view, &rays[i], constraints);
    }
    free(range.intervals);
    free(rays);
    return ok && el_buffer_check(constraints, error);
}

/* Three cells along one axis. */
typedef struct Stencil {
    int first;
    float reads[3], writes[3]; /* the weights of trilinear sampling, and of a change */
    float gain;                /* how much of a change is read back */
} Stencil;

static Stencil stencil_at(float place) {
    Stencil stencil = {.first = (int)(place + 0.5F) - 1};
    float t = place - (float)stencil.first - 1;
    const float tent[3] = {el_maxf(-t, 0), 1 - fabsf(t), el_maxf(t, 0)};
    const float spline[3] = {(0.5F - t) * (0.5F - t) / 2, 0.75F - t * t, (0.5F + t) * (0.5F + t) / 2};
    for (int i = 0; i < 3; i++) {
        stencil.reads[i] = tent[i];
        stencil.writes[i] = el_lerp(spline[i], 1 / 3.0F, EVEN_SPREAD);
        stencil.gain += stencil.reads[i] * stencil.writes[i];
    }
    return stencil;
}

static bool is_inside_border(const Stencil *stencil, int size) {
    return stencil->first >= EL_SOLID_BORDER && stencil->first + 3 <= size - EL_SOLID_BORDER;
}

static void enforce(const ElSolid *solid, const Constraint *constraint) {
    ElVector cell = el_to_cells(solid, constraint->point);
    Stencil x = stencil_at(cell.x);
    Stencil y = stencil_at(cell.y);
    Stencil z = stencil_at(cell.z);
    if (!is_inside_border(&x, solid->size_x) || !is_inside_border(&y, solid->size_y) ||
        !is_inside_border(&z, solid->size_z - EL_COLUMN_SLACK)) {
        return;
    }
    float distance = 0;
    for (int column = 0; column < 9; column++) {
        const uint8_t *cells = el_column(solid, x.first + column / 3, y.first + column % 3) + z.first;
        float mixed =
            (float)cells[0] * z.reads[0] + (float)cells[1] * z.reads[1] + (float)cells[2] * z.reads[2];
        distance += el_cell_distance(mixed) * x.reads[column / 3] * y.reads[column % 3];
    }
    float residual = el_clampf(distance, constraint->least, constraint->most) - distance;
    float move = el_clampf(residual, -LONGEST_MOVE, LONGEST_MOVE) * RELAXATION / (x.gain * y.gain * z.gain);
    float height = el_cell_centre(solid, 0, 0, z.first).z;
    for (int column = 0; column < 9 && move != 0; column++) {
        uint8_t *cells = el_column(solid, x.first + column / 3, y.first + column % 3) + z.first;
        float share = move * x.writes[column / 3] * y.writes[column % 3];
        for (int i = 0; i < 3; i++) {
            cells[i] = el_distance_cell(
                el_maxf(el_cell_distance(cells[i]) + share * z.writes[i], -height - (float)i));
        }
        el_solid_reach(solid, x.first + column / 3, y.first + column % 3, z.first, 3);
    }
}

static bool run_round(Round *round, ElError *error) {
    bool ok = el_solid_surface(round->solid, &round->surface, error) &&
              el_parallel_for(round->views->count, compare_view, round, error);
    for (int i = 0; i < round->views->count; i++) {
        const Constraint *constraints = (const Constraint *)round->constraints[i].data;
        for (size_t k = 0; ok && k < round->constraints[i].size / sizeof *constraints; k++) {
            enforce(round->solid, &constraints[k]);
        }
        el_buffer_free(&round->constraints[i]);
    }
    el_points_free(&round->surface);
    return ok;
}

bool el_fit_silhouettes(const ElSolid *solid, const ElViews *views, ElError *error) {
    Round round = {.solid = solid, .views = views};
    ElPool pool = {0};
    for (int i = 0; i < views->count; i++) {
        round.settled[i] = el_view_map(&views->view[i], sizeof(bool), &pool, error);
    }
    bool ok = !pool.failed;
    for (int done = 0; ok && done < ROUNDS; done++) {
        ok = run_round(&round, error);
    }
    el_pool_free(&pool);
    return ok;
}
