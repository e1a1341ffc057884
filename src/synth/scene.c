#include "synth/scene.h"

enum {
    MAX_FRAMES = 8192,
    BOX_MARGIN = 4,    /* pixels around the unit in a box that is chosen for it */
    DEPTH_REACH = 120, /* levels that a chosen depth scale may use each way from the middle one */
};

/* Pixels from the origin. Any view of a unit within it fits the largest frame. */
static const float MAX_REACH = EL_MAX_FRAME_SIDE * 0.49F;

typedef struct Extent {
    float radius; /* about the axis */
    ElRange height;
} Extent;

static ElVector between(ElVector from, ElVector to, float share) {
    return el_along(from, el_subtract(to, from), share);
}

void el_scene_pose(const ElScene *scene, const ElPose *pose, ElConvex *solids) {
    ElPlacement joints[EL_MAX_JOINTS];
    const ElPlacement lifted = el_placement((ElVector){0}, (ElVector){0, 0, pose->lift});
    for (int i = 0; i < scene->joint_count; i++) {
        const ElJoint *joint = &scene->joints[i];
        const ElBend *from = &pose->from->bends[i];
        const ElBend *to = &pose->to->bends[i];
        ElPlacement bend = el_placement(between(from->turn, to->turn, pose->share),
                                        el_add(joint->pivot, between(from->move, to->move, pose->share)));
        bend.origin = el_subtract(bend.origin, el_turn_out(&bend, joint->pivot));
        joints[i] = el_placement_within(i == EL_ROOT_JOINT ? &lifted : &joints[joint->parent], &bend);
    }
    for (int i = 0; i < scene->solid_count; i++) {
        solids[i] = scene->solids[i];
        solids[i].placement = el_placement_within(&joints[solids[i].joint], &scene->solids[i].placement);
    }
}

static bool list_poses(ElScene *scene, ElError *error) {
    for (int i = 0; i < scene->key_count; i++) {
        scene->pose_count += scene->keys[i].steps;
    }
    scene->poses = el_pool_allocate(&scene->pool, scene->pose_count, sizeof *scene->poses, error);
    if (!scene->poses) {
        return false;
    }
    ElPose *pose = scene->poses;
    for (int i = 0; i < scene->key_count; i++) {
        const ElKey *key = &scene->keys[i];
        for (int step = 0; step < key->steps; step++, pose++) {
            *pose = (ElPose){.from = key,
                             .to = &scene->keys[(i + 1) % scene->key_count],
                             .share = (float)step / (float)key->steps,
                             .first_frame = scene->frame_count,
                             .frame_count = key->still ? 1 : scene->directions};
            scene->frame_count += pose->frame_count;
        }
    }
    return scene->frame_count <= MAX_FRAMES ||
           EL_FAIL(error, EL_ERROR_INPUT, "the poses come to %d frames, and the limit is %d",
                   scene->frame_count, MAX_FRAMES);
}

static bool stand_poses(ElScene *scene, ElConvex *solids, ElError *error) {
    float shared = -INFINITY;
    for (ElPose *pose = scene->poses; pose < scene->poses + scene->pose_count; pose++) {
        el_scene_pose(scene, pose, solids);
        pose->lift = -el_convex_lowest(solids, scene->solid_count);
        if (!isfinite(pose->lift)) {
            return EL_FAIL(error, EL_ERROR_INPUT, "cuts and bevels leave nothing of the parts");
        }
        shared = el_maxf(shared, pose->lift);
    }
    for (int i = 0; i < scene->pose_count && scene->footing != EL_EVERY_POSE; i++) {
        scene->poses[i].lift = scene->footing == EL_LOWEST_POSE ? shared : 0;
    }
    return true;
}

static Extent measure_poses(const ElScene *scene, ElConvex *solids) {
    enum {
        HEADING_STEP = 10, /* degrees: it misses the radius by under half a percent */
    };
    Extent extent = {0};
    for (int i = 0; i < scene->pose_count; i++) {
        el_scene_pose(scene, &scene->poses[i], solids);
        ElRange height = el_convex_range(solids, scene->solid_count, (ElVector){0, 0, 1});
        extent.height.low = el_minf(extent.height.low, height.low);
        extent.height.high = el_maxf(extent.height.high, height.high);
        for (int heading = 0; heading < 180; heading += HEADING_STEP) {
            ElRange across = el_convex_range(solids, scene->solid_count, el_axes(heading, 0).right);
            extent.radius = el_maxf(extent.radius, el_maxf(-across.low, across.high));
        }
    }
    return extent;
}

/* As in the game, the box's centre is about halfway up the unit. */
static void choose_camera(ElScene *scene, Extent extent) {
    ElCalibration *camera = &scene->camera;
    if (isnan(camera->ground_dy)) {
        camera->ground_dy = roundf(extent.height.high * el_cos(el_radians(camera->tilt)) / 2);
    }
    float ground_dy = (float)camera->ground_dy;
    float half_height = el_maxf(extent.height.high - ground_dy, ground_dy - extent.height.low);
    if (isnan(camera->levels_per_px)) {
        camera->levels_per_px = -el_minf(1, DEPTH_REACH / el_hypot(extent.radius, half_height));
    }
    if (scene->box_width == 0) {
        half_height += extent.radius * el_sin(el_radians(camera->tilt));
        scene->box_width = 4 * (int)ceil((extent.radius + fabs(camera->axis_dx) + BOX_MARGIN) / 2);
        scene->box_height = 4 * (int)ceilf((half_height + BOX_MARGIN) / 2);
    }
}

static bool fit_camera(ElScene *scene, ElConvex *solids, ElError *error) {
    Extent extent = measure_poses(scene, solids);
    float reach = el_hypot(extent.radius, (extent.height.high - extent.height.low) / 2);
    if (reach > MAX_REACH) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the unit is %.0f pixels across, and the limit is %.0f",
                       2 * reach, 2 * MAX_REACH);
    }
    choose_camera(scene, extent);
    return true;
}

bool el_scene_settle(ElScene *scene, ElError *error) {
    ElConvex *solids = el_allocate(scene->solid_count, sizeof *solids, error);
    bool settled = solids && list_poses(scene, error) && stand_poses(scene, solids, error) &&
                   fit_camera(scene, solids, error);
    free(solids);
    return settled;
}

ElCalibration el_scene_calibration(const ElScene *scene) {
    ElCalibration calibration = scene->camera;
    if (scene->flaws.zero_depth || !(scene->layers & EL_LAYER_BIT(EL_AO_DEPTH))) {
        calibration.levels_per_px = NAN;
        calibration.centre_level = NAN;
    }
    return calibration;
}

void el_scene_free(ElScene *scene) {
    if (scene) {
        el_pool_free(&scene->pool);
    }
    free(scene);
}
