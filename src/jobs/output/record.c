/* A record is put in place just before its files, and holds the hashes of those that they replace too. So
 * wherever a run is killed, each file is still known as a build's. */
#include "jobs/output/record.h"

#include "formats/json.h"
#include "jobs/hash.h"
#include "jobs/output/paths.h"
#include "rebuild/warnings.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    DECIMALS = 6 /* more than anything shows */
};

static const char RESULT_FORM[] = "[iif[fi][fi][fi][fi]]"; /* the frames left top-down, and the ElFit */

char *el_record_path(const char *output, ElError *error) {
    return el_sidecar_path(output, ".json", error);
}

bool el_record_exists(const char *output) {
    ElError ignored = {0};
    char *path = el_record_path(output, &ignored);
    bool exists = path && el_path_kind(path) == EL_PATH_FILE;
    free(path);
    return exists;
}

static json_t *hash_json(uint64_t hash) {
    char text[EL_HASH_TEXT];
    el_hash_print(hash, text);
    return json_string(text);
}

static bool is_text(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool lists(const json_t *document, const char *key, const char *hash) {
    const json_t *list = json_object_get(document, key);
    bool listed = false;
    for (size_t i = 0; !listed && i < json_array_size(list); i++) {
        listed = is_text(json_array_get(list, i), hash);
    }
    return listed;
}

/* A file's hash takes in its name, so that one layer cannot pass for another. */
static uint64_t seed_of(const char *path) {
    return XXH3_64bits(el_path_name(path), strlen(el_path_name(path)));
}

/* A record that is missing or damaged is NULL. */
static bool load(const char *output, json_t **document, ElError *error) {
    ElJson root = {0};
    ElError unread = {0};
    char *path = el_record_path(output, error);
    bool ok = path && (el_json_load(path, &root, &unread) || el_error_forgive(&unread, error));
    free(path);
    *document = root.value;
    return ok;
}

static json_t *pack_warnings(const ElWarnings *warnings) {
    json_t *list = json_array();
    for (const ElWarning *warning = warnings->items; warning < warnings->items + warnings->count; warning++) {
        if (json_array_append_new(list, json_pack("[io]", (int)warning->kind, el_json_text(warning->text))) !=
            0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static bool unpack_warnings(const json_t *list, ElWarnings *warnings) {
    *warnings = (ElWarnings){0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        int kind = 0;
        const char *text = NULL;
        if (json_unpack(json_array_get(list, i), "[is]", &kind, &text) != 0 || kind < 0 ||
            kind >= EL_WARNING_KIND_COUNT) {
            return false;
        }
        el_warn(warnings, (ElWarningKind)kind, "%s", text);
    }
    return true;
}

static json_t *pack(const ElRecord *record) {
    const ElFigures *figures = &record->figures;
    const ElCalibration *camera = &figures->calibration;
    json_t *document = json_pack(
        "{s:o, s:i, s:[iiiii], s:[II], s:[ooooooo], s:o}", "recipe", hash_json(record->recipe), "layers",
        (int)record->layers, "counts", figures->frames, figures->poses, figures->carved, figures->lifted,
        figures->copied, "texels", (json_int_t)record->texels.covered, (json_int_t)record->texels.unseen,
        "fit", el_json_rounded(camera->tilt, DECIMALS), el_json_rounded(camera->axis_dx, DECIMALS),
        el_json_rounded(camera->ground_dy, DECIMALS), el_json_rounded(camera->levels_per_px, DECIMALS),
        el_json_rounded(camera->centre_level, DECIMALS), el_json_rounded(camera->iou, DECIMALS),
        el_json_rounded(figures->misfit_iou, DECIMALS), "reason", el_json_text(figures->reason));
    const ElFit *fit = &figures->fit;
    json_t *result =
        json_pack(RESULT_FORM, figures->top_down, fit->poses, fit->iou, fit->worst_iou.value,
                  fit->worst_iou.first_frame, fit->outline_error.value, fit->outline_error.first_frame,
                  fit->lost_share.value, fit->lost_share.first_frame, fit->hole_share.value,
                  fit->hole_share.first_frame);
    document =
        el_json_with(el_json_with(document, "result", result), "retouched", json_integer(record->retouched));
    return el_json_with(document, "warnings", pack_warnings(&record->warnings));
}

static bool unpack(json_t *document, ElRecord *record) {
    ElFigures *figures = &record->figures;
    const char *reason = NULL;
    int layers = 0;
    json_int_t covered = 0;
    json_int_t unseen = 0;
    json_t *fit = NULL;
    if (json_unpack(document, "{s:i, s:[iiiii], s:[II], s:o, s:s}", "layers", &layers, "counts",
                    &figures->frames, &figures->poses, &figures->carved, &figures->lifted, &figures->copied,
                    "texels", &covered, &unseen, "fit", &fit, "reason", &reason) != 0) {
        return false;
    }
    ElFit *result = &figures->fit;
    if (json_unpack(json_object_get(document, "result"), RESULT_FORM, &figures->top_down, &result->poses,
                    &result->iou, &result->worst_iou.value, &result->worst_iou.first_frame,
                    &result->outline_error.value, &result->outline_error.first_frame,
                    &result->lost_share.value, &result->lost_share.first_frame, &result->hole_share.value,
                    &result->hole_share.first_frame) != 0) {
        return false;
    }
    record->layers = (ElLayerSet)layers & EL_ALL_LAYERS;
    record->texels = (ElDrawCounts){covered, unseen};
    snprintf(figures->reason, sizeof figures->reason, "%s", reason);
    ElCalibration *camera = &figures->calibration;
    double *const numbers[] = {&camera->tilt,          &camera->axis_dx,      &camera->ground_dy,
                               &camera->levels_per_px, &camera->centre_level, &camera->iou,
                               &figures->misfit_iou};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const json_t *number = json_array_get(fit, i);
        *numbers[i] = json_is_number(number) ? json_number_value(number) : NAN;
    }
    record->retouched = (int)json_integer_value(json_object_get(document, "retouched"));
    return unpack_warnings(json_object_get(document, "warnings"), &record->warnings);
}

static ElStanding standing_of(const char *path, const json_t *document) {
    uint64_t hash = seed_of(path);
    if (!el_hash_file(path, &hash, &(ElError){0})) {
        return EL_STALE;
    }
    char text[EL_HASH_TEXT];
    el_hash_print(hash, text);
    return lists(document, "written", text)    ? EL_UP_TO_DATE
           : lists(document, "replaced", text) ? EL_STALE
                                               : EL_ALTERED;
}

ElStanding el_record_consult(const char *output, ElRecord *record) {
    ElError ignored = {0}; /* whatever went wrong, the answer is to build again */
    json_t *document = NULL;
    ElPaths paths = {0};
    char recipe[EL_HASH_TEXT];
    el_hash_print(record->recipe, recipe);
    /* Only a build knows which files a pattern stands for. */
    bool applies = record->recipe != EL_NO_RECIPE && el_format_of(output) != EL_FORMAT_PATTERN &&
                   load(output, &document, &ignored) &&
                   is_text(json_object_get(document, "recipe"), recipe) && unpack(document, record) &&
                   el_sprite_outputs(record->layers, output, NULL, &paths, &ignored);
    ElStanding worst = applies ? EL_UP_TO_DATE : EL_STALE;
    for (int i = 0; applies && i < paths.count; i++) {
        ElStanding standing = standing_of(paths.items[i], document);
        worst = standing > worst ? standing : worst;
    }
    el_paths_free(&paths);
    json_decref(document);
    return worst;
}

typedef struct Entry {
    json_t *written, *replaced; /* lists of hashes */
    bool foreign;
} Entry;

static bool note(json_t *list, uint64_t hash, ElError *error) {
    return json_array_append_new(list, hash_json(hash)) == 0 ||
           EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

/* A file that holds something else is noted as replaced. */
static bool enter_file(const ElNewFile *file, Entry *entry, ElError *error) {
    uint64_t present = seed_of(file->path);
    uint64_t coming = XXH3_64bits_withSeed(file->contents.data, file->contents.size, present);
    return note(entry->written, coming, error) &&
           (el_path_kind(file->path) != EL_PATH_FILE ||
            (el_hash_file(file->path, &present, error) &&
             (present == coming || note(entry->replaced, present, error))));
}

/* Keeps as replaced only what a build wrote. The earlier record is read after the files, since another run
 * would have put it there before them. */
static bool drop_foreign(const char *output, Entry *entry, ElError *error) {
    json_t *earlier = NULL;
    bool ok = load(output, &earlier, error);
    for (size_t i = json_array_size(entry->replaced); i-- > 0;) {
        const char *hash = json_string_value(json_array_get(entry->replaced, i));
        if (!lists(earlier, "written", hash) && !lists(earlier, "replaced", hash)) {
            json_array_remove(entry->replaced, i);
            entry->foreign = true;
        }
    }
    json_decref(earlier);
    return ok;
}

bool el_record_add(const char *output, const ElRecord *record, ElFiles *files, int first, int count,
                   bool *foreign, ElError *error) {
    Entry entry = {json_array(), json_array(), false};
    bool ok = true;
    for (int i = first; ok && i < first + count; i++) {
        ok = enter_file(&files->items[i], &entry, error);
    }
    ok = ok && drop_foreign(output, &entry, error);
    *foreign |= entry.foreign;
    ElBuffer text = {0};
    el_json_print(
        el_json_with(el_json_with(pack(record), "written", entry.written), "replaced", entry.replaced),
        &text);
    char *path = ok ? el_record_path(output, error) : NULL;
    ok = path && el_files_add(files, path, &text, error);
    el_buffer_free(&text);
    free(path);
    return ok;
}
