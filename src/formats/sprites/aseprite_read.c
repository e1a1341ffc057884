#include "formats/sprites/aseprite.h"
#include "formats/sprites/headings.h"

#include <math.h>
#include <string.h>

enum {
    PIVOT_STEPS = 16, /* to a pixel; a pivot that is given as a share of the canvas is rounded to them */
};

static int count_textures(ElJson root) {
    return (int)json_array_size(json_object_get(root.value, "textures"));
}

static int count_pages(ElJson root) {
    return count_textures(root) > 0 ? count_textures(root) : 1;
}

ElJson el_aseprite_page(ElJson root, int page) {
    return count_textures(root) > 0 ? el_json_item(el_json_key(root, "textures"), page)
                                    : el_json_key(root, "meta");
}

static ElJson frames_of(ElJson root, int page) {
    return el_json_key(count_textures(root) > 0 ? el_aseprite_page(root, page) : root, "frames");
}

static int size_of(ElJson frames) {
    return (int)(json_object_size(frames.value) + json_array_size(frames.value));
}

bool el_is_aseprite(ElJson root) {
    const json_t *frames = frames_of(root, 0).value;
    return json_is_object(frames) || json_object_get(json_array_get(frames, 0), "frame");
}

bool el_aseprite_is_for(ElJson root, const char *path) {
    const char *image = json_string_value(el_json_key(el_aseprite_page(root, 0), "image").value);
    return el_is_aseprite(root) && image && strcmp(el_sheet_last_part(image), el_path_name(path)) == 0;
}

/* Reads the members that `keys` name, by a letter each. An object that is absent leaves them as they were. */
static bool read_members(ElJson object, const char *keys, int low, int high, int *values, ElError *error) {
    bool ok = true;
    for (int i = 0; ok && el_json_present(object) && keys[i]; i++) {
        ElJson member = el_json_key(object, (const char[]){keys[i], 0});
        ok = el_json_require(member, error) && el_json_integer(member, low, high, &values[i], error);
    }
    return ok;
}

static bool read_entry(ElAsepriteEntry *entry, ElError *error) {
    ElJson json = entry->json;
    ElJson frame = el_json_key(json, "frame");
    int area[4] = {0};
    bool ok =
        el_json_require(frame, error) && read_members(frame, "xywh", 0, EL_LARGEST_COORDINATE, area, error);
    entry->area = (ElRectangle){area[0], area[1], area[2], area[3]};
    entry->canvas[0] = area[2];
    entry->canvas[1] = area[3];
    entry->milliseconds = EL_USUAL_STEP;
    ok = ok && el_json_string(el_json_key(json, "filename"), &entry->name, error) &&
         el_json_boolean(el_json_key(json, "rotated"), &entry->rotated, error) &&
         read_members(el_json_key(json, "spriteSourceSize"), "xy", -EL_MAX_BOX_SIDE, EL_MAX_BOX_SIDE,
                      entry->corner, error) &&
         read_members(el_json_key(json, "sourceSize"), "wh", 0, EL_MAX_BOX_SIDE, entry->canvas, error) &&
         el_json_number(el_json_key(json, "duration"), 0, EL_LONGEST_STEP, &entry->milliseconds, error);
    entry->milliseconds = fmax(entry->milliseconds, EL_SHORTEST_STEP);
    ElJson pivot = el_json_key(json, json_object_get(json.value, "anchor") ? "anchor" : "pivot");
    for (int axis = 0; ok && axis < 2; axis++) {
        double share = 0.5;
        ok = el_json_number(el_json_key(pivot, axis == 0 ? "x" : "y"), -100, 100, &share, error);
        entry->pivot[axis] = round(PIVOT_STEPS * share * entry->canvas[axis]) / PIVOT_STEPS;
    }
    return ok;
}

/* Aseprite keeps a pivot in a slice. Each key holds from its frame until the next key's. */
static bool read_slice(ElJson keys, ElAsepriteEntry *entries, int count, ElError *error) {
    int end = count;
    for (int i = (int)json_array_size(keys.value) - 1; i >= 0; i--) {
        ElJson key = el_json_item(keys, i);
        int first = 0;
        int corner[2] = {0};
        int pivot[2] = {0};
        if (!el_json_integer(el_json_key(key, "frame"), 0, EL_MAX_FRAMES, &first, error) ||
            !read_members(el_json_key(key, "bounds"), "xy", -EL_MAX_BOX_SIDE, EL_MAX_BOX_SIDE, corner,
                          error) ||
            !read_members(el_json_key(key, "pivot"), "xy", -EL_MAX_BOX_SIDE, EL_MAX_BOX_SIDE, pivot, error)) {
            return false;
        }
        for (; end > (i > 0 ? first : 0); end--) {
            entries[end - 1].pivot[0] = corner[0] + pivot[0];
            entries[end - 1].pivot[1] = corner[1] + pivot[1];
        }
    }
    return true;
}

