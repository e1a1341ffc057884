#include "calibrate/grouping.h"

#include "calibrate/camera.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "sprite/meaning.h"

static const float ALIGNED_MERIT = 0.05F; /* for a run on the grid, against up to 1 for its fit */

typedef struct Member {
    int pose, frame;
} Member;

typedef struct Fitting {
    const ElEvidence *evidence;
    ElPoseFit *poses;
} Fitting;

typedef struct Scan {
    const ElEvidence *evidence;
    float *merits; /* of the run that starts at each frame; 0 if it is no turntable */
} Scan;

static bool fit_pose(void *context, int index, ElError *error) {
    const Fitting *fitting = context;
    ElPoseFit *pose = &fitting->poses[index];
    return el_pose_examine(fitting->evidence, pose, error) &&
           (!el_pose_can_be_tried(pose) || el_camera_fit_pose(fitting->evidence, pose, error));
}

static bool is_ruled_to_carve(const ElEvidence *evidence, int frame) {
    return evidence->rulings[frame] && evidence->rulings[frame]->treatment == EL_CARVE;
}

static bool may_turn(const ElEvidence *evidence, int frame) {
    return evidence->outlines[frame].covered > 0 &&
           (!evidence->rulings[frame] || is_ruled_to_carve(evidence, frame));
}

/* Poses that the file declares */

static int compare_members(const void *first, const void *second) {
    const Member *a = first;
    const Member *b = second;
    return a->pose != b->pose ? (a->pose > b->pose) - (a->pose < b->pose) : a->frame - b->frame;
}

static bool add_member(const ElEvidence *evidence, int frame, ElPoseFit *pose, ElError *error) {
    ElSet *set = &pose->set;
    bool ruled = is_ruled_to_carve(evidence, frame);
    if (set->count == EL_MAX_DIRECTIONS) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the pose of frame %d has more than %d directions", frame,
                       EL_MAX_DIRECTIONS);
    }
    if (set->count > 0 && ruled != pose->ruled) {
        int left_out = ruled ? set->frames[0] : frame;
        return EL_RULING_FAIL(evidence->rulings[ruled ? frame : set->frames[0]], error,
                              "carves part of a pose: it leaves out frame %d", left_out);
    }
    pose->ruled = ruled;
    pose->declared = true;
    set->frames[set->count] = frame;
    set->headings[set->count++] = evidence->sprite->frames[frame].heading;
    return true;
}

static bool take_declared(const ElEvidence *evidence, ElPoses *poses, ElError *error) {
    const ElSprite *sprite = evidence->sprite;
    Member *members = el_allocate(sprite->frame_count, sizeof *members, error);
    if (!members) {
        return false;
    }
    int count = 0;
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        if (sprite->frames[frame].pose != EL_NO_POSE && may_turn(evidence, frame)) {
            members[count++] = (Member){sprite->frames[frame].pose, frame};
        }
    }
    qsort(members, count, sizeof *members, compare_members);
    size_t pose_count = 0;
    for (int i = 0; i < count; i++) {
        pose_count += i == 0 || members[i].pose != members[i - 1].pose;
    }
    poses->items = el_allocate(pose_count, sizeof *poses->items, error);
    bool ok = poses->items != NULL;
    for (int i = 0; ok && i < count; i++) {
        poses->count += i == 0 || members[i].pose != members[i - 1].pose;
        ok = add_member(evidence, members[i].frame, &poses->items[poses->count - 1], error);
    }
    free(members);
    return ok;
}

/* Runs, where the file declares nothing */

static ElPoseFit run_at(const ElEvidence *evidence, int start) {
    int length = evidence->sprite->run_length;
    ElPoseFit pose = {.set.count = length, .ruled = is_ruled_to_carve(evidence, start)};
    for (int d = 0; d < length; d++) {
        pose.set.frames[d] = start + d;
        pose.set.headings[d] = el_run_heading(evidence->sprite, d);
    }
    return pose;
}

/* Whether a run could start here: inside a ruling, only where one of its poses does. */
static bool is_open(const ElEvidence *evidence, int start) {
    int length = evidence->sprite->run_length;
    const ElRuling *ruling = evidence->rulings[start];
    bool open =
        start + length <= evidence->sprite->frame_count && (!ruling || (start - ruling->first) % length == 0);
    for (int frame = start; open && frame < start + length; frame++) {
        open = may_turn(evidence, frame) && evidence->rulings[frame] == ruling;
    }
    return open;
}

