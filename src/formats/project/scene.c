/* Scene files: see docs/synth.md. */
#include "eyelevel/files.h"
#include "formats/project/scene_parts.h"

enum {
    NEWEST_VERSION = 1,
    MAX_KEYS = 1024,
    MAX_STEPS = 1024,
    MAX_BOX_SIDE = 4096
};

static const ElScene DEFAULTS = {
    .scale = 1,
    .directions = 17,
    .light = {-0.5F, -0.55F, 0.7F}, /* above the viewer's left shoulder */
    .layers = EL_ALL_LAYERS,
    .texel_size = 1,
    .flaws = {.depth_clip = EL_UNCLIPPED},
    .camera = {.tilt = 35, .ground_dy = NAN, .levels_per_px = NAN, .centre_level = 128, .iou = 1},
};

static bool check_optional_object(ElJson at, const char *const *keys, ElError *error) {
    return !el_json_present(at) || el_json_object(at, keys, error);
}

static bool read_camera(ElJson at, ElScene *scene, ElError *error) {
    static const char *const KEYS[] = {"tilt",         "axis_dx", "ground_dy", "levels_per_px",
                                       "centre_level", "box",     NULL};
    ElCalibration *camera = &scene->camera;
    int box[2] = {0};
    bool ok = check_optional_object(at, KEYS, error) &&
              el_json_number(el_json_key(at, "tilt"), EL_MIN_TILT, EL_MAX_TILT, &camera->tilt, error) &&
              el_json_number(el_json_key(at, "axis_dx"), -1000, 1000, &camera->axis_dx, error) &&
              el_json_number(el_json_key(at, "ground_dy"), -1000, 1000, &camera->ground_dy, error) &&
              el_json_number(el_json_key(at, "levels_per_px"), -16, -0.01, &camera->levels_per_px, error) &&
              el_json_number(el_json_key(at, "centre_level"), 0, 255, &camera->centre_level, error) &&
              el_json_integers(el_json_key(at, "box"), 2, 1, MAX_BOX_SIDE, box, error);
    scene->box_width = box[0];
    scene->box_height = box[1];
    return ok;
}

static bool read_flaws(ElJson at, ElFlaws *flaws, ElError *error) {
    static const char *const KEYS[] = {"depth_clip", "matte", "zero_depth", "paired_views", NULL};
    return check_optional_object(at, KEYS, error) &&
           el_json_integer(el_json_key(at, "depth_clip"), 1, EL_UNCLIPPED, &flaws->depth_clip, error) &&
           el_json_boolean(el_json_key(at, "matte"), &flaws->matte, error) &&
           el_json_boolean(el_json_key(at, "zero_depth"), &flaws->zero_depth, error) &&
           el_json_boolean(el_json_key(at, "paired_views"), &flaws->paired_views, error);
}

static bool read_layers(ElJson list, ElLayerSet *layers, ElError *error) {
    const char *names[EL_LAYER_COUNT + 1] = {0};
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        names[layer] = el_layer_name((ElLayer)layer);
    }
    int count = 0;
    bool ok = el_json_array(list, 1, EL_LAYER_COUNT, &count, error);
    *layers = count > 0 ? EL_LAYER_BIT(EL_DIFFUSE) : *layers;
    for (int i = 0; ok && i < count; i++) {
        int layer = EL_DIFFUSE;
        ok = el_json_choice(el_json_item(list, i), names, &layer, error);
        *layers |= EL_LAYER_BIT(layer);
    }
    return ok;
}

static bool read_turntable(ElJson root, ElScene *scene, ElError *error) {
    ElJson light = el_json_key(root, "light");
    if (!el_json_integer(el_json_key(root, "directions"), 1, EL_MAX_DIRECTIONS, &scene->directions, error) ||
        !el_scene_vector(light, 1, &scene->light, error)) {
        return false;
    }
    scene->light = el_normalise(scene->light);
    scene->half_turn = scene->directions % 2 == 1;
    return el_json_boolean(el_json_key(root, "half_turn"), &scene->half_turn, error) &&
           (el_length(scene->light) > 0 ||
            EL_JSON_FAIL(light, error, "must be a direction, not three zeros"));
}

