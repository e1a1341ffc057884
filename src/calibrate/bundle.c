#include "calibrate/bundle.h"

#include "calibrate/corrections.h"
#include "calibrate/epipolar.h"
#include "calibrate/least_squares.h"
#include "core/memory.h"

#include <gsl/gsl_statistics_float.h>
#include <string.h>

enum {
    ROUGH_PAIRS = 2,  /* for each view */
    REWEIGHTINGS = 3, /* in each pass */
};

static const double NUDGE = 0.05; /* degrees over which a derivative is taken */
/* Degrees. From straight above any flat picture fits, so a rough fit keeps as far from that as from level. */
static const double STEEPEST = 90 - EL_MIN_TILT;

/* Tikhonov's, against 1 for a gap that an unknown moves by a texel. It damps each step, and draws corrections
 * to zero where the gaps leave them open, as they do the model's origin once every frame may move. */
static const double REGULARISATION = 1e-3;

/* The unknowns. Those of each correction follow, in the order of the second list. */
enum {
    TILT,
    AXIS,
    EYE,
    SPACING,
    SHARED_COUNT
};
enum {
    DX,
    DY,
    TURN,
    OWN_COUNT
};
enum {
    MOST_TERMS = SHARED_COUNT + 2 * OWN_COUNT
};

/* A gap, and its row of the Jacobian. */
typedef struct Residual {
    float gap;
    int count;
    int16_t columns[MOST_TERMS];
    float slopes[MOST_TERMS];
} Residual;

typedef struct View {
    ElProjection camera, tilted, turned; /* the last two are nudged */
    const ElOutline *outline;
    const ElContour *contour;
    int correction; /* or -1 */
    float spacing;  /* degrees that its heading moves with that unknown */
} View;

typedef struct Pair {
    const View *views[2];
    ElPencil pencils[2], tilted[2], turned[2];
} Pair;

typedef struct Solver {
    ElBundle *bundle;
    int column_count;
    int columns[SHARED_COUNT + OWN_COUNT * EL_MAX_DIRECTIONS]; /* of each unknown; -1 if it is held */
    float eye_unit; /* perspective for each step of that unknown, so that it too moves gaps by texels */
    int residual_count, room;
    Residual *residuals;
    float *sizes; /* scratch, for their median */
    double *matrix, *steps, *previous;
} Solver;

static int column_of(const Solver *solver, int correction, int unknown) {
    return correction < 0 ? -1 : solver->columns[SHARED_COUNT + OWN_COUNT * correction + unknown];
}

static void number_columns(Solver *solver) {
    static const unsigned SHARED[] = {EL_FREE_TILT, EL_FREE_AXIS, EL_FREE_EYE, EL_FREE_SPACING};
    static const unsigned OWN[] = {EL_FREE_OFFSETS, EL_FREE_OFFSETS, EL_FREE_HEADINGS};
    for (int i = 0; i < SHARED_COUNT + OWN_COUNT * solver->bundle->correction_count; i++) {
        unsigned freedom = i < SHARED_COUNT ? SHARED[i] : OWN[(i - SHARED_COUNT) % OWN_COUNT];
        solver->columns[i] = solver->bundle->freedom & freedom ? solver->column_count++ : -1;
    }
}

/* Matching */

static void add_term(Residual *residual, int column, float slope) {
    if (column >= 0) {
        residual->columns[residual->count] = (int16_t)column;
        residual->slopes[residual->count++] = slope;
    }
}

static float gap_of(const ElPencil pencils[2], const ElPoint points[2]) {
    return el_plane_of(&pencils[0], points[0]) - el_plane_of(&pencils[1], points[1]);
}

