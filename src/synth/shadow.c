#include "synth/shadow.h"

/* Rays along the unit's longer side. Fewer make softer shadows. */
enum {
    MOST_KEY_RAYS = 128,
    MOST_SKY_RAYS = 72
};

/* Ray spacings by which a point is raised off its surface, so that the surface does not shade itself. */
static const float CLEARANCE = 1.1F;
static const float GOLDEN_ANGLE = 2.39996323F; /* radians; it spreads points evenly over a sphere */

static bool cast(ElRays *light, ElVector toward, int most_rays, const ElConvex *solids, int count,
                 ElPool *pool, ElError *error) {
    ElVector right = el_perpendicular(toward);
    ElAxes axes = {right, el_cross(right, toward), el_scale(toward, -1)};
    ElRange columns = el_convex_range(solids, count, axes.right);
    ElRange rows = el_convex_range(solids, count, axes.down);
    float width = columns.high - columns.low;
    float height = rows.high - rows.low;
    float step = el_maxf(1, el_maxf(width, height) / (float)most_rays);
    /* A border of misses lets any point be looked up. */
    *light = (ElRays){.axes = axes,
                      .left = columns.low - step,
                      .top = rows.low - step,
                      .step = step,
                      .width = (int)(width / step) + 3,
                      .height = (int)(height / step) + 3};
    size_t rays = (size_t)light->width * light->height;
    light->distances = el_pool_allocate(pool, rays, sizeof *light->distances, error);
    light->surfaces = el_pool_allocate(pool, rays, sizeof *light->surfaces, error);
    if (!light->distances || !light->surfaces) {
        return false;
    }
    el_convex_cast(solids, count, light);
    return true;
}

bool el_shadow_cast(ElRays *light, ElVector toward, const ElConvex *solids, int count, ElPool *pool,
                    ElError *error) {
    return cast(light, toward, MOST_KEY_RAYS, solids, count, pool, error);
}

bool el_sky_cast(ElSky *sky, const ElConvex *solids, int count, ElPool *pool, ElError *error) {
    for (int i = 0; i < EL_SKY_LIGHTS; i++) {
        float z = 1 - (2 * (float)i + 1) / EL_SKY_LIGHTS;
        float radius = sqrtf(1 - z * z);
        ElVector toward = {radius * el_cos(GOLDEN_ANGLE * (float)i), radius * el_sin(GOLDEN_ANGLE * (float)i),
                           z};
        if (!cast(&sky->lights[i], toward, MOST_SKY_RAYS, solids, count, pool, error)) {
            return false;
        }
    }
    return true;
}

float el_shadow_lit(const ElRays *light, ElVector point, ElVector normal) {
    ElVector seen = el_project(&light->axes, el_along(point, normal, CLEARANCE * light->step));
    float scale = 1 / light->step;
    float x = el_clampf((seen.x - light->left) * scale - 0.5F, 0, (float)light->width - 1.001F);
    float y = el_clampf((seen.y - light->top) * scale - 0.5F, 0, (float)light->height - 1.001F);
    const float *upper = light->distances + (ptrdiff_t)y * light->width + (int)x;
    const float *lower = upper + light->width;
    float across = x - (float)(int)x;
    return el_lerp(el_lerp((float)(upper[0] > seen.z), (float)(upper[1] > seen.z), across),
                   el_lerp((float)(lower[0] > seen.z), (float)(lower[1] > seen.z), across),
                   y - (float)(int)y);
}

float el_sky_lit(const ElSky *sky, ElVector point, ElVector normal) {
    float lit = 0;
    float total = 0;
    for (int i = 0; i < EL_SKY_LIGHTS; i++) {
        float facing = -el_dot(sky->lights[i].axes.away, normal);
        if (facing > 0) {
            lit += facing * el_shadow_lit(&sky->lights[i], point, normal);
            total += facing;
        }
    }
    return total > 0 ? lit / total : 1;
}
