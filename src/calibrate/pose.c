#include "calibrate/pose.h"

#include "core/memory.h"

#include <string.h>

enum {
    BEARINGS = 8, /* in which an outline is watched for motion */
};

static const float TURNING_GAIN = 2; /* times its misfit that a turning outline moves, on average, at least */
static const float MISFIT_SHARE = 0.03F; /* of a pose's size: what glows and retouching add */
/* An effect has under this share of its visible texels opaque, and over it veiled: thin parts are neither. */
static const float SOLID_SHARE = 0.2F;

/* A square building looks alike a quarter turn on, so only nearer directions can be repeats. */
static bool same_as_previous(const ElOutline *outlines, const ElSet *set, int d) {
    return d > 0 && d < set->count && set->frames[d] == set->frames[d - 1] + 1 &&
           outlines[set->frames[d]].repeats &&
           fabsf(remainderf(set->headings[d] - set->headings[d - 1], 360)) < 60;
}

/* Only a pair is a repeat. A longer run of one picture is a unit that is round, or that does not turn. */
static void find_repeats(const ElOutline *outlines, ElPoseFit *pose) {
    ElSet *set = &pose->set;
    memcpy(pose->labels, set->headings, sizeof pose->labels);
    for (int d = 1; d < set->count; d++) {
        if (same_as_previous(outlines, set, d) && !same_as_previous(outlines, set, d - 1) &&
            !same_as_previous(outlines, set, d + 1)) {
            set->repeats |= (uint64_t)1 << d;
            pose->labels[d] = pose->labels[d - 1];
        }
    }
    memcpy(set->headings, pose->labels, sizeof pose->labels);
}

/* The direction whose label is the mirror image of this one's, or -1. */
static int opposite_of(const ElPoseFit *pose, int direction) {
    for (int d = 0; d < pose->set.count; d++) {
        if (el_same_heading(pose->labels[d], -pose->labels[direction])) {
            return d;
        }
    }
    return -1;
}

/* Artists flip a whole half of the turn, so one pair that differs ends the search. The half that comes first
 * is taken as the real one. */
static bool find_mirrors(const ElEvidence *evidence, ElPoseFit *pose, ElError *error) {
    ElSet *set = &pose->set;
    uint64_t mirrors = 0;
    int real_count = 0;
    for (int d = 0; d < set->count; d++) {
        int original = opposite_of(pose, d);
        if (original < 0 || original >= d || el_same_heading(pose->labels[d], pose->labels[original])) {
            real_count += !((set->repeats | evidence->options->without) >> d & 1);
            continue;
        }
        if (!el_find_flip(evidence->sprite, set->frames[original], set->frames[d], &pose->flips[d], error)) {
            return false;
        }
        if (!pose->flips[d].found) {
            return true;
        }
        pose->originals[d] = (uint8_t)original;
        mirrors |= (uint64_t)1 << d;
    }
    set->mirrors = real_count >= EL_FEWEST_VIEWS ? mirrors : 0;
    return true;
}

/* An animated building has an outline that moves, but no further than it misses being a turntable's. */
void el_pose_watch_motion(const ElEvidence *evidence, ElPoseFit *pose) {
    float most = 0;
    float sum = 0;
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        ElPoint way = {el_cos(el_radians(360.0 * bearing / BEARINGS)),
                       el_sin(el_radians(360.0 * bearing / BEARINGS))};
        float first = el_outline_reach(evidence->sprite, evidence->outlines, el_view_frame(pose, 0), way);
        for (int view = 1; view < pose->view_count; view++) {
            float reach =
                el_outline_reach(evidence->sprite, evidence->outlines, el_view_frame(pose, view), way);
            most = el_maxf(most, fabsf(reach - first));
            sum += fabsf(reach - first);
        }
    }
    float mean = sum / (float)(BEARINGS * (pose->view_count - 1));
    pose->frozen = most <= EL_OUTLIER * EL_EDGE_SLACK;
    pose->motionless = pose->frozen || (pose->misfit <= el_pose_tolerance(pose) &&
                                        mean < TURNING_GAIN * (pose->misfit - EL_GAP_NOISE));
}

void el_pose_choose_views(uint64_t without, ElPoseFit *pose) {
    pose->view_count = 0;
    for (int d = 0; d < pose->set.count; d++) {
        if (!((pose->set.repeats | pose->set.mirrors | without) >> d & 1)) {
            pose->views[pose->view_count++] = d;
        }
    }
}

bool el_pose_examine(const ElEvidence *evidence, ElPoseFit *pose, ElError *error) {
    find_repeats(evidence->outlines, pose);
    if (pose->declared && !find_mirrors(evidence, pose, error)) {
        return false;
    }
    el_pose_choose_views(evidence->options->without, pose);
    float visible = 0;
    float covered = 0;
    float opaque = 0;
    float veiled = 0;
    for (int view = 0; view < pose->view_count; view++) {
        const ElOutline *outline = &evidence->outlines[el_view_frame(pose, view)];
        visible += (float)outline->visible;
        covered += (float)outline->covered;
        opaque += (float)outline->opaque;
        veiled += (float)outline->veiled;
        for (ElEdge side = 0; side < EL_EDGE_COUNT; side++) {
            pose->set.cut_off[side] |= (uint64_t)(outline->box_edges >> side & 1) << pose->views[view];
        }
    }
    pose->size = sqrtf(covered / (float)el_max(pose->view_count, 1));
    pose->translucent = opaque < SOLID_SHARE * visible && veiled > SOLID_SHARE * visible;
    pose->misfit = INFINITY;
    pose->set.treatment = EL_COPY;
    pose->set.iou = NAN;
    if (!el_pose_can_be_tried(pose)) {
        EL_EXPLAIN(pose, "%s",
                   pose->view_count < EL_FEWEST_VIEWS ? "too few directions" : "a translucent effect");
    }
    return true;
}

float el_misfit_tolerance(float size) {
    return EL_EDGE_SLACK + MISFIT_SHARE * size;
}

/* A pose that hardly moves fits any tilt, and so is poor evidence. */
static float unfitness(const ElPoseFit *pose) {
    return pose->misfit + (pose->motionless ? EL_OUTLIER * EL_EDGE_SLACK : EL_GAP_NOISE);
}

int el_poses_rank(const ElPoseFit *poses, int count, int most, const ElPoseFit **best) {
    int listed = 0;
    for (const ElPoseFit *pose = poses; pose < poses + count; pose++) {
        if (!el_pose_can_be_tried(pose) || (listed == most && unfitness(pose) >= unfitness(best[most - 1]))) {
            continue;
        }
        listed = el_min(listed + 1, most);
        int place = listed - 1;
        for (; place > 0 && unfitness(pose) < unfitness(best[place - 1]); place--) {
            best[place] = best[place - 1];
        }
        best[place] = pose;
    }
    return listed;
}

void el_poses_reverse(ElPoses *poses) {
    for (ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        float first = pose->labels[0];
        for (int d = 0; d < pose->set.count; d++) {
            float heading = 2 * first - pose->labels[d];
            pose->set.headings[d] = pose->labels[d] = heading - 360 * floorf(heading / 360);
        }
        pose->own_tilt = -pose->own_tilt;
    }
    poses->reversed = !poses->reversed;
}

bool el_poses_copy(const ElPoses *poses, ElPoses *copy, ElError *error) {
    *copy = *poses;
    copy->items = el_allocate(poses->count, sizeof *copy->items, error);
    for (int i = 0; copy->items && i < poses->count; i++) {
        copy->items[i] = poses->items[i];
    }
    return copy->items != NULL;
}
