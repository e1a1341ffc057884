#include "calibrate/frame_camera.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "draw/draw.h"
#include "draw/fit.h"
#include "eyelevel/rebuild.h"
#include "measure/score.h"
#include "rebuild/memory.h"
#include "rebuild/plan.h"

#include <math.h>

/* Which distinct directions are left out by default: of the usual 17, numbers 3, 8 and 13. */
enum {
    LEFT_OUT_FIRST = 3,
    LEFT_OUT_EVERY = 5
};

typedef struct Sums {
    ElScoreSums source, left_out, truth, compressed;
    ElDrawCounts texels;
    ElFit fit;
} Sums;

typedef struct Checking {
    const ElSprite *sprite, *truth; /* bare: a model has no style */
    const ElSurvey *survey;
    const ElCheckOptions *options;
    const ElSet **sets; /* the turntables, then the stills */
    Sums *poses;
    ElTally tally;
} Checking;

typedef struct PoseCheck {
    const Checking *checking;
    const ElSet *set;
    uint64_t without;
    const ElModel *model;
    Sums directions[EL_MAX_DIRECTIONS];
} PoseCheck;

static bool has_bit(uint64_t bits, int index) {
    return bits >> index & 1;
}

/* A direction and its repeats are one picture, so they go out together. */
static uint64_t directions_to_leave_out(const ElSet *set, uint64_t asked) {
    uint64_t without = 0;
    for (int first = 0, distinct = 0; first < set->count; distinct++) {
        uint64_t picture = 0;
        do {
            picture |= (uint64_t)1 << first++;
        } while (first < set->count && has_bit(set->repeats, first));
        if (asked ? (asked & picture) != 0 : distinct % LEFT_OUT_EVERY == LEFT_OUT_FIRST) {
            without |= picture;
        }
    }
    return without;
}

/* Draws a direction on the texel grid of its frame in `sprite`, with that frame's corner at (0, 0). */
static bool draw_onto(const PoseCheck *pose, const ElSprite *sprite, int direction, double elevation,
                      ElPicture *picture, ElDrawCounts *counts, ElError *error) {
    const ElCalibration *calibration = &pose->checking->survey->calibration;
    const ElFrame *frame = &sprite->frames[pose->set->frames[direction]];
    ElCamera camera = el_source_camera(sprite, calibration);
    camera.zoom = (float)pose->checking->sprite->texel_size / (float)sprite->texel_size;
    bool carved = pose->set->treatment == EL_CARVE;
    camera.heading = carved ? pose->set->headings[direction] : 0;
    camera.elevation = (float)elevation;
    camera.column -=
        ((float)frame->left - (carved ? pose->set->dx[direction] : 0)) / (float)sprite->texel_size;
    double drop = el_ground_drop(pose->checking->options->clearance, calibration->tilt, elevation);
    camera.row += ((float)drop - (float)frame->top) / (float)sprite->texel_size;
    return el_model_draw(pose->model, &camera, picture, counts, error);
}

static bool score_against(const ElSprite *sprite, int frame, const ElPicture *got, ElScoreSums *sums,
                          ElError *error) {
    ElPicture wanted = {0};
    bool ok = el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &wanted, error);
    wanted.left = 0;
    wanted.top = 0;
    ok = ok && el_score_pictures(&wanted, got, sums, error);
    el_picture_free(&wanted);
    return ok;
}

static bool score_compression(const ElPicture *picture, ElScoreSums *sums, ElError *error) {
    ElSprite *store = el_sprite_create(1, 1, EL_LAYER_BIT(EL_DIFFUSE), 1, EL_STORE_BLOCKS, error);
    ElPicture compressed = {0};
    bool ok = store && el_sprite_put(store, 0, picture, error) &&
              el_sprite_get(store, 0, EL_LAYER_BIT(EL_DIFFUSE), &compressed, error) &&
              el_score_pictures(picture, &compressed, sums, error);
    el_picture_free(&compressed);
    el_sprite_free(store);
    return ok;
}