static bool read_settings(ElJson root, ElScene *scene, ElError *error) {
    static const char *const FOOTINGS[] = {"lowest_pose", "every_pose", "as_placed", NULL};
    int seed = 0;
    int footing = EL_LOWEST_POSE;
    bool hd2 = false;
    bool ok = el_json_integer(el_json_key(root, "seed"), 0, INT32_MAX, &seed, error) &&
              el_scene_number(el_json_key(root, "scale"), 0.01, 100, 1, &scene->scale, error) &&
              el_json_choice(el_json_key(root, "footing"), FOOTINGS, &footing, error) &&
              el_json_boolean(el_json_key(root, "hd2"), &hd2, error) && read_turntable(root, scene, error) &&
              read_layers(el_json_key(root, "layers"), &scene->layers, error) &&
              read_camera(el_json_key(root, "camera"), scene, error) &&
              read_flaws(el_json_key(root, "flaws"), &scene->flaws, error);
    scene->seed = (uint32_t)seed;
    scene->footing = (ElFooting)footing;
    scene->texel_size = hd2 ? 2 : 1;
    return ok;
}

/* Reads {"joint": [x, y, z], ...} into the joints' turns or moves. */
static bool read_bends(ElJson root, ElJson at, bool moves, float scale, ElBend *bends, ElError *error) {
    if (el_json_present(at) && !json_is_object(at.value)) {
        return EL_JSON_FAIL(at, error, "must give joints by name, as in {\"knee\": [30, 0, 0]}");
    }
    for (void *member = json_object_iter(at.value); member;
         member = json_object_iter_next(at.value, member)) {
        const char *name = json_object_iter_key(member);
        ElJson value = el_json_key(at, name);
        int joint = 0;
        if (!el_scene_find_joint(root, name, value, &joint, error) ||
            !el_scene_vector(value, moves ? scale : 1, moves ? &bends[joint].move : &bends[joint].turn,
                             error)) {
            return false;
        }
    }
    return true;
}

static bool read_key(ElJson root, ElJson at, ElScene *scene, ElKey *key, ElError *error) {
    static const char *const KEYS[] = {"turn", "move", "steps", "still", "heading", NULL};
    *key = (ElKey){.bends = el_pool_allocate(&scene->pool, scene->joint_count, sizeof(ElBend), error),
                   .steps = 1};
    ElJson heading = el_json_key(at, "heading");
    return key->bends && check_optional_object(at, KEYS, error) &&
           read_bends(root, el_json_key(at, "turn"), false, scene->scale, key->bends, error) &&
           read_bends(root, el_json_key(at, "move"), true, scene->scale, key->bends, error) &&
           el_json_integer(el_json_key(at, "steps"), 1, MAX_STEPS, &key->steps, error) &&
           el_json_boolean(el_json_key(at, "still"), &key->still, error) &&
           el_scene_number(heading, -360, 360, 1, &key->heading, error) &&
           (!el_json_present(heading) || key->still || scene->directions == 1 ||
            EL_JSON_FAIL(heading, error, "is only for a pose with \"still\": true"));
}

static bool read_keys(ElJson root, ElScene *scene, ElError *error) {
    ElJson list = el_json_key(root, "poses");
    scene->key_count = 1; /* with no list, an absent item: the unit at rest */
    if (!el_json_array(list, 1, MAX_KEYS, &scene->key_count, error)) {
        return false;
    }
    scene->keys = el_pool_allocate(&scene->pool, scene->key_count, sizeof *scene->keys, error);
    bool ok = scene->keys != NULL;
    for (int i = 0; ok && i < scene->key_count; i++) {
        ok = read_key(root, el_json_item(list, i), scene, &scene->keys[i], error);
    }
    return ok;
}

static bool read_scene(ElJson root, ElScene *scene, ElError *error) {
    static const char *const KEYS[] = {"version", "seed",   "scale", "directions", "half_turn", "footing",
                                       "light",   "layers", "hd2",   "camera",     "flaws",     "materials",
                                       "joints",  "parts",  "poses", NULL};
    *scene = DEFAULTS;
    if (!el_json_version(root, NEWEST_VERSION, error) || !el_json_object(root, KEYS, error) ||
        !read_settings(root, scene, error) || !el_scene_read_body(root, scene, error) ||
        !read_keys(root, scene, error)) {
        return false;
    }
    if (!el_scene_settle(scene, error)) {
        el_error_prefix(error, root.file);
        return false;
    }
    return true;
}

/* Releases the document. */
static ElScene *scene_from(ElJson *root, ElError *error) {
    ElScene *scene = el_allocate(1, sizeof *scene, error);
    if (scene && !read_scene(*root, scene, error)) {
        el_scene_free(scene);
        scene = NULL;
    }
    el_json_free(root);
    return scene;
}

ElScene *el_scene_read(const char *path, ElError *error) {
    ElJson root;
    return el_json_load(path, &root, error) ? scene_from(&root, error) : NULL;
}

ElScene *el_scene_parse(const char *text, size_t size, ElError *error) {
    ElJson root;
    return el_json_parse(text, size, "scene", &root, error) ? scene_from(&root, error) : NULL;
}
