/* The selected model serves every pose. A pose that still fits badly may then get offsets of its own. */
#include "calibrate/cameras.h"

#include "calibrate/camera.h"
#include "calibrate/corrections.h"
#include "calibrate/ground.h"
#include "calibrate/rounding.h"
#include "calibrate/selection.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <string.h>

typedef struct Placing {
    const ElEvidence *evidence;
    const ElSelection *selection;
    const ElPoses *natural; /* NULL while those are being found */
    ElCameras *cameras;
} Placing;

static double hundredths(double value) {
    return el_rounded(value, EL_HUNDREDTHS);
}

static bool fit_own_offsets(const Placing *placing, const ElHull *hull, ElPoseFit *pose, ElError *error) {
    ElContour contours[EL_MAX_DIRECTIONS] = {0};
    ElBundle bundle = {.evidence = placing->evidence,
                       .pose_count = 1,
                       .poses = {pose},
                       .contours = {contours},
                       .freedom = EL_FREE_OFFSETS,
                       .calibration = placing->cameras->calibration,
                       .correction_count = pose->view_count};
    bool ok = true;
    for (int view = 0; view < pose->view_count; view++) {
        int d = pose->views[view];
        bundle.corrections[view] =
            (ElCorrection){pose->set.frames[d], pose->labels[d], pose->set.headings[d] - pose->labels[d],
                           pose->set.dx[d], pose->set.dy[d]};
        ok = ok && el_contour_trace(&hull->silhouettes[view], &contours[view], error);
    }
    ok = ok && el_bundle_adjust(&bundle, error);
    el_pose_correct(bundle.corrections, bundle.correction_count, pose);
    for (int view = 0; view < pose->view_count; view++) {
        el_contour_free(&contours[view]);
    }
    return ok;
}

static double miss_of(ElHull *hull, const ElCalibration *calibration, const ElPoseFit *pose) {
    el_hull_aim(hull, calibration, pose);
    return 1 - el_hull_iou(hull, hull->bound);
}

/* Offsets must not hide a poor camera of a user's, so only a pose that needs them anyway gets them then. */
static bool place_pose(void *context, int index, ElError *error) {
    const Placing *placing = context;
    const ElCalibration *calibration = &placing->cameras->calibration;
    ElPoseFit *pose = &placing->cameras->poses.items[index];
    if (!el_pose_can_be_tried(pose)) {
        return true;
    }
    bool surely = placing->natural ? placing->natural->items[index].displaced : placing->selection->by_frame;
    if (!surely && (placing->natural || !el_pose_may_be_corrected(pose) ||
                    el_pose_misfit(placing->evidence, calibration, pose) < EL_EDGE_SLACK)) {
        return true;
    }
    ElHull hull;
    ElPoseFit moved = *pose;
    bool ok = el_hull_read(placing->evidence->sprite, pose, &hull, error) &&
              fit_own_offsets(placing, &hull, &moved, error);
    if (ok && (surely || el_offsets_are_worthwhile(miss_of(&hull, calibration, pose),
                                                   miss_of(&hull, calibration, &moved)))) {
        *pose = moved;
        pose->displaced = true;
        el_hull_aim(&hull, calibration, pose);
        pose->ground = el_ground_find(&hull, calibration);
    }
    el_hull_free(&hull);
    return ok;
}

/* Whether every frame's bounding box has one middle row, to within the rounding of a crop. */
static bool frames_are_centred(const ElEvidence *evidence, const ElPoses *poses) {
    float highest = INFINITY;
    float lowest = -INFINITY;
    for (const ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        for (int view = 0; pose->displaced && view < pose->view_count; view++) {
            const ElFrame *frame = &evidence->sprite->frames[el_view_frame(pose, view)];
            float middle = (float)frame->top / (float)evidence->sprite->texel_size + (float)frame->height / 2;
            highest = el_minf(highest, middle);
            lowest = el_maxf(lowest, middle);
        }
    }
    return lowest - highest <= 1;
}

/* Centring loses each pose's height above the ground, and most poses stand on it. */
static void stand_poses(ElPoses *poses) {
    double sum = 0;
    int count = 0;
    for (const ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        if (pose->displaced && isfinite(pose->ground)) {
            sum += pose->ground;
            count++;
        }
    }
    for (ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        for (int view = 0; pose->displaced && isfinite(pose->ground) && view < pose->view_count; view++) {
            pose->set.dy[pose->views[view]] += pose->ground - (float)(sum / count);
        }
    }
}

static void add_correction(ElCameras *cameras, ElCorrection correction) {
    cameras->corrections[cameras->correction_count++] = (ElCorrection){
        correction.frame, correction.frame == EL_ANY_FRAME ? hundredths(fmod(correction.heading, 360)) : 0,
        hundredths(correction.turn), hundredths(correction.dx), hundredths(correction.dy)};
}

