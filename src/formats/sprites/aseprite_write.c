/* A sprite that came from such a document gets that very document back, with new rectangles. So names, tags,
 * layers and user data all survive. Any other sprite gets one with a tag for each animation and heading. */
#include "formats/sprites/aseprite.h"
#include "formats/sprites/shots.h"

#include "core/vector.h"

#include <string.h>

typedef struct Document {
    const ElSheet *sheet;
    ElJson root;
    int scale;   /* of the lengths in it */
    int *frames; /* that each entry shows */
    ElAsepriteEntry *entries;
    int count;
    int growth[2]; /* of every canvas, on each side */
} Document;

static json_t *new_tag(const ElAnimation *animation, const char *name, int first, int count) {
    json_t *tag = json_pack("{s:s, s:i, s:i, s:s}", "name", name, "from", first, "to", first + count - 1,
                            "direction", animation->loop == EL_LOOP_PING_PONG ? "pingpong" : "forward");
    return animation->loop == EL_LOOP_ONCE ? el_json_with(tag, "repeat", json_string("1")) : tag;
}

static json_t *new_entry(const ElSheet *sheet, const ElAnimationStep *step) {
    return json_pack("{s:{s:i, s:i, s:i, s:i}, s:{s:i, s:i}, s:i}", "frame", "x", 0, "y", 0, "w", 0, "h", 0,
                     "sourceSize", "w", sheet->box[0] / sheet->texel_size, "h",
                     sheet->box[1] / sheet->texel_size, "duration", (int)lround(1000 * step->seconds));
}

static bool start_new(Document *document, const ElSprite *sprite, ElError *error) {
    ElShots shots;
    bool ok = el_shots_list(sprite, "default", &shots, error);
    if (ok) {
        el_shots_sort_by_heading(&shots);
    }
    json_t *frames = json_object();
    json_t *tags = json_array();
    for (int first = 0, count = 0; ok && first < shots.count; first += count) {
        const ElAnimation *animation = &shots.animations.items[shots.items[first].animation];
        ElLabel label;
        el_shot_name_heading(&shots, &shots.items[first], &label);
        count = el_shots_run_length(&shots, first);
        char *name = el_string_print(error, "%s_%s", animation->name, label.heading);
        tags = el_json_append(tags, new_tag(animation, name, first, count));
        for (int i = first; name && i < first + count; i++) {
            char *key = el_string_print(error, "%s %d", name, i);
            frames =
                el_json_with(frames, key, new_entry(document->sheet, &animation->steps[shots.items[i].step]));
            document->frames[i] = shots.items[i].frame;
            free(key);
        }
        free(name);
    }
    json_t *meta =
        el_json_with(json_pack("{s:s, s:s}", "format", "RGBA8888", "scale", "1"), "frameTags", tags);
    document->root.value = el_json_with(el_json_with(json_object(), "frames", frames), "meta", meta);
    el_shots_free(&shots);
    return ok && (document->root.value || EL_FAIL(error, EL_ERROR_MEMORY, "out of memory"));
}

/* The frames are written to one picture, so the first of Phaser's textures takes them all. */
static bool join_pages(ElJson root, ElError *error) {
    json_t *pages = json_object_get(root.value, "textures");
    size_t count = json_array_size(pages);
    json_t *frames = json_object_get(json_array_get(pages, 0), "frames");
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        ok = json_array_extend(frames, json_object_get(json_array_get(pages, i), "frames")) == 0;
    }
    while (count > 1) {
        json_array_remove(pages, --count);
    }
    return ok || EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

static bool start(Document *document, const ElSprite *sprite, ElError *error) {
    const ElSpriteStore *store = sprite->store;
    if (store->origin.format != EL_FORMAT_ASEPRITE || store->form.renumbered) {
        return start_new(document, sprite, error);
    }
    document->scale = store->form.scale;
    for (int i = 0; i < sprite->frame_count; i++) {
        document->frames[store->frames[i].label.entry] = i;
    }
    const char *text = store->form.texts.items[0];
    return el_json_parse(text, strlen(text), document->sheet->name, &document->root, error) &&
           join_pages(document->root, error);
}

static const ElCut *cut_of(const Document *document, int entry) {
    return &document->sheet->cuts[document->frames[entry]];
}

/* Where the new frame starts on its canvas, before that grows. It undoes the reader's rounding. */
static int corner_of(const Document *document, int entry, int axis) {
    return (int)ceil(document->entries[entry].pivot[axis] * document->scale -
                     cut_of(document, entry)->pivot[axis] - 0.5);
}

static void measure_growth(Document *document) {
    for (int i = 0; i < document->count; i++) {
        const ElCut *cut = cut_of(document, i);
        for (int axis = 0; axis < 2; axis++) {
            int corner = corner_of(document, i, axis);
            int end = corner + (axis == 0 ? cut->area.width : cut->area.height);
            int over = el_max(-corner, end - document->entries[i].canvas[axis] * document->scale);
            document->growth[axis] = el_max(document->growth[axis], over);
        }
    }
}