static float width_of(const ElOutline *outline) {
    return el_outline_extreme(outline, (ElPoint){1, 0}).x - el_outline_extreme(outline, (ElPoint){-1, 0}).x;
}

/* Seen from opposite sides, a unit is equally wide. This spares most runs a fit. */
static bool ends_match(const ElEvidence *evidence, int start) {
    int last = evidence->sprite->run_length - 1;
    float behind = width_of(&evidence->outlines[start]);
    float before = width_of(&evidence->outlines[start + last]);
    return (evidence->options->without & (1 | (uint64_t)1 << last)) != 0 ||
           fabsf(behind - before) <= EL_OUTLIER * el_misfit_tolerance(el_maxf(behind, before));
}

/* Nearly every file starts its poses at multiples of their length. Only a good fit moves a run off that grid.
 */
static bool rate_run(void *context, int start, ElError *error) {
    const Scan *scan = context;
    if (!is_open(scan->evidence, start)) {
        return true;
    }
    ElPoseFit pose = run_at(scan->evidence, start);
    scan->merits[start] = start % pose.set.count == 0 ? ALIGNED_MERIT : 0;
    if (!ends_match(scan->evidence, start)) {
        return true;
    }
    if (!fit_pose(&(Fitting){scan->evidence, &pose}, 0, error)) {
        return false;
    }
    float margin = el_maxf(1 - pose.misfit / el_pose_tolerance(&pose), 0);
    scan->merits[start] += margin * margin;
    return true;
}

/* Weighted interval scheduling: of runs that overlap, leaves a merit only to those that give the greatest
 * sum. */
static bool keep_best_runs(float *merits, int frame_count, int length, ElError *error) {
    double *best_from = el_allocate((size_t)frame_count + length, sizeof *best_from, error);
    if (!best_from) {
        return false;
    }
    for (int start = frame_count - 1; start >= 0; start--) {
        best_from[start] = fmax(best_from[start + 1], merits[start] + best_from[start + length]);
    }
    for (int start = 0, taken_until = 0; start < frame_count; start++) {
        if (start >= taken_until && merits[start] > 0 &&
            merits[start] + best_from[start + length] >= best_from[start + 1]) {
            taken_until = start + length;
        } else {
            merits[start] = 0;
        }
    }
    free(best_from);
    return true;
}

/* Lists the best runs, and any that fit between them, so that users get figures for those too. */
static void list_runs(const ElEvidence *evidence, const float *merits, ElPoses *poses) {
    int length = evidence->sprite->run_length;
    for (int start = 0; start < evidence->sprite->frame_count;) {
        bool clear = is_open(evidence, start);
        for (int frame = start + 1; clear && frame < start + length; frame++) {
            clear = merits[frame] == 0;
        }
        if (clear) {
            poses->items[poses->count++] = run_at(evidence, start);
        }
        start += clear ? length : 1;
    }
}

static bool find_runs(const ElEvidence *evidence, ElPoses *poses, ElError *error) {
    int frame_count = evidence->sprite->frame_count;
    int length = evidence->sprite->run_length;
    if (length < EL_FEWEST_VIEWS || length > EL_MAX_DIRECTIONS) {
        return true;
    }
    Scan scan = {evidence, el_allocate(frame_count, sizeof(float), error)};
    poses->items = el_allocate(frame_count / length, sizeof *poses->items, error);
    bool ok = scan.merits && poses->items && el_parallel_for(frame_count, rate_run, &scan, error) &&
              keep_best_runs(scan.merits, frame_count, length, error);
    if (ok) {
        list_runs(evidence, scan.merits, poses);
    }
    free(scan.merits);
    return ok;
}

static bool declares_poses(const ElSprite *sprite) {
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        if (sprite->frames[frame].pose != EL_NO_POSE) {
            return true;
        }
    }
    return false;
}

bool el_poses_find(const ElEvidence *evidence, ElPoses *poses, ElError *error) {
    *poses = (ElPoses){0};
    bool declared = declares_poses(evidence->sprite);
    return (declared ? take_declared(evidence, poses, error) : find_runs(evidence, poses, error)) &&
           el_parallel_for(poses->count, fit_pose, &(Fitting){evidence, poses->items}, error);
}
