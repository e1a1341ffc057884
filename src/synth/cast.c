/* Casting a grid of parallel rays at solids. Each ray starts as a stretch that holds the whole solid, and
 * every bounding surface shortens it. The loops run along a row, so that they vectorise. */
#include "synth/convex.h"

enum {
    RUN = 64, /* rays handled at once */
};

/* The least cosine between a ray and a plane's normal, so that an edge-on plane divides by no zero. */
static const float GRAZING = 1e-6F;

typedef struct Run {
    ElVector start, across, away; /* on the solid's own axes: ray i is start + i across + t away */
    int count;
    float enter[RUN], leave[RUN];
    int32_t faces[RUN];
} Run;

static void clip_to_plane(Run *run, const ElHalfSpace *plane, int32_t face) {
    float facing = el_dot(plane->normal, run->away);
    float scale = 1 / (fabsf(facing) < GRAZING ? GRAZING : facing);
    float first = (plane->offset - el_dot(plane->normal, run->start)) * scale;
    float slope = -el_dot(plane->normal, run->across) * scale;
    int count = run->count;
    if (scale > 0) {
        for (int i = 0; i < count; i++) {
            run->leave[i] = el_minf(run->leave[i], first + slope * (float)i);
        }
        return;
    }
    for (int i = 0; i < count; i++) {
        float t = first + slope * (float)i;
        run->faces[i] += (t > run->enter[i]) * (face - run->faces[i]);
        run->enter[i] = el_maxf(run->enter[i], t);
    }
}

/* Solved from where the planes let each ray in, which keeps a cone's other half out of it. */
static void clip_to_quadric(Run *run, const ElConvex *solid) {
    const ElVector squares = solid->squares;
    const ElVector start = run->start;
    const ElVector across = run->across;
    const ElVector away = run->away;
    const ElVector weighted = {squares.x * away.x, squares.y * away.y, squares.z * away.z};
    const float linear_z = solid->linear_z;
    const float constant = solid->constant;
    const float a = el_dot(weighted, away);
    int count = run->count;
    for (int i = 0; i < count; i++) {
        ElVector p = el_along(el_along(start, across, (float)i), away, run->enter[i]);
        float b = el_dot(weighted, p) + linear_z / 2 * away.z;
        float c =
            squares.x * p.x * p.x + squares.y * p.y * p.y + (squares.z * p.z + linear_z) * p.z + constant;
        float discriminant = b * b - a * c;
        float divisor = sqrtf(el_maxf(discriminant, 0)) - b;
        float further = c / divisor;
        further = el_minf(discriminant, divisor) > 0 ? further : INFINITY;
        run->faces[i] += (c > 0) * (EL_CURVED_FACE - run->faces[i]);
        run->enter[i] += c > 0 ? further : 0;
    }
}

static void cast_run(Run *run, const ElConvex *solid) {
    float beyond = el_length(solid->reach) + 1;
    for (int i = 0; i < RUN; i++) {
        run->enter[i] = -beyond;
        run->leave[i] = beyond;
    }
    for (int face = 0; face < solid->plane_count; face++) {
        clip_to_plane(run, &solid->planes[face], face);
    }
    if (solid->curved) {
        clip_to_quadric(run, solid);
    }
}

static void keep_nearer(const Run *run, float offset, int32_t first_surface, float *distances,
                        int32_t *surfaces) {
    for (int i = 0; i < run->count; i++) {
        if (run->enter[i] < run->leave[i] && run->enter[i] + offset < distances[i]) {
            distances[i] = run->enter[i] + offset;
            surfaces[i] = first_surface + run->faces[i];
        }
    }
}

static int cell_at(float position, float start, float step, int count) {
    return (int)el_clampf((position - start) / step + 0.5F, 0, (float)count);
}

static void cast_solid(const ElConvex *solid, int32_t first_surface, const ElRays *rays) {
    ElRange rows = el_convex_range(solid, 1, rays->axes.down);
    ElRange columns = el_convex_range(solid, 1, rays->axes.right);
    int first_column = cell_at(columns.low, rays->left, rays->step, rays->width);
    int end_column = cell_at(columns.high, rays->left, rays->step, rays->width);
    int end_row = cell_at(rows.high, rays->top, rays->step, rays->height);
    ElVector centre = el_project(&rays->axes, solid->placement.origin);
    ElVector right = el_turn_in(&solid->placement, rays->axes.right);
    ElVector down = el_turn_in(&solid->placement, rays->axes.down);
    Run run = {.across = el_scale(right, rays->step), .away = el_turn_in(&solid->placement, rays->axes.away)};
    for (int row = cell_at(rows.low, rays->top, rays->step, rays->height); row < end_row; row++) {
        ElVector on_row = el_scale(down, rays->top + ((float)row + 0.5F) * rays->step - centre.y);
        for (int column = first_column; column < end_column; column += RUN) {
            run.start = el_along(on_row, right, rays->left + ((float)column + 0.5F) * rays->step - centre.x);
            run.count = el_min(RUN, end_column - column);
            cast_run(&run, solid);
            size_t at = (size_t)row * rays->width + column;
            keep_nearer(&run, centre.z, first_surface, rays->distances + at, rays->surfaces + at);
        }
    }
}

void el_convex_cast(const ElConvex *solids, int count, const ElRays *rays) {
    for (int i = 0; i < rays->width * rays->height; i++) {
        rays->distances[i] = INFINITY;
        rays->surfaces[i] = EL_NO_SURFACE;
    }
    for (int i = 0; i < count; i++) {
        cast_solid(&solids[i], i * EL_FACES_PER_SOLID, rays);
    }
}
