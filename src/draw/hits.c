/* From rays to coverage: an edge covers a texel by a half, less the ray's clearance. */
#include "draw/canvas.h"
#include "shape/rays.h"

/* Texels of the picture. A ray is inside the outline, however little it enters the solid, when none about it
 * has more clearance than the first; at the second it may be on an edge. */
static const float SURROUNDED = 0.25F;
static const float BESIDE_EDGE = 0.5F;

/* Texels behind a contact within which another ray's may be on the same surface, seen at a slant. */
static const float SAME_PART = 12.0F;

/* The range map has a border, so this holds the whole soft edge. */
static void fit_canvas(ElCanvas *canvas, const ElRangeMap *range) {
    int first_x = range->width;
    int first_y = range->height;
    int end_x = 0;
    int end_y = 0;
    for (int x = 0, at = 0; x < range->width; x++) {
        for (int y = 0; y < range->height; y++, at++) {
            if (range->intervals[at].nearest < EL_FAR) {
                first_x = el_min(first_x, x);
                first_y = el_min(first_y, y);
                end_x = x + 1;
                end_y = el_max(end_y, y + 1);
            }
        }
    }
    const ElProjection *camera = &canvas->camera;
    canvas->left = (int)floorf(camera->column + ((float)first_x - range->camera.column) * camera->zoom);
    canvas->top = (int)floorf(camera->row + ((float)first_y - range->camera.row) * camera->zoom);
    canvas->width = (int)((float)el_max(end_x - first_x, 0) * camera->zoom) + 2;
    canvas->height = (int)((float)el_max(end_y - first_y, 0) * camera->zoom) + 2;
    canvas->camera = el_projection_from(*camera, (float)canvas->left, (float)canvas->top);
}

/* An edge's clearance grows from texel to texel. That of a thin plate, met face on, is shallow all over, and
 * the plate is opaque all the same. */
static float surrounded(const ElRay *const *ray_at, int height, const ElContact *contact, float zoom) {
    float most = -EL_FAR;
    for (int i = 0; i < 9 && most * zoom < BESIDE_EDGE; i++) {
        const ElRay *other = ray_at[(i / 3 - 1) * height + i % 3 - 1];
        float least = EL_FAR;
        for (int k = 0; other && k < other->contact_count; k++) {
            bool same_part = other->contacts[k].distance < contact->distance + SAME_PART;
            least = same_part ? el_minf(least, other->contacts[k].clearance) : least;
        }
        most = el_maxf(most, least);
    }
    return el_ramp(most * zoom, BESIDE_EDGE, SURROUNDED);
}

/* `ray_at` has room for the canvas and a border. */
static void list_hits(ElCanvas *canvas, const ElRay *rays, int count, const ElRay **ray_at) {
    float zoom = canvas->camera.zoom;
    int height = canvas->height + 2;
    ray_at += height + 1;
    for (const ElRay *ray = rays; ray < rays + count; ray++) {
        ray_at[ray->x * height + ray->y] = ray;
    }
    for (const ElRay *ray = rays; ray < rays + count; ray++) {
        float covered = 0;
        for (const ElContact *contact = ray->contacts; contact < ray->contacts + ray->contact_count;
             contact++) {
            float coverage = el_clampf(0.5F - contact->clearance * zoom, 0, 1);
            if (coverage > 0 && coverage < 1) {
                coverage =
                    el_maxf(coverage, surrounded(ray_at + ray->x * height + ray->y, height, contact, zoom));
            }
            /* Two grazes are mostly one edge met twice, so they do not add up. */
            if (coverage > covered) {
                canvas->hits[canvas->hit_count++] =
                    (ElHit){ray->x, ray->y, contact->distance, coverage - covered};
                covered = coverage;
            }
        }
    }
}

bool el_cast_hits(ElCanvas *canvas, const ElSolid *solid, const ElRangeMap *range, ElPool *pool,
                  ElError *error) {
    ElRay *rays = el_reallocate(NULL, (size_t)canvas->width * (size_t)canvas->height, sizeof *rays, error);
    if (!rays) {
        return false;
    }
    int count = 0;
    for (int x = 0; x < canvas->width; x++) {
        for (int y = 0; y < canvas->height; y++) {
            count += el_aim_ray(range, &canvas->camera, x, y, &rays[count]);
        }
    }
    EL_DISPATCH(el_cast_rays)(solid, &canvas->camera, rays, count);
    canvas->hits = el_pool_allocate(pool, (size_t)count * EL_CONTACTS_PER_RAY, sizeof(ElHit), error);
    const ElRay **ray_at = (const ElRay **)el_pool_allocate(
        pool, (size_t)(canvas->width + 2) * (size_t)(canvas->height + 2), sizeof(ElRay *), error);
    if (!pool->failed) {
        list_hits(canvas, rays, count, ray_at);
    }
    free(rays);
    return !pool->failed;
}

bool el_find_hits(ElCanvas *canvas, const ElModel *model, ElPool *pool, ElError *error) {
    ElRangeMap range;
    if (!EL_DISPATCH(el_range_map)(&range, &model->surface, &canvas->camera, 1, error)) {
        return false;
    }
    fit_canvas(canvas, &range);
    bool ok = el_cast_hits(canvas, &model->solid, &range, pool, error);
    free(range.intervals);
    return ok;
}
