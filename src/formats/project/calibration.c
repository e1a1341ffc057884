/* The "found" object repeats each value as the survey found it. Any other value is a user's edit. */
#include "formats/project/calibration.h"

#include "calibrate/corrections.h"
#include "calibrate/values.h"
#include "core/memory.h"

#include <limits.h>
#include <math.h>

enum {
    VERSION = 2,
    MOST_ITEMS = 1 << 17 /* of a list: more than a sprite has frames */
};

#define VALUE_KEYS "tilt", "axis_dx", "ground_dy", "levels_per_px", "centre_level", "eye_distance", "aim_dy"
static const char *const ROOT_KEYS[] = {"version", "note", VALUE_KEYS, "rulings", "corrections",
                                        "found",   "art",  "parent",   "mount",   NULL};
static const char *const FOUND_KEYS[] = {VALUE_KEYS, "corrections", "iou", NULL};
static const char *const RULING_KEYS[] = {"first", "last", "treatment", NULL};
static const char *const CORRECTION_KEYS[] = {"frame", "heading", "turn", "dx", "dy", NULL};
static const char *const TREATMENTS[] = {[EL_CARVE] = "carve", [EL_LIFT] = "lift", [EL_COPY] = "copy", NULL};

const char *el_treatment_name(ElTreatment treatment) {
    return TREATMENTS[treatment];
}

static bool read_values(ElJson root, ElCalibrationFile *file, ElError *error) {
    ElJson found = el_json_key(root, "found");
    if (el_json_present(found) && !el_json_object(found, FOUND_KEYS, error)) {
        return false;
    }
    for (const ElValueKind *kind = EL_VALUE_KINDS; kind < EL_VALUE_KINDS + EL_VALUE_COUNT; kind++) {
        double value = NAN;
        double as_found = NAN;
        if (!el_json_number(el_json_key(root, kind->name), kind->low, kind->high, &value, error) ||
            !el_json_number(el_json_key(found, kind->name), kind->low, kind->high, &as_found, error)) {
            return false;
        }
        el_value_set(&file->values, kind, value);
        el_value_set(&file->edits, kind, value == as_found ? NAN : value);
    }
    return el_json_number(el_json_key(found, "iou"), 0, 1, &file->values.iou, error);
}

static bool read_ruling(ElJson item, ElRuling *ruling, ElError *error) {
    ElJson first = el_json_key(item, "first");
    ElJson treatment = el_json_key(item, "treatment");
    int choice = 0;
    if (!el_json_object(item, RULING_KEYS, error) || !el_json_require(first, error) ||
        !el_json_integer(first, 0, INT_MAX, &ruling->first, error) || !el_json_require(treatment, error) ||
        !el_json_choice(treatment, TREATMENTS, &choice, error)) {
        return false;
    }
    ruling->treatment = (ElTreatment)choice;
    ruling->last = ruling->first;
    return el_json_integer(el_json_key(item, "last"), ruling->first, INT_MAX, &ruling->last, error);
}

static bool read_rulings(ElJson list, ElCalibrationFile *file, ElError *error) {
    if (!el_json_array(list, 0, MOST_ITEMS, &file->ruling_count, error)) {
        return false;
    }
    file->rulings = el_allocate(file->ruling_count, sizeof *file->rulings, error);
    bool ok = file->rulings != NULL;
    for (int i = 0; ok && i < file->ruling_count; i++) {
        ok = read_ruling(el_json_item(list, i), &file->rulings[i], error);
    }
    return ok;
}

static bool read_correction(ElJson item, ElCorrection *correction, ElError *error) {
    ElJson frame = el_json_key(item, "frame");
    ElJson heading = el_json_key(item, "heading");
    correction->frame = EL_ANY_FRAME;
    return el_json_object(item, CORRECTION_KEYS, error) &&
           (el_json_present(frame) != el_json_present(heading) ||
            EL_JSON_FAIL(item, error, "must give either a frame or a heading")) &&
           el_json_integer(frame, 0, INT_MAX, &correction->frame, error) &&
           el_json_number(heading, -360, 360, &correction->heading, error) &&
           el_json_number(el_json_key(item, "turn"), -180, 180, &correction->turn, error) &&
           el_json_number(el_json_key(item, "dx"), -EL_MOST_OFFSET, EL_MOST_OFFSET, &correction->dx, error) &&
           el_json_number(el_json_key(item, "dy"), -EL_MOST_OFFSET, EL_MOST_OFFSET, &correction->dy, error);
}

static bool read_correction_list(ElJson list, ElCorrection **corrections, int *count, ElError *error) {
    if (!el_json_present(list)) {
        return true;
    }
    if (!el_json_array(list, 0, MOST_ITEMS, count, error)) {
        return false;
    }
    *corrections = el_allocate(*count, sizeof **corrections, error);
    bool ok = *corrections != NULL;
    for (int i = 0; ok && i < *count; i++) {
        ok = read_correction(el_json_item(list, i), &(*corrections)[i], error);
    }
    return ok;
}

static bool read_corrections(ElJson root, ElCalibrationFile *file, ElError *error) {
    ElCorrection *found = NULL;
    int found_count = 0;
    bool ok = read_correction_list(el_json_key(root, "corrections"), &file->corrections,
                                   &file->correction_count, error) &&
              read_correction_list(el_json_key(el_json_key(root, "found"), "corrections"), &found,
                                   &found_count, error);
    bool same = found && found_count == file->correction_count;
    for (int i = 0; ok && same && i < found_count; i++) {
        const ElCorrection *given = &file->corrections[i];
        same = given->frame == found[i].frame && given->heading == found[i].heading &&
               given->turn == found[i].turn && given->dx == found[i].dx && given->dy == found[i].dy;
    }
    file->corrections_edited = file->corrections && !same;
    free(found);
    return ok;
}

