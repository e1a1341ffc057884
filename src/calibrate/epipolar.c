#include "calibrate/epipolar.h"

int el_pairs_list(const ElPoseFit *pose, int pairs_a_view, ElViewPair pairs[EL_MOST_PAIRS]) {
    int stride = el_max((pose->view_count - 1 + 2 * pairs_a_view - 1) / (2 * pairs_a_view), 1);
    int count = 0;
    for (int i = 0, index = 0; i < pose->view_count; i++) {
        for (int j = i + 1; j < pose->view_count; j++) {
            if (index++ % stride == 0) {
                pairs[count++] = (ElViewPair){{i, j}};
            }
        }
    }
    return count;
}

static ElPoint in_image(const ElProjection *camera, ElVector direction) {
    return (ElPoint){el_dot(camera->axes.right, direction), el_dot(camera->axes.down, direction)};
}

/* Both cameras look at the origin, unsheared, from one distance, so their baseline passes nearest it along
 * `middle`. */
void el_pencils(const ElProjection *first, const ElProjection *second, ElPencil pencils[2]) {
    ElVector normal = el_normalise(el_cross(first->axes.away, second->axes.away));
    ElVector middle = el_add(first->axes.away, second->axes.away);
    middle = el_scale(middle, 2 / el_maxf(el_dot(middle, middle), 1e-6F));
    for (int i = 0; i < 2; i++) {
        const ElProjection *camera = i == 0 ? first : second;
        pencils[i] = (ElPencil){{camera->column, camera->row},
                                in_image(camera, normal),
                                in_image(camera, middle),
                                camera->perspective};
    }
}

bool el_outer_frontier(const ElOutline *outline, const ElPencil *pencil, float side, ElPoint *point) {
    *point = el_outline_extreme(outline, (ElPoint){side * pencil->normal.x, side * pencil->normal.y});
    if (pencil->perspective > 0) {
        ElPoint normal = el_pencil_normal_at(pencil, *point);
        *point = el_outline_extreme(outline, (ElPoint){side * normal.x, side * normal.y});
    }
    return !el_outline_may_be_cut_at(outline, *point);
}

float el_pose_misfit(const ElEvidence *evidence, const ElCalibration *calibration, const ElPoseFit *pose) {
    ElProjection cameras[EL_MAX_DIRECTIONS];
    for (int view = 0; view < pose->view_count; view++) {
        cameras[view] = el_view_camera(evidence->sprite, calibration, pose, view);
    }
    ElViewPair pairs[EL_MOST_PAIRS];
    int pair_count = el_pairs_list(pose, EL_MOST_PAIRS / EL_MAX_DIRECTIONS, pairs);
    float widest = EL_OUTLIER * el_pose_tolerance(pose); /* an aerial that comes and goes counts no more */
    float sum = 0;
    int count = 0;
    for (int i = 0; i < pair_count; i++) {
        const int *views = pairs[i].views;
        ElPencil pencils[2];
        el_pencils(&cameras[views[0]], &cameras[views[1]], pencils);
        for (int side = -1; side <= 1; side += 2) {
            ElPoint a;
            ElPoint b;
            if (el_outer_frontier(&evidence->outlines[el_view_frame(pose, views[0])], &pencils[0],
                                  (float)side, &a) &&
                el_outer_frontier(&evidence->outlines[el_view_frame(pose, views[1])], &pencils[1],
                                  (float)side, &b)) {
                sum += el_minf(fabsf(el_plane_of(&pencils[0], a) - el_plane_of(&pencils[1], b)), widest);
                count++;
            }
        }
    }
    return count > 0 ? sum / (float)count : widest;
}
