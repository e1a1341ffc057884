/* The ranges here span the art that users bring: its cameras, layers, sizes and flaws. */
#include "example.h"

#include "bodies.h"
#include "outline.h"
#include "synth/scene.h"

#define ANY(low, high) uniform(random, low, high)

static const int DIRECTIONS[] = {4, 5, 5, 6, 8, 8, 8, 8, 9, 9, 16, 17, 32};

typedef struct Shoot {
    Builder builder;
    ElScene scene;
    ElMaterial materials[MATERIAL_COUNT];
    ElBend rest;
    ElKey key;
    bool hard_edged;
} Shoot;

static ElVector random_colour(Random *random) {
    float level = ANY(25, 200);
    return el_add((ElVector){level, level, level}, scatter(random, el_minf(level * 0.6F, 50)));
}

static void choose_materials(Random *random, ElMaterial *materials) {
    bool flat = chance(random, 0.25F);
    for (ElMaterial *material = materials; material < materials + MATERIAL_COUNT; material++) {
        material->colour = random_colour(random);
        material->pattern_colour =
            el_along(el_scale(material->colour, 0.5F), random_colour(random), ANY(0, 0.5F));
        material->pattern =
            flat ? EL_PLAIN : (ElPattern)el_min(whole(random, EL_PLAIN, EL_BLOTCHES + 2), EL_BLOTCHES);
        material->pattern_size = log_uniform(random, 2, 12);
        material->shine = ANY(0, 0.3F);
        material->wear = flat ? 0 : ANY(0, 0.4F);
    }
}

/* Over half are StarCraft's kind, of 17 directions and many layers; the rest are plain sheets. */
static void choose_format(Random *random, Shoot *shoot) {
    ElScene *scene = &shoot->scene;
    float kind = ANY(0, 1);
    bool sheet = kind > 0.6F;
    ElLayerSet relief = EL_LAYER_BIT(EL_NORMAL) | EL_LAYER_BIT(EL_AO_DEPTH);
    scene->layers =
        EL_LAYER_BIT(EL_DIFFUSE) | (sheet ? 0 : EL_LAYER_BIT(EL_BRIGHT)) | (kind < 0.47F ? relief : 0);
    scene->layers &= kind < 0.02F ? ~EL_LAYER_BIT(EL_NORMAL) : ~0U;
    scene->directions = sheet ? DIRECTIONS[whole(random, 0, sizeof DIRECTIONS / sizeof *DIRECTIONS - 1)]
                              : (chance(random, 0.9F) ? 17 : 9);
    shoot->builder.is_building = chance(random, sheet ? 0.17F : 0.03F);
    scene->directions = sheet && shoot->builder.is_building && chance(random, 0.7F) ? 4 : scene->directions;
    scene->half_turn = scene->directions % 2;
    scene->flaws = (ElFlaws){.depth_clip = EL_UNCLIPPED, .matte = !sheet, .zero_depth = kind > 0.44F};
    shoot->hard_edged = sheet && chance(random, 0.4F);
    shoot->builder.size = sheet ? log_uniform(random, 30, 140) : log_uniform(random, 55, 190);
    scene->camera = (ElCalibration){.tilt = chance(random, 0.9F) ? ANY(26, 50) : ANY(12, 63),
                                    .axis_dx = ANY(-1, 1),
                                    .ground_dy = ANY(10, 11),
                                    .levels_per_px = -ANY(60, 120) / shoot->builder.size,
                                    .centre_level = ANY(90, 130)};
}

/* The ground that the survey finds is that of the lowest pose, and a little off. */
static void stand(Random *random, Builder *builder) {
    float clearance = ANY(-0.8F, 0.8F) + (chance(random, 0.6F) ? log_uniform(random, 0.3F, 10) : 0);
    float lift = clearance - el_convex_lowest(builder->parts, builder->count);
    for (int i = 0; i < builder->count; i++) {
        builder->parts[i].placement.origin.z += lift;
        builder->targets[i].placement.origin.z += lift;
    }
}

