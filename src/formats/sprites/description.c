/* The JSON sheet description. */
#include "formats/sprites/sheet.h"

#include <math.h>
#include <string.h>

enum {
    VERSION = 1,
};

static const char *const LOOPS[] = {"repeat", "once", "ping-pong", NULL};

#define PLANE_KEYS "image", "bright", "teamcolor", "emissive", "normal", "specular", "depth", "occlusion"

static bool read_files(ElJson object, ElSheet *sheet, ElCut *cut, ElError *error) {
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        ElJson at = el_json_key(object, EL_PLANE_NAMES[plane]);
        const char *name = NULL;
        if (!el_json_string(at, &name, error)) {
            return false;
        }
        if (name && name[0] == 0) {
            return EL_JSON_FAIL(at, error, "must name a picture");
        }
        if (name) {
            cut->files[plane] = el_sheet_keep(sheet, el_sheet_path(sheet, name, error), error);
            if (!cut->files[plane]) {
                return false;
            }
        }
    }
    return true;
}

static bool read_heading(ElJson at, double *heading, ElError *error) {
    static const char *const POINTS[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW", NULL};
    if (!json_is_string(at.value)) {
        return el_json_number(at, -360, 720, heading, error);
    }
    int point = 0;
    bool ok = el_json_choice(at, POINTS, &point, error);
    *heading = 45.0 * point;
    return ok;
}

static bool read_frame(ElJson frame, ElSheet *sheet, ElError *error) {
    static const char *const KEYS[] = {"rect",  "pivot",  "pose",     "heading",
                                       "flags", "copied", PLANE_KEYS, NULL};
    ElCut *cut = el_sheet_add(sheet, error);
    if (!cut || !el_json_object(frame, KEYS, error)) {
        return false;
    }
    ElJson rect = el_json_key(frame, "rect");
    ElJson heading = el_json_key(frame, "heading");
    ElJson pose = el_json_key(frame, "pose");
    int area[4] = {0};
    double flags = cut->flags;
    cut->pose = el_json_present(heading) ? 0 : EL_NO_POSE;
    bool ok = read_files(frame, sheet, cut, error) &&
              el_json_integers(rect, 4, 0, EL_LARGEST_COORDINATE, area, error) &&
              el_json_numbers(el_json_key(frame, "pivot"), 2, -EL_MAX_BOX_SIDE, EL_MAX_BOX_SIDE, cut->pivot,
                              error) &&
              el_json_integer(pose, 0, EL_MAX_FRAMES - 1, &cut->pose, error) &&
              (!el_json_present(pose) || el_json_require(heading, error)) &&
              el_json_boolean(el_json_key(frame, "copied"), &cut->copied, error) &&
              read_heading(heading, &cut->heading, error) &&
              el_json_number(el_json_key(frame, "flags"), 0, UINT32_MAX, &flags, error) &&
              (cut->files[EL_PLANE_DIFFUSE] || el_json_require(el_json_key(frame, "image"), error));
    cut->whole = !el_json_present(rect);
    cut->area = (ElRectangle){area[0], area[1], area[2], area[3]};
    cut->flags = (uint32_t)flags;
    return ok;
}

static bool read_frames(ElJson frames, ElSheet *sheet, ElError *error) {
    int count = 0;
    bool ok = el_json_array(frames, 1, EL_MAX_FRAMES, &count, error);
    for (int i = 0; ok && i < count; i++) {
        ok = read_frame(el_json_item(frames, i), sheet, error);
    }
    return ok;
}

static bool read_grid(ElJson object, ElGrid *grid, ElError *error) {
    static const char *const KEYS[] = {"cell", "directions", "half_turn", "first", "turn", "by_rows", NULL};
    static const char *const TURNS[] = {"unknown", "clockwise", "counter-clockwise", NULL};
    ElJson cell = el_json_key(object, "cell");
    int size[2] = {0};
    int turn = EL_TURN_UNKNOWN;
    bool ok =
        el_json_object(object, KEYS, error) && el_json_require(cell, error) &&
        el_json_integers(cell, 2, 1, EL_MAX_BOX_SIDE, size, error) &&
        el_json_integer(el_json_key(object, "directions"), 1, EL_MAX_DIRECTIONS, &grid->directions, error) &&
        el_json_boolean(el_json_key(object, "half_turn"), &grid->half_turn, error) &&
        read_heading(el_json_key(object, "first"), &grid->first, error) &&
        el_json_choice(el_json_key(object, "turn"), TURNS, &turn, error) &&
        el_json_boolean(el_json_key(object, "by_rows"), &grid->by_rows, error);
    grid->cell_width = size[0];
    grid->cell_height = size[1];
    grid->turn = (ElTurn)turn;
    return ok;
}

static bool read_step(ElJson item, bool is_pose, ElJson duration, ElAnimationStep *step, ElError *error) {
    double milliseconds = EL_USUAL_STEP;
    *step = (ElAnimationStep){.frame = EL_NO_FRAME};
    bool ok = el_json_require(item, error) &&
              el_json_integer(item, 0, EL_MAX_FRAMES - 1, is_pose ? &step->pose : &step->frame, error) &&
              el_json_number(duration, EL_SHORTEST_STEP, EL_LONGEST_STEP, &milliseconds, error);
    step->seconds = milliseconds / 1000;
    return ok;
}

static bool read_animation(ElJson object, ElSheet *sheet, ElError *error) {
    static const char *const KEYS[] = {"name", "poses", "frames", "ms", "loop", NULL};
    bool by_pose = !el_json_present(el_json_key(object, "frames"));
    ElJson steps = el_json_key(object, by_pose ? "poses" : "frames");
    ElJson times = el_json_key(object, "ms");
    bool timed_singly = json_is_array(times.value);
    const char *name = NULL;
    int loop = EL_LOOP_REPEAT;
    int count = 0;
    bool ok = el_json_object(object, KEYS, error) && el_json_require(el_json_key(object, "name"), error) &&
              el_json_string(el_json_key(object, "name"), &name, error) &&
              el_json_choice(el_json_key(object, "loop"), LOOPS, &loop, error) &&
              (by_pose || !el_json_present(el_json_key(object, "poses")) ||
               EL_JSON_FAIL(object, error, "give either \"poses\" or \"frames\"")) &&
              el_json_require(steps, error) && el_json_array(steps, 1, EL_MAX_FRAMES, &count, error) &&
              (!timed_singly || el_json_array(times, count, count, &count, error));
    ElAnimation *animation = ok ? el_sheet_add_animation(sheet, name, (ElLoop)loop, count, error) : NULL;
    ok = animation != NULL;
    for (int i = 0; ok && i < count; i++) {
        ok = read_step(el_json_item(steps, i), by_pose, timed_singly ? el_json_item(times, i) : times,
                       &animation->steps[i], error);
    }
    return ok;
}

static bool read_animations(ElJson list, ElSheet *sheet, ElError *error) {
    int count = 0;
    bool ok = el_json_array(list, 0, EL_MAX_ANIMATIONS, &count, error);
    for (int i = 0; ok && i < count; i++) {
        ok = read_animation(el_json_item(list, i), sheet, error);
    }
    return ok;
}

static bool read_colour(ElJson at, ElPixel *colour, ElError *error) {
    int levels[3] = {0};
    bool ok = el_json_integers(at, 3, 0, UINT8_MAX, levels, error);
    *colour = (ElPixel){(uint8_t)levels[0], (uint8_t)levels[1], (uint8_t)levels[2],
                        el_json_present(at) ? UINT8_MAX : 0};
    return ok;
}

static bool read_shadow(ElJson at, ElSheet *sheet, ElError *error) {
    if (json_is_array(at.value)) {
        sheet->shadow.kind = EL_SHADOW_COLOURED;
        return read_colour(at, &sheet->shadow.colour, error);
    }
    sheet->shadow.kind = json_is_false(at.value) ? EL_SHADOW_NONE : EL_SHADOW_FIND;
    return !el_json_present(at) || json_is_boolean(at.value) ||
           EL_JSON_FAIL(at, error, "must be true, false or a colour such as [0, 0, 0]");
}

static bool read_style(ElJson at, ElSheet *sheet, ElError *error) {
    bool sought = true;
    bool ok = el_json_boolean(at, &sought, error);
    sheet->unstyled = !sought;
    return ok;
}

bool el_description_read_result(ElJson object, ElSheet *sheet, ElError *error) {
    return el_json_boolean(el_json_key(object, "eye_level"), &sheet->eye_level, error) &&
           el_json_numbers(el_json_key(object, "ground"), 2, -EL_LARGEST_COORDINATE, EL_LARGEST_COORDINATE,
                           sheet->ground, error);
}

bool el_description_parse(ElJson root, ElSheet *sheet, ElError *error) {
    static const char *const KEYS[] = {"version",      "frames",    "grid",        "box",
                                       "texel_size",   "shadow",    "style",       "colour_key",
                                       "turn_unknown", "eye_level", "stored_tilt", "animations",
                                       "ground",       PLANE_KEYS,  NULL};
    ElJson frames = el_json_key(root, "frames");
    ElJson grid = el_json_key(root, "grid");
    if (!el_json_version(root, VERSION, error) || !el_json_object(root, KEYS, error)) {
        return false;
    }
    if (el_json_present(frames) == el_json_present(grid)) {
        return EL_JSON_FAIL(root, error, "a sheet description needs either \"frames\" or \"grid\"");
    }
    return read_files(root, sheet, &sheet->common, error) &&
           el_json_integers(el_json_key(root, "box"), 2, 1, EL_MAX_BOX_SIDE, sheet->box, error) &&
           el_json_integer(el_json_key(root, "texel_size"), 1, 2, &sheet->texel_size, error) &&
           el_json_boolean(el_json_key(root, "turn_unknown"), &sheet->turn_unknown, error) &&
           el_description_read_result(root, sheet, error) &&
           el_json_number(el_json_key(root, "stored_tilt"), 0, 90, &sheet->stored_tilt, error) &&
           read_shadow(el_json_key(root, "shadow"), sheet, error) &&
           read_style(el_json_key(root, "style"), sheet, error) &&
           read_animations(el_json_key(root, "animations"), sheet, error) &&
           read_colour(el_json_key(root, "colour_key"), &sheet->colour_key, error) &&
           (el_json_present(frames)
                ? read_frames(frames, sheet, error)
                : el_json_require(el_json_key(root, "image"), error) && read_grid(grid, &sheet->grid, error));
}

bool el_description_is_for(ElJson root, const char *path) {
    const char *image = json_string_value(el_json_key(root, "image").value);
    return image && strcmp(el_path_name(image), el_path_name(path)) == 0 &&
           (el_json_present(el_json_key(root, "frames")) || el_json_present(el_json_key(root, "grid")));
}

/* Other programs' atlases have "frames" and "image" too, but keep the picture's name under "meta". */
bool el_description_resembles(const ElBuffer *text, ElError *error) {
    (void)error;
    const char *chars = (const char *)text->data;
    return strstr(chars, "\"image\"") && (strstr(chars, "\"frames\"") || strstr(chars, "\"cell\"")) &&
           !strstr(chars, "\"meta\"");
}

/* Whole numbers are written without a point. */
static json_t *plain_number(double number) {
    return number == floor(number) ? json_integer((json_int_t)number) : el_json_rounded(number, 4);
}

static json_t *describe_frame(const ElCut *cut) {
    ElRectangle area = cut->area;
    json_t *frame =
        el_json_with(json_object(), "rect", json_pack("[iiii]", area.x, area.y, area.width, area.height));
    frame = el_json_with(frame, "pivot",
                         json_pack("[oo]", plain_number(cut->pivot[0]), plain_number(cut->pivot[1])));
    if (cut->pose != EL_NO_POSE) {
        frame = el_json_with(frame, "pose", json_integer(cut->pose));
        frame = el_json_with(frame, "heading", plain_number(cut->heading));
    }
    frame = cut->copied ? el_json_with(frame, "copied", json_true()) : frame;
    return cut->flags == EL_ORDINARY_FLAGS ? frame : el_json_with(frame, "flags", json_integer(cut->flags));
}

static json_t *describe_animation(const ElAnimation *animation) {
    const ElAnimationStep *end = animation->steps + animation->step_count;
    bool by_pose = true;
    for (const ElAnimationStep *step = animation->steps; step < end; step++) {
        by_pose &= step->pose != EL_NO_POSE;
    }
    json_t *steps = json_array();
    json_t *times = json_array();
    for (const ElAnimationStep *step = animation->steps; step < end; step++) {
        steps = el_json_append(steps, json_integer(by_pose ? step->pose : step->frame));
        times = el_json_append(times, plain_number(1000 * step->seconds));
    }
    json_t *object = el_json_with(json_object(), "name", json_string(animation->name));
    object = el_json_with(object, "loop", json_string(LOOPS[animation->loop]));
    return el_json_with(el_json_with(object, by_pose ? "poses" : "frames", steps), "ms", times);
}

json_t *el_description_with_result(json_t *object, const ElSheet *sheet) {
    object = sheet->eye_level ? el_json_with(object, "eye_level", json_true()) : object;
    return isnan(sheet->ground[0] + sheet->ground[1])
               ? object
               : el_json_with(object, "ground",
                              json_pack("[oo]", el_json_rounded(sheet->ground[0], 2),
                                        el_json_rounded(sheet->ground[1], 2)));
}

bool el_description_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error) {
    const ElAnimations *animations = &sprite->store->animations;
    json_t *root = el_json_with(json_object(), "version", json_integer(VERSION));
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        if (sheet->common.files[plane]) {
            root = el_json_with(root, EL_PLANE_NAMES[plane],
                                el_json_text(el_path_name(sheet->common.files[plane])));
        }
    }
    root = el_json_with(root, "box", json_pack("[ii]", sheet->box[0], sheet->box[1]));
    root = sheet->texel_size == 1 ? root : el_json_with(root, "texel_size", json_integer(sheet->texel_size));
    root = sheet->turn_unknown ? el_json_with(root, "turn_unknown", json_true()) : root;
    root = sheet->unstyled ? el_json_with(root, "style", json_false()) : root;
    root = el_description_with_result(root, sheet);
    root =
        sheet->stored_tilt > 0 ? el_json_with(root, "stored_tilt", plain_number(sheet->stored_tilt)) : root;
    ElPixel colour = sheet->shadow.colour;
    root = el_json_with(root, "shadow",
                        sheet->shadow.kind == EL_SHADOW_COLOURED
                            ? json_pack("[iii]", colour.r, colour.g, colour.b)
                            : json_boolean(sheet->shadow.kind == EL_SHADOW_FIND));
    json_t *clips = animations->count > 0 ? json_array() : NULL;
    for (int i = 0; i < animations->count; i++) {
        clips = el_json_append(clips, describe_animation(&animations->items[i]));
    }
    root = animations->count > 0 ? el_json_with(root, "animations", clips) : root;
    json_t *frames = json_array();
    for (int i = 0; i < sheet->count; i++) {
        frames = el_json_append(frames, describe_frame(&sheet->cuts[i]));
    }
    el_json_print(el_json_with(root, "frames", frames), text);
    return el_buffer_check(text, error);
}
