#include "units.h"

#include <stdlib.h>

static const char *const EXTENSIONS[] = {".glb", ".vox", ".png"}; /* in the order of --format's words */
enum {
    LONGEST_PATH = 4096
};

/* One file to write: of a turntable, of a still, or with no set of the whole unit. */
typedef struct Subject {
    const ElSet *set;
    int number; /* of the pose, or of the still's frame */
} Subject;

typedef struct Export {
    const Arguments *arguments;
    const char *input;
    ElUnit unit;
    int count;
    Subject *subjects;
    int *frames;     /* for each subject, one that it is behind */
    ElPaths outputs; /* one for each subject */
    ElAnimatedStats animated;
} Export;

static bool is_wanted(const Arguments *arguments, const ElSet *set, int direction, int pose, bool any_poses) {
    bool carved = set->treatment == EL_CARVE;
    if (given(arguments, OPT_FRAME)) {
        return set->frames[direction] == (int)number_or(arguments, OPT_FRAME, 0);
    }
    if (given(arguments, OPT_POSE)) {
        return carved && direction == 0 && pose == (int)number_or(arguments, OPT_POSE, 0);
    }
    return !any_poses || (carved && direction == 0);
}

static bool explain_none(const Export *export, const ElFigures *figures, ElError *error) {
    const Arguments *arguments = export->arguments;
    if (given(arguments, OPT_FRAME) && number_or(arguments, OPT_FRAME, 0) >= figures->frames) {
        return FAIL(error, EL_ERROR_USAGE, "%s: has no frame %s: it has 0 to %d", export->input,
                    text_of(arguments, OPT_FRAME), figures->frames - 1);
    }
    if (given(arguments, OPT_FRAME)) {
        return FAIL(error, EL_ERROR_INPUT, "%s: frame %s neither turns nor has depth, so it has no model",
                    export->input, text_of(arguments, OPT_FRAME));
    }
    int poses = 0;
    for (int i = 0; i < export->unit.survey.set_count; i++) {
        const ElSet *set = &export->unit.survey.sets[i];
        if (el_set_is_pose(export->unit.sprite, set) && poses++ == (int)number_or(arguments, OPT_POSE, -1)) {
            return FAIL(error, EL_ERROR_INPUT, "%s: pose %d is not carved, so it has no model: %s",
                        export->input, poses - 1, set->reason);
        }
    }
    if (figures->poses > 0) {
        return FAIL(error, EL_ERROR_USAGE, "%s: has no pose %s: it has 0 to %d", export->input,
                    text_of(arguments, OPT_POSE), poses - 1);
    }
    if (figures->lifted > 0) {
        return FAIL(error, EL_ERROR_USAGE, "%s: has no turning pose; pick a still with --frame",
                    export->input);
    }
    return FAIL(error, EL_ERROR_INPUT, "%s: has nothing to make a model of: %s", export->input,
                figures->reason);
}

