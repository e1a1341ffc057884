#include "formats/project/scene_parts.h"

#include <string.h>

enum {
    MAX_MATERIALS = 256,
    MAX_PARTS = 2048,
    SOLIDS_PER_PART = 6, /* at most: a capsule is three, and may be mirrored */
};

/* Units of the file. Between them, squares and their inverses keep their precision. */
static const double SHORTEST = 0.01;
static const double LONGEST = 10000;

static const ElMaterial PLAIN_GREY = {
    .colour = {170, 170, 170}, .pattern_colour = {60, 60, 60}, .shine = 0.2F};
static const float USUAL_PATTERN_SIZE = 4;

typedef enum Shape {
    BOX,
    ELLIPSOID,
    CYLINDER,
    CAPSULE
} Shape;

bool el_scene_number(ElJson at, double low, double high, float scale, float *number, ElError *error) {
    double value = NAN;
    bool ok = el_json_number(at, low, high, &value, error);
    *number = isnan(value) ? *number : (float)value * scale;
    return ok;
}

static bool read_vector(ElJson at, double low, float scale, ElVector *vector, ElError *error) {
    double values[3] = {0};
    bool ok = el_json_numbers(at, 3, low, LONGEST, values, error);
    if (el_json_present(at)) {
        *vector = el_scale((ElVector){(float)values[0], (float)values[1], (float)values[2]}, scale);
    }
    return ok;
}

bool el_scene_vector(ElJson at, float scale, ElVector *vector, ElError *error) {
    return read_vector(at, -LONGEST, scale, vector, error);
}

static bool read_colour(ElJson at, ElVector *colour, ElError *error) {
    if (!el_json_present(at)) {
        return true;
    }
    const char *text = json_string_value(at.value);
    ElPixel pixel;
    if (!text || text[0] != '#' || !el_colour_parse(text, &pixel)) {
        return EL_JSON_FAIL(at, error, "must be a colour such as \"#3a7bd5\"");
    }
    *colour = (ElVector){pixel.r, pixel.g, pixel.b};
    return true;
}

/* Named things are numbered from 1, after the default one. Returns 0 if none of the list has the name. */
static int number_of(ElJson list, const char *name) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(list.value, i), "name"));
        if (own && strcmp(own, name) == 0) {
            return (int)i + 1;
        }
    }
    return 0;
}

static bool check_name(ElJson list, int index, ElError *error) {
    ElJson at = el_json_key(el_json_item(list, index), "name");
    const char *name = "";
    return el_json_require(at, error) && el_json_string(at, &name, error) &&
           (number_of(list, name) == index + 1 || EL_JSON_FAIL(at, error, "\"%s\" is used twice", name));
}

static bool find(ElJson list, const char *name, ElJson at, int *number, ElError *error) {
    *number = number_of(list, name);
    return *number > 0 || EL_JSON_FAIL(at, error, "none of the %s is named \"%s\"", list.place, name);
}

bool el_scene_find_joint(ElJson root, const char *name, ElJson at, int *joint, ElError *error) {
    return find(el_json_key(root, "joints"), name, at, joint, error);
}

static bool read_reference(ElJson list, ElJson at, int *number, ElError *error) {
    const char *name = NULL;
    return el_json_string(at, &name, error) && (!name || find(list, name, at, number, error));
}

static bool read_material(ElJson at, float scale, ElMaterial *material, ElError *error) {
    static const char *const KEYS[] = {"name", "colour",  "team",           "glow",         "shine",
                                       "wear", "pattern", "pattern_colour", "pattern_size", NULL};
    static const char *const PATTERNS[] = {"plain", "stripes", "checks", "panels", "blotches", NULL};
    int pattern = EL_PLAIN;
    bool ok = el_json_object(at, KEYS, error) &&
              read_colour(el_json_key(at, "colour"), &material->colour, error) &&
              read_colour(el_json_key(at, "glow"), &material->glow, error) &&
              el_json_boolean(el_json_key(at, "team"), &material->team, error) &&
              el_scene_number(el_json_key(at, "shine"), 0, 1, 1, &material->shine, error) &&
              el_scene_number(el_json_key(at, "wear"), 0, 1, 1, &material->wear, error) &&
              el_json_choice(el_json_key(at, "pattern"), PATTERNS, &pattern, error) &&
              read_colour(el_json_key(at, "pattern_colour"), &material->pattern_colour, error) &&
              el_scene_number(el_json_key(at, "pattern_size"), SHORTEST, LONGEST, scale,
                              &material->pattern_size, error);
    material->pattern = (ElPattern)pattern;
    return ok;
}

