#include "units.h"

#include <math.h>

/* The words of --limits-on. */
enum {
    ON_SOURCE,
    ON_LEFT_OUT,
    ON_TRUTH,
};

static json_t *json_score(const ElScore *score) {
    return json_pack("{s:o, s:o, s:o, s:o}", "iou", json_figure(score->iou), "psnr", json_figure(score->psnr),
                     "ssim", json_figure(score->ssim), "sharpness", json_figure(score->sharpness));
}

static json_t *json_row(const ElCheckFigures *figures, bool of_pose, bool with_truth) {
    return json_pack("{s:o*, s:o, s:o, s:o, s:o, s:o}", "first_frame",
                     of_pose ? json_integer(figures->first_frame) : NULL, "source",
                     json_score(&figures->source), "left_out", json_score(&figures->left_out), "truth",
                     with_truth ? json_score(&figures->truth) : json_null(), "unseen_share",
                     json_figure(figures->unseen_share), "dxt_psnr", json_figure(figures->dxt_psnr));
}

static json_t *json_check(const ElCheck *check, bool with_truth) {
    json_t *poses = json_array();
    for (int i = 0; i < check->pose_count; i++) {
        poses = append(poses, json_row(&check->poses[i], true, with_truth));
    }
    json_t *stills = json_array();
    for (int i = 0; i < check->still_count; i++) {
        stills = append(stills, json_row(&check->poses[check->pose_count + i], true, with_truth));
    }
    json_t *directions = json_array();
    for (int direction = 0; direction < EL_MAX_DIRECTIONS; direction++) {
        directions =
            check->left_out & BIT(direction) ? append(directions, json_integer(direction)) : directions;
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "left_out_directions", directions, "overall",
                     json_row(&check->overall, false, with_truth), "poses", poses, "stills", stills);
}

static void print_cell(double figure, int width, int decimals) {
    if (isnan(figure)) {
        printf("%*s", width, "-");
    } else {
        printf("%*.*f", width, decimals, figure);
    }
}

static void print_score(const ElScore *score) {
    print_cell(score->iou, 9, 3);
    print_cell(score->psnr, 6, 1);
    print_cell(score->ssim, 6, 3);
    print_cell(score->sharpness, 6, 1);
}

static void print_row(const ElCheckFigures *figures, bool with_truth) {
    print_score(&figures->source);
    print_score(&figures->left_out);
    if (with_truth) {
        print_score(&figures->truth);
    }
    print_cell(100 * figures->unseen_share, 10, 1);
    print_cell(figures->dxt_psnr, 7, 1);
    putchar('\n');
}

static void print_table(const ElCheck *check, bool with_truth) {
    static const char SCORE[] = "      IoU  PSNR  SSIM sharp";
    printf("%10s%27s%27s%s%10s%7s\n", "", "through the source camera", "directions left out",
           with_truth ? "          against the truth" : "", "unseen", "DXT");
    printf("pose frame%s%s%s%10s%7s\n", SCORE, SCORE, with_truth ? SCORE : "", "%", "PSNR");
    for (int i = 0; i < check->pose_count + check->still_count; i++) {
        if (i < check->pose_count) {
            printf("%4d%6d", i, check->poses[i].first_frame);
        } else {
            printf("still%5d", check->poses[i].first_frame);
        }
        print_row(&check->poses[i], with_truth);
    }
    printf("%-10s", "overall");
    print_row(&check->overall, with_truth);
    printf("\nPSNR is in dB, and sharpness in percent of the original's. Directions left out:");
    for (int direction = 0; direction < EL_MAX_DIRECTIONS; direction++) {
        if (check->left_out & BIT(direction)) {
            printf(" %d", direction);
        }
    }
    puts(check->left_out ? "" : " none");
}