static bool set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

static json_t *rectangle(int x, int y, int width, int height) {
    return json_pack("{s:i, s:i, s:i, s:i}", "x", x, "y", y, "w", width, "h", height);
}

static bool update_entry(const Document *document, int index) {
    const ElAsepriteEntry *entry = &document->entries[index];
    const ElCut *cut = cut_of(document, index);
    const int *growth = document->growth;
    ElRectangle area = cut->area;
    json_t *json = entry->json.value;
    int canvas[2];
    double pivot[2];
    for (int axis = 0; axis < 2; axis++) {
        canvas[axis] = entry->canvas[axis] * document->scale + 2 * growth[axis];
        pivot[axis] = (entry->pivot[axis] * document->scale + growth[axis]) / canvas[axis];
    }
    static const char *const OUTDATED[] = {"vertices", "verticesUV", "triangles", "copied"};
    for (size_t i = 0; i < sizeof OUTDATED / sizeof *OUTDATED; i++) {
        json_object_del(json, OUTDATED[i]);
    }
    const char *pivot_key = json_object_get(json, "anchor") ? "anchor" : "pivot";
    return set(json, "frame", rectangle(area.x, area.y, area.width, area.height)) &&
           set(json, "rotated", json_false()) && set(json, "trimmed", json_true()) &&
           set(json, "spriteSourceSize",
               rectangle(corner_of(document, index, 0) + growth[0], corner_of(document, index, 1) + growth[1],
                         area.width, area.height)) &&
           set(json, "sourceSize", json_pack("{s:i, s:i}", "w", canvas[0], "h", canvas[1])) &&
           (!json_object_get(json, pivot_key) ||
            set(json, pivot_key, json_pack("{s:f, s:f}", "x", pivot[0], "y", pivot[1]))) &&
           (!cut->copied || set(json, "copied", json_true()));
}

static void rescale(json_t *object, int scale, const int shift[2]) {
    for (int i = 0; i < 4; i++) {
        json_t *number = json_object_get(object, (const char[]){"xywh"[i], 0});
        if (fabs(json_number_value(number)) <= EL_MAX_BOX_SIDE) {
            json_integer_set(number, json_integer_value(number) * scale + (i < 2 ? shift[i] : 0));
        }
    }
}

/* Slices lie on the canvas, and their pivots and centres within them. */
static void update_slices(const Document *document, const json_t *slices) {
    for (size_t i = 0; i < json_array_size(slices); i++) {
        const json_t *keys = json_object_get(json_array_get(slices, i), "keys");
        for (size_t k = 0; k < json_array_size(keys); k++) {
            const json_t *key = json_array_get(keys, k);
            rescale(json_object_get(key, "bounds"), document->scale, document->growth);
            rescale(json_object_get(key, "pivot"), document->scale, (const int[2]){0});
            rescale(json_object_get(key, "center"), document->scale, (const int[2]){0});
        }
    }
}

static bool update_meta(const Document *document) {
    const ElSheet *sheet = document->sheet;
    json_t *root = document->root.value;
    bool ok = json_is_object(json_object_get(root, "meta")) || set(root, "meta", json_object());
    json_t *meta = json_object_get(root, "meta");
    json_t *page = el_aseprite_page(document->root, 0).value;
    for (ElPlane plane = 0; ok && plane < EL_PLANE_COUNT; plane++) {
        const char *file = sheet->common.files[plane];
        ok = !file || set(page, el_aseprite_plane_key(plane), el_json_text(el_path_name(file)));
    }
    json_object_del(meta, "smartupdate"); /* TexturePacker's hash of the old picture */
    update_slices(document, json_object_get(meta, "slices"));
    const int *size = sheet->common.picture_size;
    return ok && set(page, "size", json_pack("{s:i, s:i}", "w", size[0], "h", size[1])) &&
           set(meta, "eyelevel", el_description_with_result(json_object(), sheet));
}

bool el_aseprite_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error) {
    Document document = {sheet, .root.file = sheet->name, .scale = 1,
                         .frames = el_allocate(EL_MAX_FRAMES, sizeof(int), error)};
    bool ok = document.frames && start(&document, sprite, error) &&
              el_aseprite_entries(document.root, &document.entries, &document.count, error);
    if (ok) {
        measure_growth(&document);
        for (int i = 0; i < document.count; i++) {
            text->failed |= !update_entry(&document, i);
        }
        text->failed |= !update_meta(&document);
        el_json_print_nested(json_incref(document.root.value), text);
    }
    el_json_free(&document.root);
    free(document.entries);
    free(document.frames);
    return ok;
}
