#include "formats/project/retouch.h"

#include "calibrate/values.h"
#include "formats/project/calibration.h"
#include "sprite/store.h"

#include <string.h>

enum {
    VERSION = 1,
    DECIMALS = 4, /* of a pixel or a degree */
};

static const struct {
    const char *name;
    size_t offset; /* in an ElVantage */
    double low, high;
} VALUES[] = {
    {"tilt", offsetof(ElVantage, tilt), EL_MIN_TILT, EL_MAX_TILT},
    {"axis_dx", offsetof(ElVantage, axis_dx), -EL_FARTHEST, EL_FARTHEST},
    {"ground_dy", offsetof(ElVantage, ground_dy), -EL_FARTHEST, EL_FARTHEST},
    {"elevation", offsetof(ElVantage, elevation), -90, 90},
    {"zoom", offsetof(ElVantage, zoom), 0.125, 8},
    {"column", offsetof(ElVantage, column), -EL_FARTHEST, EL_FARTHEST},
    {"row", offsetof(ElVantage, row), -EL_FARTHEST, EL_FARTHEST},
};

static bool read_note(ElJson item, ElRetouchNote *note, ElError *error) {
    static const char *const KEYS[] = {"frame",     "of",   "tilt",   "axis_dx", "ground_dy",
                                       "elevation", "zoom", "column", "row",     NULL};
    bool ok = el_json_object(item, KEYS, error);
    for (const char *const *key = KEYS; ok && *key; key++) {
        ok = el_json_require(el_json_key(item, *key), error);
    }
    ok = ok && el_json_integer(el_json_key(item, "of"), 1, EL_MAX_FRAMES, &note->frame_count, error) &&
         el_json_integer(el_json_key(item, "frame"), 0, note->frame_count - 1, &note->frame, error);
    for (size_t i = 0; ok && i < sizeof VALUES / sizeof *VALUES; i++) {
        double value = 0;
        ok = el_json_number(el_json_key(item, VALUES[i].name), VALUES[i].low, VALUES[i].high, &value, error);
        memcpy((char *)&note->vantage + VALUES[i].offset, &value, sizeof value);
    }
    return ok;
}

bool el_retouch_notes_read(const char *path, ElRetouchNotes *notes, ElError *error) {
    static const char *const KEYS[] = {"version", "art", "frames", NULL};
    ElJson root = {0};
    int count = 0;
    bool ok = el_json_load(path, &root, error) && el_json_version(root, VERSION, error) &&
              el_json_object(root, KEYS, error) &&
              el_art_tag_read(el_json_key(root, "art"), &notes->art, error) &&
              el_json_array(el_json_key(root, "frames"), 0, EL_MAX_FRAMES, &count, error);
    for (int i = 0; ok && i < count; i++) {
        ElRetouchNote note = {0};
        ok = read_note(el_json_item(el_json_key(root, "frames"), i), &note, error) &&
             el_retouch_notes_set(notes, note, error);
    }
    el_json_free(&root);
    return ok;
}

void el_retouch_notes_print(const ElRetouchNotes *notes, ElBuffer *text) {
    json_t *list = json_array();
    for (const ElRetouchNote *note = notes->items; list && note < notes->items + notes->count; note++) {
        json_t *item = json_pack("{sisi}", "frame", note->frame, "of", note->frame_count);
        for (size_t i = 0; i < sizeof VALUES / sizeof *VALUES; i++) {
            double value = 0;
            memcpy(&value, (const char *)&note->vantage + VALUES[i].offset, sizeof value);
            item = el_json_with(item, VALUES[i].name, el_json_rounded(value, DECIMALS));
        }
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    json_t *root = el_json_with_art_tag(json_pack("{si}", "version", VERSION), &notes->art);
    el_json_print(el_json_with(root, "frames", list), text);
}

void el_retouch_notes_free(ElRetouchNotes *notes) {
    free(notes->art.file);
    free(notes->items);
    *notes = (ElRetouchNotes){0};
}

/* From the end, as notes mostly come in order. */
static int place_of(const ElRetouchNotes *notes, int frame) {
    int place = notes->count;
    while (place > 0 && notes->items[place - 1].frame >= frame) {
        place--;
    }
    return place;
}

const ElRetouchNote *el_retouch_note(const ElRetouchNotes *notes, int frame) {
    int place = place_of(notes, frame);
    return place < notes->count && notes->items[place].frame == frame ? &notes->items[place] : NULL;
}

bool el_retouch_notes_set(ElRetouchNotes *notes, ElRetouchNote note, ElError *error) {
    int place = place_of(notes, note.frame);
    if (!el_retouch_note(notes, note.frame)) {
        ElRetouchNote *items = el_reallocate(notes->items, (size_t)notes->count + 1, sizeof *items, error);
        if (!items) {
            return false;
        }
        memmove(items + place + 1, items + place, (size_t)(notes->count - place) * sizeof *items);
        notes->items = items;
        notes->count++;
    }
    notes->items[place] = note;
    return true;
}
