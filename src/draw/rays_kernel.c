#include "draw/canvas.h"

#include "shape/sampling.h"

/* Texels. A ray starts this far before the nearest surface point about it, and ends as far past the last. */
static const float RANGE_MARGIN = 1.5F;

/* Texels: the shortest step, which still finds a part that is one cell thick. */
static const float LEAST_STRIDE = 0.5F;

/* Output texels over which an edge fades. */
static const float EDGE_WIDTH = 1.0F;

typedef struct Rays {
    int count;
    int texel[EL_LANES];
    Floats right, down; /* model units from the origin */
    Floats start, end;
} Rays;

typedef struct Marched {
    Floats distance;  /* of the first crossing of the surface, or else of the nearest approach */
    Floats clearance; /* the least distance to the surface on the way */
} Marched;

static Marched march(const ElSolid *solid, Vectors origins, ElVector direction, const Rays *rays,
                     float opaque) {
    origins = points_to_cells(solid, origins);
    direction.z /= -solid->cell_height;
    Marched result = {rays->start, v_all(EL_SOLID_REACH)};
    Floats at = rays->start;
    Floats stride = v_all(0);
    Floats before = v_all(EL_SOLID_REACH);
    for (Ints going = LANE_NUMBERS < (float)rays->count; v_any(going);) {
        Floats here = solid_distances(solid, v_along(origins, direction, at));
        Ints nearer = going & (here < result.clearance);
        Floats crossing = at + stride * v_min(here, v_all(0)) / v_max(before - here, v_all(1e-6F));
        result.distance = v_select(nearer & (result.clearance > 0), crossing, result.distance);
        result.clearance = v_select(nearer, here, result.clearance);
        going &= (here > -opaque) & (at < rays->end);
        /* Spans end two texels out, so a longer distance may be the emptiness beyond one. */
        stride = v_clamp(here, LEAST_STRIDE, 2);
        at += stride;
        before = here;
    }
    return result;
}

static void cast(ElCanvas *canvas, const ElSolid *solid, Rays *rays) {
    const ElAxes *axes = &canvas->axes;
    Vectors origins = {v_all(0), v_all(0), v_all(0)};
    origins = v_along(v_along(origins, axes->right, rays->right), axes->down, rays->down);
    float fade = EDGE_WIDTH / canvas->camera.zoom;
    Marched marched = march(solid, origins, axes->away, rays, fade / 2);
    Vectors points = v_along(origins, axes->away, marched.distance);
    Floats coverage = v_ramp(marched.clearance, fade / 2, -fade / 2);
    ElHits *hits = &canvas->hits;
    for (int lane = 0; lane < rays->count; lane++) {
        canvas->coverage[rays->texel[lane]] = coverage[lane];
        canvas->distance[rays->texel[lane]] = marched.distance[lane];
        hits->texel[hits->count] = rays->texel[lane];
        hits->x[hits->count] = points.x[lane];
        hits->y[hits->count] = points.y[lane];
        hits->z[hits->count] = points.z[lane];
        hits->count += marched.clearance[lane] < 1.5F;
    }
    rays->count = 0;
}

void EL_KERNEL(el_cast_rays)(ElCanvas *canvas, const ElSolid *solid, const ElRangeMap *range) {
    const ElCamera *camera = &canvas->camera;
    Rays rays = {0};
    for (int x = 0; x < canvas->width; x++) {
        float right = ((float)x + 0.5F - camera->column) / camera->zoom;
        int column = el_clamp((int)(right + range->column + 0.5F), 1, range->width - 2);
        for (int y = 0; y < canvas->height; y++) {
            float down = ((float)y + 0.5F - camera->row) / camera->zoom;
            int at = column * range->height + el_clamp((int)(down + range->row + 0.5F), 1, range->height - 2);
            const int around[] = {at, at - 1, at + 1, at - range->height, at + range->height};
            float start = EL_FAR;
            float end = -EL_FAR;
            for (int i = 0; i < 5; i++) {
                start = el_minf(start, range->nearest[around[i]]);
                end = el_maxf(end, range->farthest[around[i]]);
            }
            if (start > end) {
                continue;
            }
            rays.texel[rays.count] = y * canvas->width + x;
            rays.right[rays.count] = right;
            rays.down[rays.count] = down;
            rays.start[rays.count] = start - RANGE_MARGIN;
            rays.end[rays.count] = end + RANGE_MARGIN;
            if (++rays.count == EL_LANES) {
                cast(canvas, solid, &rays);
            }
        }
    }
    cast(canvas, solid, &rays);
}
