#include "calibrate/pose.h"

#include "core/vector.h"

enum {
    BEARINGS = 8, /* in which an outline is watched for motion */
};

static const float TURNING_GAIN = 2; /* times its misfit that a turning outline moves, on average, at least */
static const float MISFIT_SLACK = 0.5F;     /* texels: what hard edges and lost hairs do to any outline */
static const float MISFIT_SHARE = 0.03F;    /* of a pose's size: what glows and retouching add */
static const float SOLID_SHARE = 0.2F;      /* of the visible texels that are opaque, at least, in a solid, */
static const float VEILED_SHARE = 0.25F;    /* unless it is so thin that fewer than this share are veiled */
static const float MOTIONLESS_DOUBT = 1.5F; /* texels added to the misfit of a pose that fits any tilt */
static const float UNFITNESS_SPREAD = 3;    /* times the best pose's, beyond which a pose has no say */
static const float STIR = 1.5F;             /* texels that an outline must move, somewhere, to be turning */

static bool same_as_previous(const ElOutline *outlines, const ElSet *set, int d) {
    return d > 0 && d < set->count && set->frames[d] == set->frames[d - 1] + 1 &&
           outlines[set->frames[d]].repeats;
}

/* Only a pair is a repeat. A longer run of one picture is a unit that is round, or that does not turn. */
static void find_repeats(const ElOutline *outlines, ElSet *set) {
    set->repeats = 0;
    for (int d = 1; d < set->count; d++) {
        if (same_as_previous(outlines, set, d) && !same_as_previous(outlines, set, d - 1) &&
            !same_as_previous(outlines, set, d + 1)) {
            set->repeats |= (uint64_t)1 << d;
            set->headings[d] = set->headings[d - 1];
        }
    }
}

/* An animated building has an outline that moves, but no further than it misses being a turntable's. */
bool el_pose_is_motionless(const ElOutline *outlines, const ElPoseFit *pose) {
    float most = 0;
    float sum = 0;
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        float right = cosf(el_radians(360.0 * bearing / BEARINGS));
        float down = sinf(el_radians(360.0 * bearing / BEARINGS));
        float first = el_outline_reach(&outlines[el_view_frame(pose, 0)], right, down);
        for (int view = 1; view < pose->view_count; view++) {
            float moved = fabsf(el_outline_reach(&outlines[el_view_frame(pose, view)], right, down) - first);
            most = el_maxf(most, moved);
            sum += moved;
        }
    }
    float mean = sum / (float)(BEARINGS * (pose->view_count - 1));
    return most <= STIR ||
           (pose->misfit <= el_pose_tolerance(pose) && mean < TURNING_GAIN * (pose->misfit - EL_GAP_NOISE));
}

void el_pose_choose_views(uint64_t without, ElPoseFit *pose) {
    pose->view_count = 0;
    for (int d = 0; d < pose->set.count; d++) {
        if (!((pose->set.repeats | without) >> d & 1)) {
            pose->views[pose->view_count++] = d;
        }
    }
}

void el_pose_examine(const ElOutline *outlines, uint64_t without, ElPoseFit *pose) {
    find_repeats(outlines, &pose->set);
    el_pose_choose_views(without, pose);
    float visible = 0;
    float covered = 0;
    float opaque = 0;
    float veiled = 0;
    for (int view = 0; view < pose->view_count; view++) {
        const ElOutline *outline = &outlines[el_view_frame(pose, view)];
        visible += (float)outline->visible;
        covered += (float)outline->covered;
        opaque += (float)outline->opaque;
        veiled += (float)outline->veiled;
    }
    pose->size = sqrtf(covered / (float)el_max(pose->view_count, 1));
    pose->translucent = opaque < SOLID_SHARE * visible && veiled > VEILED_SHARE * visible;
    pose->misfit = INFINITY;
    pose->set.treatment = EL_COPY;
    pose->set.iou = NAN;
    if (!el_pose_can_be_tried(pose)) {
        EL_EXPLAIN(pose, "%s",
                   pose->view_count < EL_FEWEST_VIEWS ? "too few directions" : "a translucent effect");
    }
}

float el_pose_tolerance(const ElPoseFit *pose) {
    return MISFIT_SLACK + MISFIT_SHARE * pose->size;
}

static float unfitness(const ElPoseFit *pose) {
    return pose->misfit + (pose->motionless ? MOTIONLESS_DOUBT : EL_GAP_NOISE);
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
    while (listed > 1 && unfitness(best[listed - 1]) > UNFITNESS_SPREAD * unfitness(best[0])) {
        listed--;
    }
    return listed;
}