static void add_residual(Solver *solver, const Pair *pair, const ElPoint points[2]) {
    if (solver->residual_count == solver->room) {
        return;
    }
    Residual *residual = &solver->residuals[solver->residual_count++];
    residual->gap = gap_of(pair->pencils, points);
    residual->count = 0;
    bool turning = solver->bundle->freedom & (EL_FREE_SPACING | EL_FREE_HEADINGS);
    float by_turn = turning ? (gap_of(pair->turned, points) - residual->gap) / (float)NUDGE : 0;
    float shared[SHARED_COUNT] = {[TILT] = (gap_of(pair->tilted, points) - residual->gap) / (float)NUDGE};
    for (int i = 0; i < 2; i++) {
        const ElPencil *pencil = &pair->pencils[i];
        int correction = pair->views[i]->correction;
        float sign = i == 0 ? -1 : 1;
        shared[AXIS] += sign * pencil->normal.x;
        shared[SPACING] += sign * by_turn * pair->views[i]->spacing;
        shared[EYE] += sign * solver->eye_unit * el_plane_of(pencil, points[i]) *
                       el_pencil_dot(pencil, pencil->convergence, points[i]);
        add_term(residual, column_of(solver, correction, DX), sign * pencil->normal.x);
        add_term(residual, column_of(solver, correction, DY), sign * pencil->normal.y);
        add_term(residual, column_of(solver, correction, TURN), sign * by_turn);
    }
    for (int unknown = 0; unknown < SHARED_COUNT; unknown++) {
        add_term(residual, solver->columns[unknown], shared[unknown]);
    }
}

static void match_outer(Solver *solver, const Pair *pair) {
    for (int side = -1; side <= 1; side += 2) {
        ElPoint points[2];
        if (el_outer_frontier(pair->views[0]->outline, &pair->pencils[0], (float)side, &points[0]) &&
            el_outer_frontier(pair->views[1]->outline, &pair->pencils[1], (float)side, &points[1])) {
            add_residual(solver, pair, points);
        }
    }
}

/* A narrow unit's head and feet lie close to the axis, where tilt and heading hardly move them. But epipolar
 * planes also touch its hands, shoulders and heels. With the cameras nearly known, those pair by nearness. */
static void match_inner(Solver *solver, const Pair *pair) {
    ElExtrema first[2];
    ElExtrema second[2];
    el_contour_extrema(pair->views[0]->contour, &pair->pencils[0], first);
    el_contour_extrema(pair->views[1]->contour, &pair->pencils[1], second);
    for (int side = 0; side < 2; side++) {
        for (int a = 0; a < first[side].count; a++) {
            for (int b = 0; b < second[side].count; b++) {
                ElPoint points[2] = {first[side].points[a], second[side].points[b]};
                if (fabsf(first[side].planes[a] - second[side].planes[b]) < EL_OUTLIER * EL_GAP_NOISE &&
                    !el_outline_may_be_cut_at(pair->views[0]->outline, points[0]) &&
                    !el_outline_may_be_cut_at(pair->views[1]->outline, points[1])) {
                    add_residual(solver, pair, points);
                }
            }
        }
    }
}

static void aim_views(const ElBundle *bundle, int index, View views[EL_MAX_DIRECTIONS]) {
    ElPoseFit pose = *bundle->poses[index];
    el_pose_correct(bundle->corrections, bundle->correction_count, &pose);
    double tilt = bundle->calibration.tilt;
    for (int i = 0; i < pose.view_count; i++) {
        float heading = pose.set.headings[pose.views[i]];
        View *view = &views[i];
        view->camera = el_view_camera(bundle->evidence->sprite, &bundle->calibration, &pose, i);
        view->tilted = view->turned = view->camera;
        view->tilted.axes = el_axes(heading, tilt + NUDGE);
        if (bundle->freedom & (EL_FREE_SPACING | EL_FREE_HEADINGS)) {
            view->turned.axes = el_axes(heading + NUDGE, tilt);
        }
        view->spacing = 2 * view->camera.axes.right.x * view->camera.axes.right.y;
        view->outline = &bundle->evidence->outlines[el_view_frame(&pose, i)];
        view->contour = bundle->contours[index] ? &bundle->contours[index][i] : NULL;
        view->correction =
            el_correction_find(bundle->corrections, bundle->correction_count, &pose, pose.views[i]);
    }
}

static int pairs_a_view(const ElBundle *bundle) {
    return bundle->rough ? ROUGH_PAIRS : EL_MOST_PAIRS / EL_MAX_DIRECTIONS;
}