static void correct_poses(ElCameras *cameras) {
    for (int i = 0; i < cameras->poses.count; i++) {
        el_pose_correct(cameras->corrections, cameras->correction_count, &cameras->poses.items[i]);
    }
}

static bool find_corrections(const Placing *placing, ElError *error) {
    ElCameras *cameras = placing->cameras;
    const ElBundle *bundle = &placing->selection->bundle;
    for (int i = 0; !placing->selection->by_frame && i < bundle->correction_count; i++) {
        add_correction(cameras, bundle->corrections[i]);
    }
    correct_poses(cameras);
    ElPoses *poses = &cameras->poses;
    if (!el_parallel_for(poses->count, place_pose, (void *)placing, error)) {
        return false;
    }
    if (placing->selection->by_frame && frames_are_centred(placing->evidence, poses)) {
        stand_poses(poses);
    }
    for (const ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        for (int view = 0; pose->displaced && view < pose->view_count; view++) {
            int d = pose->views[view];
            add_correction(cameras,
                           (ElCorrection){pose->set.frames[d], 0, pose->set.headings[d] - pose->labels[d],
                                          pose->set.dx[d], pose->set.dy[d]});
        }
    }
    correct_poses(cameras);
    return true;
}

static bool refit_pose(void *context, int index, ElError *error) {
    const Placing *placing = context;
    const ElCameras *cameras = placing->cameras;
    ElPoseFit *pose = &cameras->poses.items[index];
    return !el_pose_can_be_tried(pose) || cameras->correction_count == 0 ||
           el_camera_fit_pose(placing->evidence, pose, error);
}

static bool start_cameras(const ElEvidence *evidence, const ElPoses *poses, ElCameras *cameras,
                          ElError *error) {
    size_t room =
        (size_t)evidence->sprite->frame_count + EL_MAX_DIRECTIONS + evidence->options->correction_count;
    cameras->corrections = el_allocate(room, sizeof *cameras->corrections, error);
    return cameras->corrections && el_poses_copy(poses, &cameras->poses, error);
}

static ElCalibration settled(const ElSelection *selection, ElCalibration given) {
    const ElCalibration *found = &selection->bundle.calibration;
    el_settle(&given.tilt, found->tilt, EL_HUNDREDTHS);
    el_settle(&given.axis_dx, found->axis_dx, EL_HUNDREDTHS);
    el_settle(&given.eye_distance, ceil(found->eye_distance), 1);
    el_settle(&given.aim_dy, given.eye_distance > 0 ? found->aim_dy : 0, EL_HUNDREDTHS);
    given.ground_dy = given.aim_dy;
    return given;
}

static bool find_chosen(const Placing *placing, ElSelection *selection, const ElCalibration *given,
                        ElError *error) {
    const ElSurveyOptions *options = placing->evidence->options;
    ElCameras *chosen = placing->cameras;
    if (options->corrections) {
        chosen->correction_count = options->correction_count;
        memcpy(chosen->corrections, options->corrections,
               options->correction_count * sizeof *options->corrections);
        correct_poses(chosen);
        if (!el_parallel_for(chosen->poses.count, refit_pose, (void *)placing, error)) {
            return false;
        }
    }
    if (!el_refit_model(&chosen->poses, given, selection, error)) {
        return false;
    }
    chosen->calibration = settled(selection, *given);
    return options->corrections || (find_corrections(placing, error) &&
                                    el_parallel_for(chosen->poses.count, refit_pose, (void *)placing, error));
}

bool el_cameras_find(const ElEvidence *evidence, const ElPoses *poses, const ElCalibration *given,
                     ElCameras *natural, ElCameras *chosen, ElError *error) {
    *natural = *chosen = (ElCameras){0};
    ElSelection selection;
    Placing placing = {evidence, &selection, NULL, natural};
    if (!start_cameras(evidence, poses, natural, error) ||
        !el_select_model(evidence, &natural->poses, &selection, error) ||
        !start_cameras(evidence, &natural->poses, chosen, error)) {
        return false;
    }
    natural->calibration = settled(&selection, el_survey_defaults().given);
    if (!find_corrections(&placing, error) || !el_parallel_for(poses->count, refit_pose, &placing, error)) {
        return false;
    }
    if (evidence->options->corrections || !isnan(given->tilt) || !isnan(given->axis_dx) ||
        !isnan(given->eye_distance) || !isnan(given->aim_dy)) {
        return find_chosen(&(Placing){evidence, &selection, &natural->poses, chosen}, &selection, given,
                           error);
    }
    chosen->calibration = settled(&selection, *given);
    chosen->correction_count = natural->correction_count;
    memcpy(chosen->corrections, natural->corrections,
           natural->correction_count * sizeof *natural->corrections);
    memcpy(chosen->poses.items, natural->poses.items, poses->count * sizeof *poses->items);
    return true;
}

void el_cameras_free(ElCameras *cameras) {
    free(cameras->corrections);
    free(cameras->poses.items);
    *cameras = (ElCameras){0};
}