static bool score_redrawn(const PoseCheck *pose, int direction, ElScoreSums *sums, ElError *error) {
    const Checking *checking = pose->checking;
    ElPicture drawn = {0};
    const ElSet *set = pose->set;
    ElSet still = {.count = 1, .frames = {set->frames[direction]}};
    bool carved = set->treatment == EL_CARVE;
    const ElCalibration *calibration = &checking->survey->calibration;
    ElProjection projection =
        el_frame_camera(checking->sprite, calibration, carved ? set : &still, carved ? direction : 0);
    ElCamera camera = {.heading = carved ? set->headings[direction] : 0,
                       .elevation = (float)calibration->tilt};
    bool ok = el_draw_through(pose->model, &projection, &camera, &drawn, NULL, NULL, error) &&
              score_against(checking->sprite, pose->set->frames[direction], &drawn, sums, error);
    el_picture_free(&drawn);
    return ok;
}

static bool check_direction(void *context, int direction, ElError *error) {
    PoseCheck *pose = context;
    if (has_bit(pose->set->repeats | pose->set->mirrors, direction)) {
        return true;
    }
    const ElCheckOptions *options = pose->checking->options;
    const ElSprite *truth = pose->checking->truth;
    Sums *sums = &pose->directions[direction];
    ElPicture drawn = {0};
    bool ok = score_redrawn(pose, direction, &sums->source, error) &&
              draw_onto(pose, truth ? truth : pose->checking->sprite, direction, options->elevation, &drawn,
                        &sums->texels, error) &&
              score_compression(&drawn, &sums->compressed, error) &&
              (!truth || score_against(truth, pose->set->frames[direction], &drawn, &sums->truth, error));
    el_picture_free(&drawn);
    return ok;
}

static bool check_left_out(void *context, int direction, ElError *error) {
    PoseCheck *pose = context;
    return !has_bit(pose->without & ~(pose->set->repeats | pose->set->mirrors), direction) ||
           score_redrawn(pose, direction, &pose->directions[direction].left_out, error);
}

static bool carve_and_run(PoseCheck *pose, uint64_t without, ElTask *task, ElError *error) {
    const Checking *checking = pose->checking;
    ElModel *model = el_model_carve(checking->sprite, checking->survey, pose->set,
                                    &(ElModelOptions){.without = without}, error);
    pose->model = model;
    bool ok = model && el_parallel_for(pose->set->count, task, pose, error) &&
              (without || el_model_fit(model, pose->set->frames[0], &pose->directions[0].fit, error));
    el_model_free(model);
    return ok;
}

static bool check_stills(PoseCheck *pose, ElError *error) {
    const Checking *checking = pose->checking;
    bool ok = true;
    for (int i = 0; ok && i < pose->set->count; i++) {
        ElModel *model = el_model_lift(checking->sprite, checking->survey, pose->set->frames[i], error);
        pose->model = model;
        ok = model && check_direction(pose, i, error);
        el_model_free(model);
    }
    return ok;
}

static void merge(Sums *sums, const Sums *more) {
    el_score_merge(&sums->source, &more->source);
    el_score_merge(&sums->left_out, &more->left_out);
    el_score_merge(&sums->truth, &more->truth);
    el_score_merge(&sums->compressed, &more->compressed);
    el_fit_merge(&sums->fit, &more->fit);
    sums->texels.covered += more->texels.covered;
    sums->texels.unseen += more->texels.unseen;
}

static bool check_pose(void *context, int index, ElError *error) {
    Checking *checking = context;
    const ElSet *set = checking->sets[index];
    PoseCheck pose = {.checking = checking,
                      .set = set,
                      .without = directions_to_leave_out(set, checking->options->without)};
    bool ok = set->treatment == EL_LIFT
                  ? check_stills(&pose, error)
                  : carve_and_run(&pose, 0, check_direction, error) &&
                        (pose.without == 0 || carve_and_run(&pose, pose.without, check_left_out, error));
    for (int direction = 0; direction < set->count; direction++) {
        merge(&checking->poses[index], &pose.directions[direction]);
    }
    el_tally_add(&checking->tally, 1);
    return ok;
}