static void match(Solver *solver, bool inner) {
    const ElBundle *bundle = solver->bundle;
    solver->residual_count = 0;
    for (int index = 0; index < bundle->pose_count && (!inner || bundle->contours[index]); index++) {
        View views[EL_MAX_DIRECTIONS];
        ElViewPair pairs[EL_MOST_PAIRS];
        aim_views(bundle, index, views);
        int count = el_pairs_list(bundle->poses[index], pairs_a_view(bundle), pairs);
        for (int i = 0; i < count; i++) {
            Pair pair;
            const View *first = pair.views[0] = &views[pairs[i].views[0]];
            const View *second = pair.views[1] = &views[pairs[i].views[1]];
            el_pencils(&first->camera, &second->camera, pair.pencils);
            el_pencils(&first->tilted, &second->tilted, pair.tilted);
            if (bundle->freedom & (EL_FREE_SPACING | EL_FREE_HEADINGS)) {
                el_pencils(&first->camera, &second->turned, pair.turned);
            }
            (inner ? match_inner : match_outer)(solver, &pair);
        }
    }
}

/* Solving */

static void add_prior(const Solver *solver, int column, double excess) {
    if (column >= 0) {
        solver->steps[column] -= REGULARISATION * excess;
    }
}

static void start_equations(const Solver *solver) {
    const ElBundle *bundle = solver->bundle;
    size_t count = solver->column_count;
    memset(solver->matrix, 0, count * count * sizeof *solver->matrix);
    memset(solver->steps, 0, count * sizeof *solver->steps);
    for (size_t i = 0; i < count; i++) {
        solver->matrix[i * (count + 1)] = REGULARISATION;
    }
    double texel = bundle->evidence->sprite->texel_size;
    for (int i = 0; i < bundle->correction_count; i++) {
        add_prior(solver, column_of(solver, i, DX), bundle->corrections[i].dx / texel);
        add_prior(solver, column_of(solver, i, DY), bundle->corrections[i].dy / texel);
        add_prior(solver, column_of(solver, i, TURN), bundle->corrections[i].turn);
    }
}

static float change_of(const Residual *residual, const double *steps) {
    double change = 0;
    for (int i = 0; i < residual->count; i++) {
        change += residual->slopes[i] * steps[residual->columns[i]];
    }
    return (float)change;
}

/* While the cameras are far off, most gaps are wide, and none is an outlier for that. */
static float median_gap(const Solver *solver) {
    for (int i = 0; i < solver->residual_count; i++) {
        solver->sizes[i] = fabsf(solver->residuals[i].gap + change_of(&solver->residuals[i], solver->steps));
    }
    size_t count = solver->residual_count;
    return gsl_stats_float_select(solver->sizes, 1, count, count / 2);
}

/* The logarithm makes this the typical gap, which a few wide ones hardly move. */
static float mean_gap(const Solver *solver) {
    float sum = 0;
    for (const Residual *row = solver->residuals; row < solver->residuals + solver->residual_count; row++) {
        sum += el_log(fabsf(row->gap + change_of(row, solver->steps)) + EL_GAP_NOISE);
    }
    return el_exp(sum / (float)solver->residual_count) - EL_GAP_NOISE;
}

/* Finds the steps anew, weighting each gap by what the last steps would leave of it. Many inner matches are
 * false, so those keep the narrowest scale. */
static void reweight(Solver *solver, bool inner) {
    float scale = inner ? EL_GAP_NOISE : el_maxf(median_gap(solver), EL_GAP_NOISE);
    memcpy(solver->previous, solver->steps, solver->column_count * sizeof *solver->steps);
    start_equations(solver);
    for (const Residual *row = solver->residuals; row < solver->residuals + solver->residual_count; row++) {
        float weight = el_cauchy_weight(row->gap + change_of(row, solver->previous), scale);
        for (int i = 0; i < row->count; i++) {
            double *cells = solver->matrix + row->columns[i] * solver->column_count;
            for (int j = 0; j < row->count; j++) {
                cells[row->columns[j]] += weight * row->slopes[i] * row->slopes[j];
            }
            solver->steps[row->columns[i]] -= weight * row->slopes[i] * row->gap;
        }
    }
    el_normal_solve(solver->column_count, solver->matrix, solver->steps);
}