static bool read_page(ElJson frames, int page, ElAsepriteEntry *entries, ElError *error) {
    bool ok = true;
    void *member = json_object_iter(frames.value);
    for (int i = 0; ok && i < size_of(frames); i++, member = json_object_iter_next(frames.value, member)) {
        ElAsepriteEntry *entry = &entries[i];
        entry->page = page;
        entry->name = member ? json_object_iter_key(member) : "";
        entry->json = member ? el_json_key(frames, entry->name) : el_json_item(frames, i);
        ok = read_entry(entry, error);
    }
    return ok;
}

bool el_aseprite_entries(ElJson root, ElAsepriteEntry **entries, int *count, ElError *error) {
    *count = 0;
    for (int page = 0; page < count_pages(root); page++) {
        *count += size_of(frames_of(root, page));
    }
    *entries = NULL;
    if (*count < 1 || *count > EL_MAX_FRAMES) {
        return EL_JSON_FAIL(frames_of(root, 0), error, "must have 1 to %d frames, not %d", EL_MAX_FRAMES,
                            *count);
    }
    *entries = el_allocate((size_t)*count, sizeof **entries, error);
    bool ok = *entries != NULL;
    for (int page = 0, first = 0; ok && page < count_pages(root); first += size_of(frames_of(root, page++))) {
        ElJson frames = frames_of(root, page);
        ok = (count_pages(root) == 1 || json_is_array(frames.value) ||
              EL_JSON_FAIL(frames, error, "must be a list")) &&
             read_page(frames, page, *entries + first, error);
    }
    ElJson slices = el_json_key(el_json_key(root, "meta"), "slices");
    for (int i = 0; ok && i < (int)json_array_size(slices.value); i++) {
        ElJson keys = el_json_key(el_json_item(slices, i), "keys");
        if (json_object_get(json_array_get(keys.value, 0), "pivot")) {
            return read_slice(keys, *entries, *count, error);
        }
    }
    return ok;
}

static bool read_files(ElJson page, ElSheet *sheet, ElError *error) {
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        const char *name = NULL;
        if (!el_json_string(el_json_key(page, el_aseprite_plane_key(plane)), &name, error)) {
            return false;
        }
        if (!name && plane != EL_PLANE_DIFFUSE) {
            sheet->common.files[plane] = NULL;
            continue;
        }
        char *path =
            name ? el_sheet_path(sheet, name, error) : el_path_with_extension(sheet->name, ".png", error);
        if (name && path &&
            el_path_kind(path) != EL_PATH_FILE) { /* it may be the exporting machine's own path */
            free(path);
            path = el_sheet_path(sheet, el_sheet_last_part(name), error);
        }
        sheet->common.files[plane] = el_sheet_keep(sheet, path, error);
        if (!sheet->common.files[plane]) {
            return false;
        }
    }
    return true;
}

static bool add_cut(const ElAsepriteEntry *entry, ElSheet *sheet, ElError *error) {
    ElCut *cut = el_sheet_add(sheet, error);
    if (!cut) {
        return false;
    }
    cut->whole = false;
    cut->area = entry->area;
    cut->rotated = entry->rotated;
    cut->label.entry = sheet->count - 1;
    cut->naming.milliseconds = entry->milliseconds;
    for (int axis = 0; axis < 2; axis++) {
        cut->pivot[axis] = entry->pivot[axis] - entry->corner[axis];
        sheet->reach[axis] =
            fmax(sheet->reach[axis], fmax(entry->pivot[axis], entry->canvas[axis] - entry->pivot[axis]));
    }
    return true;
}

static bool keep_document(ElJson root, ElSheet *sheet, ElError *error) {
    ElBuffer text = {0};
    el_json_print_nested(json_incref(root.value), &text);
    el_buffer_u8(&text, 0);
    if (!el_buffer_check(&text, error)) {
        el_buffer_free(&text);
    }
    return el_paths_take(&sheet->form.texts, (char *)text.data, error);
}

bool el_aseprite_parse(ElJson root, ElSheet *sheet, ElError *error) {
    ElJson meta = el_json_key(root, "meta");
    ElAsepriteEntry *entries = NULL;
    int count = 0;
    bool ok = el_aseprite_entries(root, &entries, &count, error) &&
              el_description_read_result(el_json_key(meta, "eyelevel"), sheet, error);
    for (int i = 0; ok && i < count; i++) {
        int page = entries[i].page;
        ok = ((i > 0 && page == entries[i - 1].page) ||
              read_files(el_aseprite_page(root, page), sheet, error)) &&
             add_cut(&entries[i], sheet, error) &&
             el_json_boolean(el_json_key(entries[i].json, "copied"), &sheet->cuts[i].copied, error);
    }
    ok = ok && el_aseprite_name(el_json_key(meta, "frameTags"), entries, sheet, error) &&
         el_sheet_arrange(sheet, error) && keep_document(root, sheet, error);
    sheet->format = EL_FORMAT_ASEPRITE;
    free(entries);
    return ok;
}