static ElCheckFigures figures_of(const Sums *sums, int first_frame) {
    return (ElCheckFigures){.first_frame = first_frame,
                            .source = el_score_of(&sums->source),
                            .left_out = el_score_of(&sums->left_out),
                            .truth = el_score_of(&sums->truth),
                            .unseen_share = sums->texels.covered > 0
                                                ? (double)sums->texels.unseen / (double)sums->texels.covered
                                                : NAN,
                            .dxt_psnr = el_score_of(&sums->compressed).psnr};
}

static void sum_up(const Checking *checking, ElCheck *check) {
    Sums overall = {0};
    for (int i = 0; i < check->pose_count + check->still_count; i++) {
        check->poses[i] = figures_of(&checking->poses[i], checking->sets[i]->frames[0]);
        merge(&overall, &checking->poses[i]);
    }
    check->overall = figures_of(&overall, 0);
    check->fit = overall.fit;
}

static bool check_options(const ElSprite *sprite, const ElCheckOptions *options, ElError *error) {
    return el_elevation_check(options->elevation, error) &&
           (!options->truth || el_score_can_pair(options->truth, sprite, error));
}

static bool list_sets(Checking *checking, ElCheck *check, ElError *error) {
    const ElSurvey *survey = checking->survey;
    uint64_t asked = checking->options->without;
    for (int i = 0; i < survey->set_count; i++) {
        if (survey->sets[i].treatment == EL_CARVE) {
            checking->sets[checking->tally.total++] = &survey->sets[i];
            check->left_out |= directions_to_leave_out(&survey->sets[i], asked);
        }
    }
    check->pose_count = checking->tally.total;
    for (int i = 0; i < survey->set_count; i++) {
        if (survey->sets[i].treatment == EL_LIFT) {
            checking->sets[checking->tally.total++] = &survey->sets[i];
            check->still_count++;
        }
    }
    if (checking->tally.total == 0) {
        return EL_FAIL(error, EL_ERROR_INPUT, "no frames are redrawn, so there is nothing to check");
    }
    uint64_t lacking = asked & ~check->left_out;
    return lacking == 0 ||
           EL_FAIL(error, EL_ERROR_USAGE, "there is no direction %d to leave out", __builtin_ctzll(lacking));
}

ElCheckOptions el_check_defaults(void) {
    return (ElCheckOptions){0};
}

bool el_check(const ElSprite *sprite, const ElSurvey *survey, const ElCheckOptions *options, ElCheck *check,
              ElError *error) {
    *check = (ElCheck){.poses = el_allocate(survey->set_count, sizeof *check->poses, error)};
    Checking checking = {.sprite = el_sprite_bare(sprite),
                         .truth = options->truth ? el_sprite_bare(options->truth) : NULL,
                         .survey = survey,
                         .options = options,
                         .sets = el_allocate(survey->set_count, sizeof(const ElSet *), error),
                         .poses = el_allocate(survey->set_count, sizeof(Sums), error),
                         .tally = {.progress = options->progress}};
    bool ok = check->poses && checking.sets && checking.poses && check_options(sprite, options, error) &&
              list_sets(&checking, check, error) &&
              el_parallel_for_at_most(el_poses_that_fit(sprite, EL_WORKING_MEMORY), checking.tally.total,
                                      check_pose, &checking, error);
    if (ok) {
        sum_up(&checking, check);
    } else {
        el_check_free(check);
    }
    free(checking.sets);
    free(checking.poses);
    return ok;
}

void el_check_free(ElCheck *check) {
    if (check) {
        free(check->poses);
        *check = (ElCheck){0};
    }
}