static double step_of(const Solver *solver, int column) {
    return column < 0 ? 0 : solver->steps[column];
}

static void step_correction(const Solver *solver, int index) {
    ElCorrection *correction = &solver->bundle->corrections[index];
    int texel = solver->bundle->evidence->sprite->texel_size;
    correction->dx += texel * step_of(solver, column_of(solver, index, DX));
    correction->dy += texel * step_of(solver, column_of(solver, index, DY));
    correction->turn += step_of(solver, column_of(solver, index, TURN));
    if (solver->columns[SPACING] >= 0) {
        /* This keeps the tangents of all headings in one ratio to those of their labels. */
        double stretch = exp(2.0 * el_radians(step_of(solver, solver->columns[SPACING])));
        double heading = el_radians(correction->heading + correction->turn);
        heading = atan2(stretch * sin(heading), cos(heading)) * 180 / EL_PI;
        correction->turn = remainder(heading - correction->heading, 360);
    }
}

/* Returns how far the steps move the gaps, on average. */
static double take_steps(const Solver *solver) {
    ElBundle *bundle = solver->bundle;
    ElCalibration *calibration = &bundle->calibration;
    int texel = bundle->evidence->sprite->texel_size;
    double tilt = calibration->tilt + step_of(solver, solver->columns[TILT]);
    calibration->tilt = bundle->rough ? fmin(fmax(tilt, -STEEPEST), STEEPEST) : el_tilt_in_range(tilt);
    calibration->axis_dx += texel * step_of(solver, solver->columns[AXIS]);
    if (solver->columns[EYE] >= 0) {
        double perspective = (calibration->eye_distance > 0 ? texel / calibration->eye_distance : 0) +
                             solver->eye_unit * step_of(solver, solver->columns[EYE]);
        calibration->eye_distance =
            perspective > 0 ? fmax(texel / perspective, el_nearest_eye(bundle->evidence->sprite)) : 0;
    }
    for (int i = 0; i < bundle->correction_count; i++) {
        step_correction(solver, i);
    }
    double moved = 0;
    for (int i = 0; i < solver->residual_count; i++) {
        moved += fabsf(change_of(&solver->residuals[i], solver->steps));
    }
    return moved / solver->residual_count;
}

static void converge(Solver *solver, bool inner) {
    for (int pass = 0; pass < EL_MOST_STEPS; pass++) {
        match(solver, inner);
        if (solver->residual_count == 0) {
            return;
        }
        memset(solver->steps, 0, solver->column_count * sizeof *solver->steps);
        for (int round = 0; round < (inner ? 3 : 1) * REWEIGHTINGS; round++) {
            reweight(solver, inner);
        }
        if (take_steps(solver) < (inner ? 3 : 1) * EL_SETTLED) {
            break;
        }
    }
    if (!inner && !solver->bundle->rough) {
        solver->bundle->mean_gap = mean_gap(solver);
    }
}

bool el_bundle_adjust(ElBundle *bundle, ElError *error) {
    float size = bundle->poses[0]->size;
    Solver solver = {.bundle = bundle, .eye_unit = 1 / (size * size)};
    number_columns(&solver);
    if (solver.column_count == 0) {
        return true;
    }
    for (int i = 0; i < bundle->pose_count; i++) {
        int views = bundle->poses[i]->view_count;
        solver.room +=
            views * el_min(pairs_a_view(bundle), views / 2) * (bundle->contours[i] ? EL_MOST_EXTREMA : 2);
    }
    size_t count = solver.column_count;
    ElPool pool = {0};
    solver.residuals = el_pool_allocate(&pool, solver.room, sizeof *solver.residuals, error);
    solver.sizes = el_pool_allocate(&pool, solver.room, sizeof *solver.sizes, error);
    solver.matrix = el_pool_allocate(&pool, count * (count + 2), sizeof *solver.matrix, error);
    bool ok = !pool.failed;
    if (ok) {
        solver.steps = solver.matrix + count * count;
        solver.previous = solver.steps + count;
        converge(&solver, false);
        converge(&solver, true);
    }
    el_pool_free(&pool);
    return ok;
}
