#include "calibrate/corrections.h"

int el_correction_find(const ElCorrection *corrections, int count, const ElPoseFit *pose, int direction) {
    int found = -1;
    for (int i = 0; i < count; i++) {
        if (corrections[i].frame == pose->set.frames[direction]) {
            return i;
        }
        if (found < 0 && corrections[i].frame == EL_ANY_FRAME &&
            el_same_heading(corrections[i].heading, pose->labels[direction])) {
            found = i;
        }
    }
    return found;
}

void el_pose_correct(const ElCorrection *corrections, int count, ElPoseFit *pose) {
    ElSet *set = &pose->set;
    for (int d = 0; d < set->count; d++) {
        int found = el_correction_find(corrections, count, pose, d);
        if (found >= 0) {
            set->headings[d] = (float)(pose->labels[d] + corrections[found].turn);
            set->dx[d] = (float)corrections[found].dx;
            set->dy[d] = (float)corrections[found].dy;
        }
    }
}

void el_pose_place_copies(const ElSprite *sprite, const ElCalibration *calibration, ElPoseFit *pose) {
    ElSet *set = &pose->set;
    for (int d = 1; d < set->count; d++) {
        if (set->repeats >> d & 1) {
            set->headings[d] = set->headings[d - 1];
            set->dx[d] = set->dx[d - 1];
            set->dy[d] = set->dy[d - 1];
        }
    }
    double axis = sprite->box_width / 2.0 + calibration->axis_dx;
    for (int d = 0; d < set->count; d++) {
        if (set->mirrors >> d & 1) {
            int original = pose->originals[d];
            set->headings[d] = pose->labels[d] - remainderf(set->headings[original] + pose->labels[d], 360);
            set->dx[d] = (float)(pose->flips[d].sum - 2 * axis - set->dx[original]);
            set->dy[d] = set->dy[original] + (float)pose->flips[d].drop;
        }
    }
}

double el_nearest_eye(const ElSprite *sprite) {
    int side = 0;
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        side = el_max(side, el_max(sprite->frames[frame].width, sprite->frames[frame].height));
    }
    return (double)side * sprite->texel_size;
}

bool el_corrections_check(const ElSprite *sprite, const ElSurveyOptions *options, ElError *error) {
    for (int i = 0; options->corrections && i < options->correction_count; i++) {
        const ElCorrection *correction = &options->corrections[i];
        if (correction->frame < EL_ANY_FRAME || correction->frame >= sprite->frame_count) {
            return EL_FAIL(error, EL_ERROR_INPUT,
                           "the correction of frame %d does not fit: the frames are 0 to %d",
                           correction->frame, sprite->frame_count - 1);
        }
        if (!(fabs(correction->turn) <= 180 && fabs(correction->dx) <= EL_MOST_OFFSET &&
              fabs(correction->dy) <= EL_MOST_OFFSET)) {
            return EL_FAIL(error, EL_ERROR_USAGE,
                           "correction %d must turn by at most 180 degrees, and move by at most %g px", i,
                           EL_MOST_OFFSET);
        }
    }
    double eye = options->given.eye_distance;
    return !(eye > 0 && eye < el_nearest_eye(sprite)) ||
           EL_FAIL(error, EL_ERROR_USAGE, "eye_distance must be 0, or at least %g for this sprite, not %g",
                   el_nearest_eye(sprite), eye);
}