static ElSprite *photograph(Random *random, Shoot *shoot, ElError *error) {
    ElScene *scene = &shoot->scene;
    choose_format(random, shoot);
    build_body(&shoot->builder);
    stand(random, &shoot->builder);
    choose_materials(random, shoot->materials);
    shoot->key = (ElKey){.bends = &shoot->rest, .steps = 1};
    scene->scale = 1;
    scene->footing = EL_AS_PLACED;
    scene->light = el_normalise((ElVector){ANY(-0.7F, 0.7F), ANY(-0.7F, 0), 0.7F});
    scene->texel_size = scene->joint_count = scene->key_count = 1;
    scene->solid_count = shoot->builder.count;
    scene->materials = shoot->materials;
    scene->solids = shoot->builder.parts;
    scene->keys = &shoot->key;
    ElSynthOptions options = el_synth_defaults();
    options.storage = scene->flaws.matte ? EL_STORE_BLOCKS : EL_STORE_EXACT;
    return el_scene_settle(scene, error) ? el_synth(scene, &options, error) : NULL;
}

static bool harden(ElSprite *sprite, ElError *error) {
    sprite->hard_edged = true;
    bool ok = true;
    for (int frame = 0; ok && frame < sprite->frame_count; frame++) {
        ElPicture picture;
        ok = el_sprite_get(sprite, frame, sprite->layers, &picture, error) &&
             el_sprite_put(sprite, frame, &picture, error);
        el_picture_free(&picture);
    }
    return ok;
}

/* A level that about `share` of the texels with depth reach. */
static int level_reached_by(const ElViews *views, float share) {
    int counts[256] = {0};
    int total = 0;
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        for (int at = 0; at < el_view_area(view); at++) {
            counts[view->levels[at]]++;
            total += view->levels[at] > 0;
        }
    }
    int level = 256;
    for (int reached = 0; level > 2 && (float)reached < share * (float)total;) {
        reached += counts[--level];
    }
    return level;
}

/* No survey is exact, and many a depth layer clips. */
static void miscalibrate(Random *random, ElViews *views) {
    float wobble = chance(random, 0.25F) ? log_uniform(random, 0.1F, views->count < 17 ? 0.7F : 0.3F) : 0.03F;
    for (ElView *view = views->view; view < views->view + views->count; view++) {
        view->camera = el_projection_from(view->camera, ANY(-wobble, wobble), ANY(-wobble, wobble));
    }
    ElDepthScale *scale = &views->depth_scale;
    scale->at_centre += ANY(-0.3F, 0.3F);
    scale->per_texel *= ANY(0.993F, 1.007F);
    if (chance(random, 0.5F)) {
        scale->clip_level = level_reached_by(views, ANY(0.2F, 0.8F));
        for (const ElView *view = views->view; view < views->view + views->count; view++) {
            uint8_t *levels = (uint8_t *)view->levels;
            for (int at = 0; at < el_view_area(view); at++) {
                levels[at] = (uint8_t)el_min(levels[at], scale->clip_level + 4);
            }
        }
    }
}

static bool observe(Random *random, const ElScene *scene, const ElSprite *sprite, Example *example,
                    ElError *error) {
    ElSet set = {.count = sprite->frame_count};
    for (int i = 0; i < set.count; i++) {
        set.frames[i] = i;
        set.headings[i] = sprite->frames[i].heading;
    }
    ElSurvey survey = {.calibration = el_scene_calibration(scene), .clip_level = 256};
    if (!el_views_load(&example->views, sprite, &survey, &set, 0, error)) {
        return false;
    }
    miscalibrate(random, &example->views);
    /* Wider nodes stand in for the units that are too large to fit on. */
    float spacing = el_node_spacing(&example->views) +
                    (example->views.size > 50 && chance(random, 0.25F) ? (float)whole(random, 1, 4) : 0);
    return el_shape_evidence_gather(&example->evidence, &example->views, spacing, error);
}