static bool read_note(ElJson note, ElCalibrationFile *file, ElError *error) {
    const char *text = "";
    if (!el_json_string(note, &text, error)) {
        return false;
    }
    file->note = el_string_print(error, "%s", text);
    return file->note != NULL;
}

static bool read_parent(ElJson root, ElCalibrationFile *file, ElError *error) {
    const char *parent = NULL;
    double mount[3] = {NAN, NAN, NAN};
    if (!el_json_string(el_json_key(root, "parent"), &parent, error) ||
        !el_json_numbers(el_json_key(root, "mount"), 3, -EL_FARTHEST, EL_FARTHEST, mount, error)) {
        return false;
    }
    file->mount = (ElVector){(float)mount[0], (float)mount[1], (float)mount[2]};
    file->parent = parent ? el_string_print(error, "%s", parent) : NULL;
    return !parent || file->parent;
}

bool el_art_tag_read(ElJson art, ElArtTag *tag, ElError *error) {
    static const char *const KEYS[] = {"file", "hash", NULL};
    if (!el_json_present(art)) {
        return true;
    }
    const char *path = "";
    const char *hash = "";
    if (!el_json_object(art, KEYS, error) || !el_json_require(el_json_key(art, "file"), error) ||
        !el_json_string(el_json_key(art, "file"), &path, error) ||
        !el_json_string(el_json_key(art, "hash"), &hash, error)) {
        return false;
    }
    snprintf(tag->hash, sizeof tag->hash, "%s", hash);
    tag->file = el_string_print(error, "%s", path);
    return tag->file != NULL;
}

bool el_calibration_read(const char *path, ElCalibrationFile *file, ElError *error) {
    *file = (ElCalibrationFile){.values = el_survey_defaults().given, .edits = el_survey_defaults().given};
    ElJson root = {0};
    bool ok = el_json_load(path, &root, error) && el_json_version(root, VERSION, error) &&
              el_json_object(root, ROOT_KEYS, error) && read_values(root, file, error) &&
              read_rulings(el_json_key(root, "rulings"), file, error) &&
              read_corrections(root, file, error) && read_note(el_json_key(root, "note"), file, error) &&
              el_art_tag_read(el_json_key(root, "art"), &file->art, error) && read_parent(root, file, error);
    el_json_free(&root);
    if (!ok) {
        el_calibration_free(file);
    }
    return ok;
}

void el_calibration_free(ElCalibrationFile *file) {
    if (file) {
        free(file->rulings);
        free(file->corrections);
        free(file->note);
        free(file->art.file);
        free(file->parent);
        *file = (ElCalibrationFile){0};
    }
}

static json_t *rulings_json(const ElCalibrationFile *file) {
    json_t *list = json_array();
    for (int i = 0; i < file->ruling_count; i++) {
        const ElRuling *ruling = &file->rulings[i];
        if (json_array_append_new(list, json_pack("{sisiss}", "first", ruling->first, "last", ruling->last,
                                                  "treatment", TREATMENTS[ruling->treatment])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *corrections_json(const ElCalibrationFile *file) {
    json_t *list = json_array();
    for (int i = 0; i < file->correction_count; i++) {
        const ElCorrection *correction = &file->corrections[i];
        json_t *item = correction->frame == EL_ANY_FRAME ? json_pack("{sf}", "heading", correction->heading)
                                                         : json_pack("{si}", "frame", correction->frame);
        item = el_json_with(item, "turn", json_real(correction->turn));
        item = el_json_with(el_json_with(item, "dx", json_real(correction->dx)), "dy",
                            json_real(correction->dy));
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *el_json_with_art_tag(json_t *root, const ElArtTag *tag) {
    return tag->file ? el_json_with(root, "art",
                                    json_pack("{soss}", "file", el_json_text(tag->file), "hash", tag->hash))
                     : root;
}

static json_t *with_parent(json_t *root, const ElCalibrationFile *file) {
    ElVector mount = file->mount;
    root = file->parent ? el_json_with(root, "parent", el_json_text(file->parent)) : root;
    return isnan(mount.x) ? root
                          : el_json_with(root, "mount",
                                         json_pack("[ooo]", el_json_rounded(mount.x, 2),
                                                   el_json_rounded(mount.y, 2), el_json_rounded(mount.z, 2)));
}

bool el_calibration_write(const ElCalibrationFile *file, const char *path, ElError *error) {
    json_t *root = json_pack("{siss}", "version", VERSION, "note", file->note ? file->note : "");
    root = with_parent(el_json_with_art_tag(root, &file->art), file);
    json_t *found = json_object();
    for (const ElValueKind *kind = EL_VALUE_KINDS; kind < EL_VALUE_KINDS + EL_VALUE_COUNT; kind++) {
        double value = el_value_get(&file->values, kind);
        root = el_json_with(root, kind->name, isnan(value) ? json_null() : json_real(value));
        if (!isnan(value) && isnan(el_value_get(&file->edits, kind))) {
            found = el_json_with(found, kind->name, json_real(value));
        }
    }
    found = el_json_with(found, "iou", el_json_rounded(file->values.iou, 3));
    if (!file->corrections_edited) {
        found = el_json_with(found, "corrections", corrections_json(file));
    }
    root = el_json_with(el_json_with(root, "rulings", rulings_json(file)), "corrections",
                        corrections_json(file));
    return el_json_save(el_json_with(root, "found", found), path, error);
}