static bool read_materials(ElJson list, ElScene *scene, ElError *error) {
    int count = 0;
    if (!el_json_array(list, 0, MAX_MATERIALS, &count, error)) {
        return false;
    }
    scene->materials = el_pool_allocate(&scene->pool, count + 1, sizeof *scene->materials, error);
    bool ok = scene->materials != NULL;
    for (int i = 0; ok && i <= count; i++) {
        scene->materials[i] = PLAIN_GREY;
        scene->materials[i].pattern_size = USUAL_PATTERN_SIZE * scene->scale;
        ok = i == 0 || (read_material(el_json_item(list, i - 1), scene->scale, &scene->materials[i], error) &&
                        check_name(list, i - 1, error));
    }
    return ok;
}

static bool read_joints(ElJson list, ElScene *scene, ElError *error) {
    static const char *const KEYS[] = {"name", "parent", "at", NULL};
    int count = 0;
    bool ok = el_json_array(list, 0, EL_MAX_JOINTS - 1, &count, error);
    scene->joint_count = count + 1;
    for (int i = 0; ok && i < count; i++) {
        ElJson at = el_json_item(list, i);
        ElJson parent = el_json_key(at, "parent");
        ElJoint *joint = &scene->joints[i + 1];
        ok = el_json_object(at, KEYS, error) && check_name(list, i, error) &&
             el_scene_vector(el_json_key(at, "at"), scene->scale, &joint->pivot, error) &&
             read_reference(list, parent, &joint->parent, error) &&
             (joint->parent <= i || EL_JSON_FAIL(parent, error, "must be listed before this joint"));
    }
    return ok;
}

