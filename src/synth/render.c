#include "synth/render.h"

#include "synth/paint.h"

enum {
    SIDE = 4, /* rays along a texel's side */
    RAYS = SIDE * SIDE,
    BAND = 8,         /* rows of texels cast at once, which keeps the rays in the cache */
    MATTE_LEVEL = 51, /* the grey that the game's art was rendered over */
};

/* Shares of a surface's own colour. */
static const ElVector KEY_LIGHT = {0.72F, 0.67F, 0.58F};
static const ElVector SKY_LIGHT = {0.62F, 0.66F, 0.74F};
static const ElVector GROUND_LIGHT = {0.40F, 0.37F, 0.35F};
static const float BOUNCED_LIGHT = 0.25F; /* of the ambient light, what reaches even a closed corner */
static const float EVEN_LIGHT_OCCLUSION = 0.3F;
static const float HIGHLIGHT_LEVEL = 170;
static const int HIGHLIGHT_SQUARINGS = 5; /* the highlight is a cosine to the power 32 */

typedef struct Canvas {
    const ElShot *shot;
    ElRays rays, light;
    ElVector halfway; /* between the ways to the light and to the camera */
    ElPicture *picture;
} Canvas;

/* Sums over the rays of a texel that hit. */
typedef struct Texel {
    float hits, team, openness, shine, distance;
    ElVector diffuse, bright, glow, normal;
} Texel;

static ElVector product(ElVector a, ElVector b) {
    return (ElVector){a.x * b.x, a.y * b.y, a.z * b.z};
}

static ElVector lit_colour(const Canvas *canvas, ElVector colour, float shine, ElVector point,
                           ElVector normal, float openness) {
    float facing = -el_dot(canvas->light.axes.away, normal);
    float key = facing > 0 ? el_shadow_lit(&canvas->light, point, normal) : 0;
    ElVector ambient = el_along(GROUND_LIGHT, el_subtract(SKY_LIGHT, GROUND_LIGHT), (normal.z + 1) / 2);
    ElVector light =
        el_along(el_scale(ambient, el_lerp(BOUNCED_LIGHT, 1, openness)), KEY_LIGHT, key * facing);
    float highlight = el_maxf(el_dot(canvas->halfway, normal), 0.25F); /* far from denormal numbers */
    for (int i = 0; i < HIGHLIGHT_SQUARINGS; i++) {
        highlight *= highlight;
    }
    return el_along(product(colour, light), KEY_LIGHT, HIGHLIGHT_LEVEL * shine * key * highlight);
}

/* Adds `hits` rays that met one surface, about `seen`. */
static void shade(const Canvas *canvas, int32_t surface, ElVector seen, float hits, Texel *texel) {
    const ElShot *shot = canvas->shot;
    int index = surface / EL_FACES_PER_SOLID;
    const ElConvex *solid = &shot->solids[index];
    const ElMaterial *material = &shot->scene->materials[solid->material];
    ElVector point = el_unproject(&canvas->rays.axes, seen);
    ElVector own_point = el_turn_in(&solid->placement, el_subtract(point, solid->placement.origin));
    ElVector own_normal = el_convex_normal(solid, surface % EL_FACES_PER_SOLID, own_point);
    ElVector normal = el_turn_out(&solid->placement, own_normal);
    ElVector colour = el_paint(shot->scene, index, own_point, own_normal);
    float openness = el_sky_lit(shot->sky, point, normal);
    ElVector lit = lit_colour(canvas, colour, material->shine, point, normal, openness);
    texel->hits += hits;
    texel->team += material->team ? hits : 0;
    texel->openness += hits * openness;
    texel->shine += hits * material->shine;
    texel->distance += hits * seen.z;
    texel->diffuse = el_along(texel->diffuse, el_add(lit, material->glow), hits);
    texel->bright = el_along(texel->bright, colour, hits * (1 - EVEN_LIGHT_OCCLUSION * (1 - openness)));
    texel->glow = el_along(texel->glow, material->glow, hits);
    texel->normal = el_along(texel->normal, normal, hits);
}

/* Shades each surface in the texel once, at the middle of the rays that met it. */
static Texel gather(const Canvas *canvas, int column, int row) {
    const ElRays *rays = &canvas->rays;
    struct {
        int32_t surface;
        float hits;
        ElVector sum;
    } groups[RAYS];
    int count = 0;
    for (int i = 0; i < RAYS; i++) {
        int x = column * SIDE + i % SIDE;
        int y = row * SIDE + i / SIDE;
        int32_t surface = rays->surfaces[y * rays->width + x];
        if (surface == EL_NO_SURFACE) {
            continue;
        }
        int g = 0;
        while (g < count && groups[g].surface != surface) {
            g++;
        }
        if (g == count) {
            groups[count].surface = surface;
            groups[count].hits = 0;
            groups[count++].sum = (ElVector){0};
        }
        groups[g].hits++;
        groups[g].sum =
            el_add(groups[g].sum, (ElVector){(float)x, (float)y, rays->distances[y * rays->width + x]});
    }
    Texel texel = {0};
    for (int g = 0; g < count; g++) {
        ElVector mean = el_scale(groups[g].sum, 1 / groups[g].hits);
        ElVector seen = {rays->left + (mean.x + 0.5F) * rays->step, rays->top + (mean.y + 0.5F) * rays->step,
                         mean.z};
        shade(canvas, groups[g].surface, seen, groups[g].hits, &texel);
    }
    return texel;
}

