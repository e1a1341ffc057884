#include "units.h"

static const double MODEL_ELEVATION = 30; /* degrees: as isometric games look down */
enum {
    ANIMATED_DIRECTIONS = 32 /* of a turning model; fewer look jerky */
};

typedef struct Subjects {
    ElSprite *sprites[2];
    ElSurvey survey; /* of the first, where its file names no poses */
    bool any_model;
    ElPaths files; /* that they were read from */
} Subjects;

static bool is_animated(const Arguments *arguments) {
    const char *output = text_of(arguments, OPT_OUTPUT);
    return *el_path_extension(output) && !el_path_has_extension(output, ".png");
}

static ElSprite *draw_model(const Arguments *arguments, const char *path, const ElUnitOptions *options,
                            ElError *error) {
    ElTurntableOptions turntable = el_turntable_defaults();
    turntable.elevation = number_or(arguments, OPT_ELEVATION, MODEL_ELEVATION);
    turntable.directions = (int)number_or(
        arguments, OPT_DIRECTIONS, is_animated(arguments) ? ANIMATED_DIRECTIONS : turntable.directions);
    ElUnit unit;
    if (!el_unit_open(path, options, &unit, error)) {
        return NULL;
    }
    ElSprite *sprite = el_model_turntable(unit.model, &turntable, error);
    if (!sprite) {
        blame(path, error);
    }
    el_unit_free(&unit);
    return sprite;
}

/* --bands goes with the first input. */
static bool read_subject(const Arguments *arguments, int index, Subjects *subjects, ElError *error) {
    const char *path = arguments->inputs.items[index];
    ElUnitOptions options = unit_options(arguments);
    options.read.keep_shadows = true;
    options.bands = index == 0 ? options.bands : NULL;
    if (el_is_model(path, &options)) {
        subjects->any_model = true;
        subjects->sprites[index] = draw_model(arguments, path, &options, error);
    } else {
        subjects->sprites[index] = index == 0 ? el_sprite_read(path, &options.read, error)
                                              : read_companion(path, &options.read, error);
    }
    return subjects->sprites[index] && el_unit_inputs(path, &options, &subjects->files, error);
}

static bool read_subjects(const Arguments *arguments, Subjects *subjects, ElError *error) {
    const ElReadOptions read = unit_options(arguments).read;
    return el_read_options_check(&read, &arguments->inputs, error) &&
           read_subject(arguments, 0, subjects, error) &&
           (arguments->inputs.count == 1 || read_subject(arguments, 1, subjects, error)) &&
           (subjects->any_model ||
            refuse_options(arguments, BIT(OPT_ELEVATION),
                           "is for models; \"eyelevel build\" redraws a sprite", error));
}

static bool find_poses(const char *path, Subjects *subjects, ElError *error) {
    const ElSprite *sprite = subjects->sprites[0];
    for (int i = 0; i < sprite->frame_count; i++) {
        if (sprite->frames[i].pose != EL_NO_POSE) {
            return true;
        }
    }
    const ElSurveyOptions options = el_survey_defaults();
    return el_survey(sprite, &options, &subjects->survey, error) || blame(path, error);
}

static ElPreviewOptions preview_options(const Arguments *arguments, const Subjects *subjects) {
    static const ElMotion MOTIONS[] = {EL_TURN_THEN_PLAY, EL_TURN, EL_PLAY};
    const Value *values = arguments->values;
    ElPreviewOptions options = el_preview_defaults();
    /* Eye-level frames are no turntable to a survey, and then the file's own order shows them better. */
    options.survey = el_survey_figures(&subjects->survey).poses > 0 ? &subjects->survey : NULL;
    options.layer = given(arguments, OPT_LAYER) ? (ElLayer)values[OPT_LAYER].word : options.layer;
    options.team = given(arguments, OPT_TEAM) ? values[OPT_TEAM].colour : options.team;
    options.background =
        given(arguments, OPT_BACKGROUND) ? values[OPT_BACKGROUND].colour : options.background;
    options.zoom = (int)number_or(arguments, OPT_ZOOM, options.zoom);
    options.pose = (int)number_or(arguments, OPT_POSE, options.pose);
    options.columns = (int)number_or(arguments, OPT_COLUMNS, options.columns);
    options.motion = given(arguments, OPT_MOTION) ? MOTIONS[values[OPT_MOTION].word] : options.motion;
    options.labels = !given(arguments, OPT_NO_LABELS);
    return options;
}

static bool write_picture(const Subjects *subjects, const ElPreviewOptions *options, const char *path,
                          ElError *error) {
    if (el_path_kind(path) != EL_PATH_STREAM || *el_path_extension(path)) {
        return el_preview_write(subjects->sprites[0], subjects->sprites[1], options, path, error);
    }
    ElImage sheet = {0};
    bool ok = el_preview_draw(subjects->sprites[0], subjects->sprites[1], options, &sheet, error) &&
              el_image_write(&sheet, path, error);
    el_image_free(&sheet);
    return ok;
}

bool run_preview(const Arguments *arguments, json_t *result, ElError *error) {
    const char *output = text_of(arguments, OPT_OUTPUT);
    Subjects subjects = {0};
    ElPaths outputs = {0};
    bool ok = (is_animated(arguments) ||
               refuse_options(arguments, BIT(OPT_MOTION), "is for a .webp output", error)) &&
              read_subjects(arguments, &subjects, error) &&
              find_poses(arguments->inputs.items[0], &subjects, error) &&
              el_paths_add(&outputs, output, error) && el_outputs_prepare(&subjects.files, &outputs, error);
    if (ok) {
        const ElPreviewOptions options = preview_options(arguments, &subjects);
        ok = write_picture(&subjects, &options, output, error) &&
             add_members(result,
                         json_pack("{s:o, s:o}", "inputs", json_paths(&arguments->inputs), "output",
                                   json_text(output)),
                         error);
    }
    el_paths_free(&outputs);
    el_paths_free(&subjects.files);
    el_survey_free(&subjects.survey);
    el_sprite_free(subjects.sprites[0]);
    el_sprite_free(subjects.sprites[1]);
    return ok;
}