static bool read_cuts(ElJson list, float scale, ElConvex *solid, ElError *error) {
    int count = 0;
    if (!el_json_array(list, 0, EL_MAX_CUTS, &count, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        ElJson at = el_json_item(list, i);
        double cut[4] = {0};
        if (!el_json_numbers(at, 4, -LONGEST, LONGEST, cut, error)) {
            return false;
        }
        ElVector normal = {(float)cut[0], (float)cut[1], (float)cut[2]};
        if (el_length(normal) < SHORTEST) {
            return EL_JSON_FAIL(at, error, "must start with a direction, not with three zeros");
        }
        solid->planes[solid->plane_count++] = (ElHalfSpace){el_normalise(normal), (float)cut[3] * scale};
    }
    return true;
}

/* A box or an ellipsoid. */
static bool read_block(ElJson at, Shape shape, float taper, ElScene *scene, ElError *error) {
    ElVector radii = {0};
    ElVector centre = {0};
    ElVector turn = {0};
    float bevel = 0;
    if (!el_json_require(el_json_key(at, "size"), error) ||
        !read_vector(el_json_key(at, "size"), SHORTEST, scene->scale / 2, &radii, error) ||
        !el_scene_vector(el_json_key(at, "at"), scene->scale, &centre, error) ||
        !el_scene_vector(el_json_key(at, "turn"), 1, &turn, error) ||
        !el_scene_number(el_json_key(at, "bevel"), 0, LONGEST, scene->scale, &bevel, error)) {
        return false;
    }
    ElConvex *solid = &scene->solids[scene->solid_count++];
    *solid = shape == BOX ? el_convex_box(radii, taper, bevel) : el_convex_ellipsoid(radii);
    solid->placement = el_placement(turn, centre);
    return read_cuts(el_json_key(at, "cuts"), scene->scale, solid, error);
}

static void add_ball(ElScene *scene, ElPlacement placement, ElVector centre, float radius) {
    ElConvex *ball = &scene->solids[scene->solid_count++];
    *ball = el_convex_ellipsoid((ElVector){radius, radius, radius});
    ball->placement = placement;
    ball->placement.origin = centre;
}

/* A cylinder or a capsule. */
static bool read_rod(ElJson at, Shape shape, float taper, ElScene *scene, ElError *error) {
    ElVector from = {0};
    ElVector to = {0};
    float radius = 0;
    if (!el_json_require(el_json_key(at, "from"), error) || !el_json_require(el_json_key(at, "to"), error) ||
        !el_json_require(el_json_key(at, "radius"), error) ||
        !el_scene_vector(el_json_key(at, "from"), scene->scale, &from, error) ||
        !el_scene_vector(el_json_key(at, "to"), scene->scale, &to, error) ||
        !el_scene_number(el_json_key(at, "radius"), SHORTEST, LONGEST, scene->scale, &radius, error)) {
        return false;
    }
    ElVector half = el_scale(el_subtract(to, from), 0.5F);
    if (2 * el_length(half) < SHORTEST * scene->scale) {
        return EL_JSON_FAIL(el_json_key(at, "to"), error, "must differ from \"from\"");
    }
    ElVector along = el_normalise(half);
    ElVector across = el_perpendicular(along);
    ElConvex *rod = &scene->solids[scene->solid_count++];
    *rod = el_convex_cylinder((ElVector){radius, radius, el_length(half)}, taper);
    rod->placement = (ElPlacement){across, el_cross(along, across), along, el_add(from, half)};
    if (shape == CAPSULE) {
        add_ball(scene, rod->placement, from, radius);
        add_ball(scene, rod->placement, to, el_maxf(radius * taper, (float)SHORTEST * scene->scale));
    }
    return true;
}

static bool read_shape(ElJson at, ElScene *scene, ElError *error) {
#define SHARED_KEYS "shape", "material", "joint", "mirror"
    static const char *const BOX_KEYS[] = {SHARED_KEYS, "at", "size", "turn", "cuts", "taper", "bevel", NULL};
    static const char *const ELLIPSOID_KEYS[] = {SHARED_KEYS, "at", "size", "turn", "cuts", NULL};
    static const char *const ROD_KEYS[] = {SHARED_KEYS, "from", "to", "radius", "taper", NULL};
    static const char *const *const KEYS[] = {BOX_KEYS, ELLIPSOID_KEYS, ROD_KEYS, ROD_KEYS};
    static const char *const SHAPES[] = {"box", "ellipsoid", "cylinder", "capsule", NULL};
    int shape = BOX;
    float taper = 1;
    ElJson name = el_json_key(at, "shape");
    return (json_is_object(at.value) || el_json_object(at, BOX_KEYS, error)) &&
           el_json_require(name, error) && el_json_choice(name, SHAPES, &shape, error) &&
           el_json_object(at, KEYS[shape], error) &&
           el_scene_number(el_json_key(at, "taper"), 0, 10, 1, &taper, error) &&
           (shape < CYLINDER ? read_block : read_rod)(at, (Shape)shape, taper, scene, error);
}

static bool read_part(ElJson root, ElJson at, ElScene *scene, ElError *error) {
    static const ElPlacement MIRROR = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    ElJson joints = el_json_key(root, "joints");
    ElJson mirror = el_json_key(at, "mirror");
    int first = scene->solid_count;
    int material = 0;
    int joint = EL_ROOT_JOINT;
    if (!read_shape(at, scene, error) || !read_reference(joints, el_json_key(at, "joint"), &joint, error) ||
        !read_reference(el_json_key(root, "materials"), el_json_key(at, "material"), &material, error)) {
        return false;
    }
    int twin_joint = joint;
    bool mirrored = json_is_string(mirror.value);
    if (mirrored ? !read_reference(joints, mirror, &twin_joint, error)
                 : !el_json_boolean(mirror, &mirrored, error)) {
        return false;
    }
    for (int i = first, end = scene->solid_count; i < end; i++) {
        ElConvex *solid = &scene->solids[i];
        solid->material = material;
        solid->joint = joint;
        if (mirrored) {
            ElConvex *twin = &scene->solids[scene->solid_count++];
            *twin = *solid;
            twin->joint = twin_joint;
            twin->placement = el_placement_within(&MIRROR, &solid->placement);
        }
    }
    return true;
}

bool el_scene_read_body(ElJson root, ElScene *scene, ElError *error) {
    ElJson parts = el_json_key(root, "parts");
    int count = 0;
    if (!read_materials(el_json_key(root, "materials"), scene, error) ||
        !read_joints(el_json_key(root, "joints"), scene, error) || !el_json_require(parts, error) ||
        !el_json_array(parts, 1, MAX_PARTS, &count, error)) {
        return false;
    }
    scene->solids = el_pool_allocate(&scene->pool, (size_t)count * SOLIDS_PER_PART, sizeof(ElConvex), error);
    bool ok = scene->solids != NULL;
    for (int i = 0; ok && i < count; i++) {
        ok = read_part(root, el_json_item(parts, i), scene, error);
    }
    return ok;
}
