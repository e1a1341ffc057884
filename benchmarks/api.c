/* Does one command's work through the C API, and prints what it measured as JSON. benchmarks/run.py runs it.
 *
 *     eyelevel_benchmark TASK INPUT OUTPUT
 *
 * The task "score" reads OUTPUT instead, and compares it with the true view in INPUT.
 */
#include "eyelevel/eyelevel.h"

#include <math.h>
#include <string.h>
#include <time.h>

typedef bool Task(const char *input, const char *output, ElError *error);

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void print_figure(const char *name, double value) {
    if (isfinite(value)) {
        printf("\"%s\": %.6f, ", name, value);
    }
}

static bool build(const char *input, const char *output, ElError *error) {
    static const char *const STAGES[EL_STAGE_COUNT] = {"read", "decode", "calibrate", "carve",
                                                       "draw", "encode", "write"};
    ElBuildOptions options = el_build_defaults();
    ElPaths inputs = {0};
    ElBatch batch = {0};
    bool ok = el_paths_add(&inputs, input, error) && el_build_all(&inputs, output, &options, &batch, error);
    if (ok && batch.outcomes[0].state == EL_STATE_FAILED) {
        *error = batch.outcomes[0].error;
        ok = false;
    }
    for (int stage = 0; ok && stage < EL_STAGE_COUNT; stage++) {
        print_figure(STAGES[stage], batch.outcomes[0].seconds[stage]);
    }
    el_batch_free(&batch);
    el_paths_free(&inputs);
    return ok;
}

static bool open_unit(const char *input, ElUnit *unit, ElError *error) {
    ElUnitOptions options = el_unit_defaults();
    return el_unit_open(input, &options, unit, error);
}

static bool survey(const char *input, const char *output, ElError *error) {
    (void)output;
    ElUnit unit = {0};
    bool ok = open_unit(input, &unit, error);
    el_unit_free(&unit);
    return ok;
}

static bool check(const char *input, const char *output, ElError *error) {
    (void)output;
    ElUnit unit = {0};
    ElCheckOptions options = el_check_defaults();
    ElCheck result = {0};
    bool ok = open_unit(input, &unit, error) && el_check(unit.sprite, &unit.survey, &options, &result, error);
    el_check_free(&result);
    el_unit_free(&unit);
    return ok;
}

static bool preview(const char *input, const char *output, ElError *error) {
    ElUnit unit = {0};
    ElPreviewOptions options = el_preview_defaults();
    options.survey = &unit.survey;
    bool ok = open_unit(input, &unit, error) && el_preview_write(unit.sprite, NULL, &options, output, error);
    el_unit_free(&unit);
    return ok;
}

static bool convert(const char *input, const char *output, ElError *error) {
    ElSprite *sprite = el_sprite_read(input, NULL, error);
    bool ok = sprite && el_sprite_write(sprite, output, NULL, error);
    el_sprite_free(sprite);
    return ok;
}

/* Every benchmark unit starts with a turntable. */
static bool export_first_pose(const char *input, const char *output, ElError *error) {
    ElUnit unit = {0};
    ElModel *model =
        open_unit(input, &unit, error)
            ? el_model_carve(unit.sprite, &unit.survey, unit.survey.sets, &(ElModelOptions){0}, error)
            : NULL;
    bool ok = model && el_model_write(model, output, error);
    el_model_free(model);
    el_unit_free(&unit);
    return ok;
}

static bool synth(const char *input, const char *output, ElError *error) {
    ElSynthOptions options = el_synth_defaults();
    options.storage = el_format_storage(el_format_of(output));
    ElScene *scene = el_scene_read(input, error);
    ElSprite *sprite = scene ? el_synth(scene, &options, error) : NULL;
    bool ok = sprite && el_sprite_write(sprite, output, NULL, error);
    el_sprite_free(sprite);
    el_scene_free(scene);
    return ok;
}

static bool score(const char *input, const char *output, ElError *error) {
    ElSprite *truth = el_sprite_read(input, NULL, error);
    ElSprite *rebuilt = truth ? el_sprite_read(output, NULL, error) : NULL;
    ElScore result;
    bool ok = rebuilt && el_compare(truth, rebuilt, &result, error);
    if (ok) {
        print_figure("iou", result.iou);
        print_figure("psnr", result.psnr);
        print_figure("ssim", result.ssim);
        print_figure("sharpness", result.sharpness);
    }
    el_sprite_free(rebuilt);
    el_sprite_free(truth);
    return ok;
}

static Task *find_task(const char *name) {
    static const struct {
        const char *name;
        Task *task;
    } TASKS[] = {{"build", build},
                 {"calibrate", survey},
                 {"info", survey},
                 {"check", check},
                 {"preview", preview},
                 {"convert", convert},
                 {"export", export_first_pose},
                 {"synth", synth},
                 {"score", score}};
    for (size_t i = 0; i < sizeof TASKS / sizeof *TASKS; i++) {
        if (strcmp(name, TASKS[i].name) == 0) {
            return TASKS[i].task;
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    Task *task = argc == 4 ? find_task(argv[1]) : NULL;
    if (!task) {
        fprintf(stderr, "usage: eyelevel_benchmark TASK INPUT OUTPUT\n");
        return 2;
    }
    ElError error = {0};
    double start = seconds();
    printf("{");
    bool ok = task(argv[2], argv[3], &error);
    printf("\"seconds\": %.6f}\n", seconds() - start);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return ok ? 0 : 1;
}