static bool meets(const Arguments *arguments, OptionId id, const char *what, double figure, ElError *error) {
    const Value *least = &arguments->values[id];
    return !least->option || figure >= least->number ||
           FAIL(error, EL_ERROR_INPUT, "%s: its %s of %.4g is below --%s %s", arguments->inputs.items[0],
                what, figure, least->option->name, least->text);
}

static bool meets_limits(const Arguments *arguments, const ElCheckFigures *overall, ElError *error) {
    const ElScore *const scores[] = {
        [ON_SOURCE] = &overall->source, [ON_LEFT_OUT] = &overall->left_out, [ON_TRUTH] = &overall->truth};
    const ElScore *score =
        scores[given(arguments, OPT_LIMITS_ON) ? arguments->values[OPT_LIMITS_ON].word : ON_SOURCE];
    return meets(arguments, OPT_MIN_PSNR, "PSNR", score->psnr, error) &&
           meets(arguments, OPT_MIN_SHARPNESS, "sharpness", score->sharpness, error) &&
           meets(arguments, OPT_MIN_IOU, "IoU", score->iou, error);
}

static bool is_redrawn(const char *input, const ElUnit *unit, ElError *error) {
    if (!unit->sprite) {
        return FAIL(error, EL_ERROR_INPUT, "%s: is a model, so there is nothing to rebuild", input);
    }
    ElFigures figures = el_survey_figures(&unit->survey);
    return !is_only_copied(&figures) ||
           FAIL(error, EL_ERROR_INPUT, "%s: has no redrawn frame to check: %s", input, figures.reason);
}

static bool measure(const Arguments *arguments, const ElUnitOptions *reading, const ElUnit *unit,
                    ElCheck *check, ElError *error) {
    ElCheckOptions options = el_check_defaults();
    options.without = arguments->values[OPT_WITHOUT].directions;
    options.elevation = number_or(arguments, OPT_ELEVATION, options.elevation);
    const char *path = text_of(arguments, OPT_TRUTH);
    ElSprite *truth = path ? read_companion(path, &reading->read, error) : NULL;
    if (path && !truth) {
        return false;
    }
    options.truth = truth;
    options.clearance = el_unit_figures(unit).calibration.ground_dy - unit->survey.calibration.ground_dy;
    Bar bar;
    options.progress = start_bar(&bar);
    bool ok = el_check(unit->sprite, &unit->survey, &options, check, error) ||
              blame(arguments->inputs.items[0], error);
    end_bar(&bar);
    el_sprite_free(truth);
    return ok;
}

bool run_check(const Arguments *arguments, json_t *result, ElError *error) {
    const char *input = arguments->inputs.items[0];
    bool with_truth = given(arguments, OPT_TRUTH);
    if (given(arguments, OPT_LIMITS_ON) && arguments->values[OPT_LIMITS_ON].word == ON_TRUTH && !with_truth) {
        return FAIL(error, EL_ERROR_USAGE, "--limits-on truth needs --truth FILE");
    }
    ElUnitOptions reading = unit_options(arguments);
    reading.survey.without = 0; /* they are left out of the models, not of the calibration */
    ElUnit unit;
    ElCheck check = {0};
    bool ok = open_unit(arguments, &reading, &unit, error) && is_redrawn(input, &unit, error) &&
              measure(arguments, &reading, &unit, &check, error);
    ElFigures figures = {.calibration = el_unit_figures(&unit).calibration, .fit = check.fit};
    ok = ok && add_members(result, json_pack("{s:o}", "input", json_text(input)), error) &&
         add_members(result, json_calibration(&figures.calibration), error) &&
         add_members(result, json_result(&figures), error) && add_pairing(result, &unit, error) &&
         add_members(result, json_check(&check, with_truth), error);
    if (ok && !arguments->json) {
        printf("%s: ", input);
        print_fit(&figures, stdout);
        puts("\n");
        print_table(&check, with_truth);
    }
    print_warnings(input, &figures);
    ok = ok && meets_limits(arguments, &check.overall, error);
    el_check_free(&check);
    el_unit_free(&unit);
    return ok;
}