/* Unless one is asked for, they are the poses, or where nothing turns the stills. */
static bool choose_subjects(Export *export, ElError *error) {
    const ElSurvey *survey = &export->unit.survey;
    const ElFigures figures = el_survey_figures(survey);
    export->subjects = calloc((size_t)figures.frames + 1, sizeof *export->subjects);
    export->frames = calloc((size_t)figures.frames + 1, sizeof *export->frames);
    if (!export->subjects || !export->frames) {
        return FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    if (export->unit.model) {
        export->count = 1;
        return refuse_options(export->arguments,
                              BIT(OPT_POSE) | BIT(OPT_FRAME) | BIT(OPT_CACHE) | BIT(OPT_DIRECTIONS) |
                                  BIT(OPT_ANIMATED),
                              "does not apply to a model", error);
    }
    if (given(export->arguments, OPT_ANIMATED)) {
        export->count = 1;
        return true;
    }
    for (int i = 0, pose = 0; i < survey->set_count; i++) {
        const ElSet *set = &survey->sets[i];
        for (int direction = 0; direction < set->count && set->treatment != EL_COPY; direction++) {
            if (is_wanted(export->arguments, set, direction, pose, figures.poses > 0)) {
                export->frames[export->count] = set->frames[direction];
                export->subjects[export->count++] =
                    (Subject){set, set->treatment == EL_CARVE ? pose : set->frames[direction]};
            }
        }
        pose += el_set_is_pose(export->unit.sprite, set);
    }
    return export->count > 0 || explain_none(export, &figures, error);
}

static bool name_in_folder(Export *export, const Subject *subject, const char *folder, ElError *error) {
    char label[32] = "";
    if (subject->set) {
        snprintf(label, sizeof label, "-%s-%03d", subject->set->treatment == EL_CARVE ? "pose" : "frame",
                 subject->number);
    }
    const char *name = export->unit.name;
    char path[LONGEST_PATH];
    int length = snprintf(path, sizeof path, "%s%s%.*s%s%s", folder, *el_path_name(folder) ? "/" : "",
                          (int)(el_path_extension(name) - name), name, label,
                          EXTENSIONS[export->arguments->values[OPT_FORMAT].word]);
    return (length < LONGEST_PATH || FAIL(error, EL_ERROR_USAGE, "%s: the path is too long", folder)) &&
           el_paths_add(&export->outputs, path, error);
}

static bool name_outputs(Export *export, const ElUnitOptions *options, ElError *error) {
    const char *output = text_of(export->arguments, OPT_OUTPUT);
    bool ok = true;
    if (el_names_folder(output)) {
        for (int i = 0; ok && i < export->count; i++) {
            ok = name_in_folder(export, &export->subjects[i], output, error);
        }
    } else {
        export->count = 1;
        ok = el_paths_add(&export->outputs, output, error);
    }
    ElPaths inputs = {0};
    ok = ok && el_unit_inputs(export->input, options, &inputs, error) &&
         el_outputs_prepare(&inputs, &export->outputs, error);
    el_paths_free(&inputs);
    return ok;
}

static bool write_models(Export *export, ElError *error) {
    const Arguments *arguments = export->arguments;
    ElExportOptions options = el_export_defaults();
    options.height = number_or(arguments, OPT_HEIGHT, 0);
    options.model = (ElModelOptions){.without = arguments->values[OPT_WITHOUT].directions,
                                     .cache_folder = text_of(arguments, OPT_CACHE)};
    options.input = export->input;
    if (export->count == 1 && export->subjects->set &&
        !el_export_prune(&export->unit, *export->frames, error)) {
        return blame(export->input, error);
    }
    Bar bar;
    options.progress = start_bar(&bar);
    bool ok =
        (!options.model.cache_folder || el_folder_create(options.model.cache_folder, error)) &&
        (given(arguments, OPT_ANIMATED)
             ? el_export_animated(&export->unit, *export->outputs.items, &options, &export->animated, error)
             : el_export(&export->unit, export->frames, &export->outputs, &options, error));
    end_bar(&bar);
    return ok;
}

static bool report(const Export *export, json_t *result, ElError *error) {
    const char *output = text_of(export->arguments, OPT_OUTPUT);
    const ElAnimatedStats *stats = &export->animated;
    if (!add_members(result,
                     json_pack("{s:o, s:o, s:o}", "input", json_text(export->input), "output",
                               json_text(output), "files", json_paths(&export->outputs)),
                     error)) {
        return false;
    }
    if (!given(export->arguments, OPT_ANIMATED)) {
        say("%s: %d model%s", output, export->count, plural(export->count));
        return true;
    }
    say("%s: %d model%s in %d clip%s", *export->outputs.items, stats->models, plural(stats->models),
        stats->clips, plural(stats->clips));
    if (stats->missing > 0) {
        say("Warning: %s: the clips lack %d pose%s or still%s, which cannot be modelled (see eyelevel info)",
            export->input, stats->missing, plural(stats->missing), plural(stats->missing));
    }
    return add_members(result,
                       json_pack("{s:i, s:i, s:i}", "models", stats->models, "clips", stats->clips, "missing",
                                 stats->missing),
                       error);
}

static bool check_output(const Arguments *arguments, ElError *error) {
    const char *output = text_of(arguments, OPT_OUTPUT);
    const char *format = EXTENSIONS[arguments->values[OPT_FORMAT].word];
    bool folder = el_names_folder(output);
    if (!folder && !el_is_model_path(output)) {
        return FAIL(error, EL_ERROR_USAGE, "%s: a model's name must end in .glb, .vox or .png", output);
    }
    return (folder || el_path_has_extension(output, format) ||
            refuse_options(arguments, BIT(OPT_FORMAT), "contradicts the output's extension", error)) &&
           (el_path_has_extension(folder ? format : output, ".glb") ||
            refuse_options(arguments, BIT(OPT_ANIMATED) | BIT(OPT_HEIGHT), "applies only to .glb", error));
}

bool run_export(const Arguments *arguments, json_t *result, ElError *error) {
    const ElUnitOptions options = unit_options(arguments);
    Export export = {.arguments = arguments, .input = arguments->inputs.items[0]};
    bool ok = check_output(arguments, error) && open_unit(arguments, &options, &export.unit, error) &&
              choose_subjects(&export, error) && name_outputs(&export, &options, error) &&
              write_models(&export, error) && report(&export, result, error);
    el_paths_free(&export.outputs);
    free(export.subjects);
    free(export.frames);
    el_unit_free(&export.unit);
    return ok;
}