/* Exact on a flat face, and to first order on a curved one. */
static float convex_distance(const ElConvex *solid, ElVector point) {
    ElVector p = el_turn_in(&solid->placement, el_subtract(point, solid->placement.origin));
    float distance = -EL_FAR;
    if (solid->curved) {
        bool ellipsoid = solid->squares.z > 0;
        ElVector gradient = {solid->squares.x * p.x, solid->squares.y * p.y,
                             ellipsoid ? solid->squares.z * p.z : 0};
        float radial = sqrtf(el_dot(gradient, p)) + 1e-6F;
        float middle = sqrtf(-solid->constant);
        float slope = -solid->linear_z / (2 * middle);
        gradient = el_add(el_scale(gradient, 1 / radial), (ElVector){0, 0, -slope});
        distance = (radial - middle - slope * p.z) / (el_length(gradient) + 1e-6F);
    }
    for (int i = 0; i < solid->plane_count; i++) {
        distance = el_maxf(distance, el_dot(solid->planes[i].normal, p) - solid->planes[i].offset);
    }
    return distance;
}

static void box_about(const ElConvex *solids, int count, float margin, ElVector *low, ElVector *high) {
    ElRange x = el_convex_range(solids, count, (ElVector){1, 0, 0});
    ElRange y = el_convex_range(solids, count, (ElVector){0, 1, 0});
    ElRange z = el_convex_range(solids, count, (ElVector){0, 0, 1});
    *low = (ElVector){x.low - margin, y.low - margin, z.low - margin};
    *high = (ElVector){x.high + margin, y.high + margin, z.high + margin};
}

static bool voxelise(const Builder *builder, float spacing, ElSolid *truth, ElError *error) {
    float margin = 3 * spacing;
    ElVector low;
    ElVector high;
    box_about(builder->targets, builder->count, margin, &low, &high);
    if (!el_solid_create(truth, low, high, spacing, error)) {
        return false;
    }
    for (const ElConvex *part = builder->targets; part < builder->targets + builder->count; part++) {
        box_about(part, 1, margin, &low, &high);
        low = el_to_cells(truth, low);
        high = el_to_cells(truth, high);
        for (int x = (int)low.x; x <= (int)high.x; x++) {
            for (int y = (int)low.y; y <= (int)high.y; y++) {
                uint8_t *cells = el_column(truth, x, y);
                for (int z = (int)low.z; z <= (int)high.z; z++) {
                    float distance = convex_distance(part, el_cell_centre(truth, x, y, z)) / spacing;
                    cells[z] = (uint8_t)el_max(cells[z], el_distance_cell(distance));
                }
            }
        }
    }
    return true;
}

float true_distance(const ElSolid *truth, ElCell site) {
    ElCell cell = el_cell_add(site, truth->low, -1);
    bool inside = el_cell_fits(cell, (ElCell){{truth->size_x, truth->size_y, truth->size_z}});
    return el_cell_distance(inside ? el_column(truth, cell.at[0], cell.at[1])[cell.at[2]] : 0);
}

bool example_make(Example *example, uint64_t seed, ElError *error) {
    *example = (Example){0};
    Shoot *shoot = el_allocate(1, sizeof *shoot, error);
    if (!shoot) {
        return false;
    }
    Random random = {seed * 3};
    shoot->builder.shape = (Random){seed * 3 + 1};
    shoot->builder.pose = (Random){seed * 3 + 2};
    ElSprite *sprite = photograph(&random, shoot, error);
    bool ok =
        sprite && (!shoot->hard_edged || harden(sprite, error)) &&
        observe(&random, &shoot->scene, sprite, example, error) &&
        voxelise(&shoot->builder, example->evidence.hull.spacing, &example->true_nodes, error) &&
        voxelise(&shoot->builder, 1, &example->true_cells, error) &&
        list_outline_rays(shoot->builder.parts, shoot->builder.count, &random, &example->outline_rays, error);
    el_sprite_free(sprite);
    el_pool_free(&shoot->scene.pool);
    free(shoot);
    return ok;
}

void example_free(Example *example) {
    el_shape_evidence_free(&example->evidence);
    el_views_free(&example->views);
    el_solid_free(&example->true_nodes);
    el_solid_free(&example->true_cells);
    el_buffer_free(&example->outline_rays);
}
