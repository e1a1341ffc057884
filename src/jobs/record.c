#include "jobs/record.h"

#include "core/fingerprint.h"
#include "formats/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

static const size_t LARGEST_HASHED_FILE = 1024 * EL_MIB; /* more than any reader takes */
enum {
    DECIMALS = 6,   /* more than anything shows */
    SEAL_SIZE = 17, /* 64 bits in hexadecimal, and a terminator */
};

static const char RESULT_FORM[] = "[iif[fi][fi][fi][fi]]"; /* the frames left top-down, and the ElFit */

char *el_stamp_path(const char *output, ElError *error) {
    const char *name = el_path_name(output);
    return el_string_print(error, "%.*s.eyelevel/%s.json", (int)(name - output), output, name);
}

bool el_stamp_exists(const char *output) {
    ElError ignored = {0};
    char *path = el_stamp_path(output, &ignored);
    bool exists = path && el_path_kind(path) == EL_PATH_FILE;
    free(path);
    return exists;
}

static bool save(json_t *document, const char *output, ElError *error) {
    char *path = el_stamp_path(output, error);
    if (!path || !el_folder_create_for(path, error)) {
        json_decref(document);
        free(path);
        return false;
    }
    bool ok = el_json_save(document, path, error);
    free(path);
    return ok;
}

bool el_stamp_reserve(const char *output, ElError *error) {
    return el_stamp_exists(output) || save(json_object(), output, error);
}

static bool hash_files(const ElPaths *paths, uint64_t *hash, ElError *error) {
    for (int i = 0; i < paths->count; i++) {
        ElBuffer contents;
        if (!el_file_read(paths->items[i], LARGEST_HASHED_FILE, &contents, error)) {
            return false;
        }
        *hash = XXH3_64bits_withSeed(contents.data, contents.size, *hash);
        el_buffer_free(&contents);
    }
    return true;
}

/* Everything that can change an output's bytes, other than the inputs' content. */
static void print_options(const ElBuildOptions *options, bool with_twin, ElBuffer *text) {
    const ElGrid *grid = &options->unit.read.grid;
    const ElSurveyOptions *survey = &options->unit.survey;
    const ElRebuildOptions *rebuild = &options->rebuild;
    el_buffer_print(text, "%s %d %d %d;", EL_FINGERPRINT, (int)options->format, options->store_tilt,
                    with_twin);
    el_buffer_print(text, "%d %d %d %d %d %a %d %d;", grid->cell_width, grid->cell_height, grid->directions,
                    grid->half_turn, grid->by_rows, grid->first, (int)grid->turn,
                    options->unit.read.keep_shadows);
    el_buffer_print(text, "%a %a %a %a %a %" PRIx64 ";", survey->given.tilt, survey->given.axis_dx,
                    survey->given.ground_dy, survey->given.levels_per_px, survey->given.centre_level,
                    survey->without);
    for (const ElRuling *ruling = survey->rulings; ruling && ruling < survey->rulings + survey->ruling_count;
         ruling++) {
        el_buffer_print(text, "%d %d %d;", ruling->first, ruling->last, (int)ruling->treatment);
    }
    el_buffer_print(text, "%a %d;", survey->given.eye_distance, survey->corrections != NULL);
    for (int i = 0; survey->corrections && i < survey->correction_count; i++) {
        const ElCorrection *given = &survey->corrections[i];
        el_buffer_print(text, "%d %a %a %a %a;", given->frame, given->heading, given->turn, given->dx,
                        given->dy);
    }
    el_buffer_print(text, "%a %d %d %d %d %" PRIx64, rebuild->elevation, rebuild->source_elevation,
                    rebuild->stills, rebuild->directions, rebuild->scale, rebuild->model.without);
}

bool el_stamp_recipe(const ElOutcome *outcome, const ElBuildOptions *options, uint64_t *recipe,
                     ElError *error) {
    ElBuffer text = {0};
    print_options(options, outcome->twin_output != NULL, &text);
    *recipe = XXH3_64bits(text.data, text.size);
    ElPaths inputs = {0};
    bool ok = el_buffer_check(&text, error) &&
              el_unit_inputs(outcome->input, &options->unit, &inputs, error) &&
              hash_files(&inputs, recipe, error);
    el_paths_free(&inputs);
    el_buffer_free(&text);
    return ok;
}

