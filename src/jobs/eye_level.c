/* Through a level camera, a turning unit keeps its top and bottom rows while its width changes, and opposite
 * directions have mirrored silhouettes. */
#include "jobs/eye_level.h"

#include "core/error.h"
#include "core/vector.h"
#include "eyelevel/unit.h"
#include "sprite/poses.h"

#include <limits.h>

enum {
    FEWEST_DIRECTIONS = 4,
    ROW_SLACK = 3, /* texels: offsets are rounded to even ones, and a thin tip may come and go */
};
static const float ROW_SLACK_SHARE = 0.02F;   /* of the height, for the same in large art */
static const float LEAST_WIDTH_CHANGE = 0.1F; /* of the width; with less, it may not be turning at all */
static const double MIRRORED_IOU = 0.88;      /* a texel's error all round a thin unit still passes */
static const double SURELY_TILTED =
    EL_MIN_TILT + 0.5;                  /* degrees: clear of the limit, where a level pose ends up */
static const float SAME_HEADING = 0.5F; /* degrees */

typedef struct Range {
    int low, high;
} Range;

static Range widened(Range range, int value) {
    return (Range){el_min(range.low, value), el_max(range.high, value)};
}

static bool turns_between_fixed_rows(const ElSprite *sprite, const ElSet *pose) {
    Range tops = {INT_MAX, INT_MIN};
    Range bottoms = tops;
    Range widths = tops;
    for (int i = 0; i < pose->count; i++) {
        const ElFrame *frame = &sprite->frames[pose->frames[i]];
        tops = widened(tops, frame->top / sprite->texel_size);
        bottoms = widened(bottoms, frame->top / sprite->texel_size + frame->height);
        widths = widened(widths, frame->width);
    }
    int slack = ROW_SLACK + (int)(ROW_SLACK_SHARE * (float)(bottoms.high - tops.low));
    return widths.low > 0 && tops.high - tops.low <= slack && bottoms.high - bottoms.low <= slack &&
           (float)(widths.high - widths.low) >= LEAST_WIDTH_CHANGE * (float)widths.high;
}

static int coverage_at(const ElPicture *picture, int x, int y) {
    bool inside = x >= 0 && x < picture->width && y >= 0 && y < picture->height;
    return inside ? picture->layers[EL_DIFFUSE][y * picture->width + x].a : 0;
}

/* The axis is not known, so the pictures are laid on one another by their centres of area. */
static double mirrored_iou(const ElPicture pictures[2], int texel_size) {
    double areas[2] = {0};
    double centres = 0;
    for (int i = 0; i < 2; i++) {
        double moment = 0;
        for (int at = 0; at < pictures[i].width * pictures[i].height; at++) {
            areas[i] += pictures[i].layers[EL_DIFFUSE][at].a;
            moment += pictures[i].layers[EL_DIFFUSE][at].a * (at % pictures[i].width);
        }
        centres += moment / fmax(areas[i], 1);
    }
    int across = (int)lround(centres);
    int down = (pictures[0].top - pictures[1].top) / texel_size;
    double shared = 0;
    for (int y = 0; y < pictures[0].height; y++) {
        for (int x = 0; x < pictures[0].width; x++) {
            shared +=
                el_min(coverage_at(&pictures[0], x, y), coverage_at(&pictures[1], across - x, y + down));
        }
    }
    return shared / fmax(areas[0] + areas[1] - shared, 1);
}

static bool find_mirrored(const ElSprite *sprite, const ElSet *pose, bool *mirrored, ElError *error) {
    int opposite = 1;
    while (opposite < pose->count &&
           fabsf(remainderf(pose->headings[opposite] - pose->headings[0] - 180, 360)) > SAME_HEADING) {
        opposite++;
    }
    if (opposite == pose->count) {
        return true;
    }
    ElPicture pictures[2] = {0};
    bool ok = el_sprite_get(sprite, pose->frames[0], EL_LAYER_BIT(EL_DIFFUSE), &pictures[0], error) &&
              el_sprite_get(sprite, pose->frames[opposite], EL_LAYER_BIT(EL_DIFFUSE), &pictures[1], error);
    *mirrored = ok && mirrored_iou(pictures, sprite->texel_size) >= MIRRORED_IOU;
    el_picture_free(&pictures[0]);
    el_picture_free(&pictures[1]);
    return ok;
}

bool el_check_seen_from_above(const ElSprite *sprite, const ElSurvey *survey, ElError *error) {
    bool level = el_sprite_origin(sprite).eye_level;
    const ElSprite *bare = el_sprite_bare(sprite);
    ElSet pose = el_pose_in_file_order(bare, 0);
    bool tilted = survey->sets[0].treatment == EL_CARVE && survey->calibration.tilt > SURELY_TILTED;
    ElFigures figures = el_survey_figures(survey);
    bool harmless = figures.carved + figures.lifted == 0;
    if (!level && !tilted && !harmless && pose.count >= FEWEST_DIRECTIONS &&
        turns_between_fixed_rows(bare, &pose) && !find_mirrored(bare, &pose, &level, error)) {
        return false;
    }
    return !level || EL_FAIL_AT(error, "tilt", EL_ERROR_INPUT,
                                "is at eye level already; build from the original, or if this is seen from "
                                "above, give its tilt");
}