static float depth_level(const ElShot *shot, float distance) {
    const ElCalibration *camera = &shot->scene->camera;
    double centre_distance = -camera->ground_dy * el_tan(el_radians(shot->elevation));
    double level = camera->centre_level + camera->levels_per_px * (distance - centre_distance);
    return el_clampf((float)level, 1, (float)shot->flaws.depth_clip);
}

static uint8_t over_matte(float level, float share) {
    return el_to_byte(el_lerp(MATTE_LEVEL, level, share));
}

static ElPixel colour_pixel(ElVector sum, float scale, float share, uint8_t alpha) {
    return (ElPixel){over_matte(sum.x * scale, share), over_matte(sum.y * scale, share),
                     over_matte(sum.z * scale, share), alpha};
}

static void store(const Canvas *canvas, const Texel *texel, size_t at) {
    const ElShot *shot = canvas->shot;
    float scale = 1 / texel->hits;
    float coverage = texel->hits / RAYS;
    float share = shot->flaws.matte ? coverage : 1;
    uint8_t alpha = el_to_byte(255 * coverage);
    uint8_t team = 2 * texel->team > texel->hits ? 255 : 0;
    uint8_t shine = el_to_byte(255 * texel->shine * scale);
    uint8_t depth =
        shot->flaws.zero_depth ? 0 : over_matte(depth_level(shot, texel->distance * scale), share);
    ElVector normal = el_project(&canvas->rays.axes, el_normalise(texel->normal));
    const ElPixel pixels[EL_LAYER_COUNT] = {
        [EL_DIFFUSE] = colour_pixel(texel->diffuse, scale, share, alpha),
        [EL_BRIGHT] = colour_pixel(texel->bright, scale, share, alpha),
        [EL_TEAMCOLOR] = {team, team, team, team},
        [EL_EMISSIVE] = colour_pixel(texel->glow, scale, 1, 255),
        [EL_NORMAL] = {.r = over_matte(127.5F * (1 + normal.x), share),
                       .a = over_matte(127.5F * (1 - normal.y), share)},
        [EL_SPECULAR] = {shine, shine, shine, 255},
        [EL_AO_DEPTH] = {.g = el_to_byte(255 * texel->openness * scale), .a = depth},
    };
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (canvas->picture->layers[layer]) {
            canvas->picture->layers[layer][at] = pixels[layer];
        }
    }
}

static void draw_bands(Canvas *canvas) {
    const ElScene *scene = canvas->shot->scene;
    const ElPicture *picture = canvas->picture;
    float top = canvas->rays.top;
    for (int first = 0; first < picture->height; first += BAND) {
        canvas->rays.top = top + (float)(first * scene->texel_size);
        el_convex_cast(canvas->shot->solids, scene->solid_count, &canvas->rays);
        for (int row = first; row < el_min(first + BAND, picture->height); row++) {
            for (int column = 0; column < picture->width; column++) {
                Texel texel = gather(canvas, column, row - first);
                if (texel.hits > 0) {
                    store(canvas, &texel, (size_t)row * picture->width + column);
                }
            }
        }
    }
}

/* Makes the picture that holds the unit, and the rays for one band of it. */
static bool frame_unit(Canvas *canvas, ElPool *pool, ElError *error) {
    const ElShot *shot = canvas->shot;
    const ElScene *scene = shot->scene;
    ElAxes axes = el_axes(shot->heading, shot->elevation);
    ElRange columns = el_convex_range(shot->solids, scene->solid_count, axes.right);
    ElRange rows = el_convex_range(shot->solids, scene->solid_count, axes.down);
    float texel = (float)scene->texel_size;
    float origin_column = (float)(scene->box_width / 2.0 + scene->camera.axis_dx);
    float origin_row = (float)(scene->box_height / 2.0 + scene->camera.ground_dy);
    int left = (int)floorf((origin_column + columns.low) / texel);
    int top = (int)floorf((origin_row + rows.low) / texel);
    int width = (int)((origin_column + columns.high) / texel - (float)left) + 1;
    int height = (int)((origin_row + rows.high) / texel - (float)top) + 1;
    size_t ray_count = (size_t)width * BAND * RAYS;
    canvas->rays = (ElRays){.axes = axes,
                            .left = (float)left * texel - origin_column,
                            .top = (float)top * texel - origin_row,
                            .step = texel / SIDE,
                            .width = width * SIDE,
                            .height = BAND * SIDE,
                            .distances = el_pool_allocate(pool, ray_count, sizeof(float), error),
                            .surfaces = el_pool_allocate(pool, ray_count, sizeof(int32_t), error)};
    if (!canvas->rays.distances || !canvas->rays.surfaces ||
        !el_picture_create(canvas->picture, width, height, scene->layers, error)) {
        return false;
    }
    canvas->picture->left = left * scene->texel_size;
    canvas->picture->top = top * scene->texel_size;
    return true;
}

bool el_render(const ElShot *shot, ElPicture *picture, ElError *error) {
    const ElScene *scene = shot->scene;
    /* The unit turns under the light, so on the unit's axes the light turns the other way. */
    ElPlacement turn = el_placement((ElVector){0, 0, (float)shot->heading}, (ElVector){0});
    ElVector toward = el_turn_out(&turn, scene->light);
    Canvas canvas = {.shot = shot, .picture = picture};
    ElPool pool = {0};
    bool ready = el_shadow_cast(&canvas.light, toward, shot->solids, scene->solid_count, &pool, error) &&
                 frame_unit(&canvas, &pool, error);
    if (ready) {
        canvas.halfway = el_normalise(el_subtract(toward, canvas.rays.axes.away));
        draw_bands(&canvas);
    }
    el_pool_free(&pool);
    return ready;
}