/* A hash of the recipe and of the outputs as they now are. */
static bool make_seal(const ElOutcome *outcome, const ElStamp *stamp, char seal[SEAL_SIZE], ElError *error) {
    uint64_t hash = stamp->recipe;
    ElPaths outputs = {0};
    bool ok = el_sprite_outputs(stamp->layers, outcome->output, NULL, &outputs, error) &&
              (!outcome->twin_output || el_paths_add(&outputs, outcome->twin_output, error)) &&
              hash_files(&outputs, &hash, error);
    el_paths_free(&outputs);
    snprintf(seal, SEAL_SIZE, "%016" PRIx64, hash);
    return ok;
}

bool el_stamp_write(const ElOutcome *outcome, const ElStamp *stamp, ElError *error) {
    char seal[SEAL_SIZE];
    if (!make_seal(outcome, stamp, seal, error)) {
        return false;
    }
    const ElFigures *figures = &stamp->figures;
    const ElCalibration *camera = &figures->calibration;
    json_t *document = json_pack(
        "{s:s, s:i, s:[iiiii], s:[II], s:[ooooooo], s:o}", "seal", seal, "layers", (int)stamp->layers,
        "counts", figures->frames, figures->poses, figures->carved, figures->lifted, figures->copied,
        "texels", (json_int_t)stamp->texels.covered, (json_int_t)stamp->texels.unseen, "fit",
        el_json_rounded(camera->tilt, DECIMALS), el_json_rounded(camera->axis_dx, DECIMALS),
        el_json_rounded(camera->ground_dy, DECIMALS), el_json_rounded(camera->levels_per_px, DECIMALS),
        el_json_rounded(camera->centre_level, DECIMALS), el_json_rounded(camera->iou, DECIMALS),
        el_json_rounded(figures->misfit_iou, DECIMALS), "reason", el_json_text(figures->reason));
    const ElFit *fit = &figures->fit;
    json_t *result =
        json_pack(RESULT_FORM, figures->top_down, fit->poses, fit->iou, fit->worst_iou.value,
                  fit->worst_iou.first_frame, fit->outline_error.value, fit->outline_error.first_frame,
                  fit->lost_share.value, fit->lost_share.first_frame, fit->hole_share.value,
                  fit->hole_share.first_frame);
    return save(el_json_with(document, "result", result), outcome->output, error);
}

/* Returns the seal, which lives in the document, or NULL if the stamp is damaged or only a reservation. */
static const char *unpack(json_t *document, ElStamp *stamp) {
    ElFigures *figures = &stamp->figures;
    const char *seal = NULL;
    const char *reason = NULL;
    int layers = 0;
    json_int_t covered = 0;
    json_int_t unseen = 0;
    json_t *fit = NULL;
    if (json_unpack(document, "{s:s, s:i, s:[iiiii], s:[II], s:o, s:s}", "seal", &seal, "layers", &layers,
                    "counts", &figures->frames, &figures->poses, &figures->carved, &figures->lifted,
                    &figures->copied, "texels", &covered, &unseen, "fit", &fit, "reason", &reason) != 0) {
        return NULL;
    }
    ElFit *result = &figures->fit;
    if (json_unpack(json_object_get(document, "result"), RESULT_FORM, &figures->top_down, &result->poses,
                    &result->iou, &result->worst_iou.value, &result->worst_iou.first_frame,
                    &result->outline_error.value, &result->outline_error.first_frame,
                    &result->lost_share.value, &result->lost_share.first_frame, &result->hole_share.value,
                    &result->hole_share.first_frame) != 0) {
        return NULL;
    }
    stamp->layers = (ElLayerSet)layers & EL_ALL_LAYERS;
    stamp->texels = (ElDrawCounts){covered, unseen};
    snprintf(figures->reason, sizeof figures->reason, "%s", reason);
    ElCalibration *camera = &figures->calibration;
    double *const numbers[] = {&camera->tilt,          &camera->axis_dx,      &camera->ground_dy,
                               &camera->levels_per_px, &camera->centre_level, &camera->iou,
                               &figures->misfit_iou};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const json_t *number = json_array_get(fit, i);
        *numbers[i] = json_is_number(number) ? json_number_value(number) : NAN;
    }
    return seal;
}

bool el_stamp_holds(const ElOutcome *outcome, ElStamp *stamp) {
    ElError ignored = {0}; /* whatever went wrong, the answer is to build again */
    ElJson root = {0};
    ElStamp kept = *stamp;
    char seal[SEAL_SIZE];
    char *path = el_stamp_path(outcome->output, &ignored);
    const char *kept_seal = path && el_json_load(path, &root, &ignored) ? unpack(root.value, &kept) : NULL;
    bool holds = kept_seal && make_seal(outcome, &kept, seal, &ignored) && strcmp(seal, kept_seal) == 0;
    if (holds) {
        *stamp = kept;
    }
    el_json_free(&root);
    free(path);
    return holds;
}
