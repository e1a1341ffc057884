#include "formats/sprites/flare.h"
#include "core/vector.h"

#include <math.h>
#include <string.h>

enum {
    MOST_IMAGES = 32,
    LONGEST_ID = 63,
    MOST_INCLUDES = 16, /* in all, which also ends a circle of them */
};

static const char INCLUDE[] = "INCLUDE ";
const char *const EL_FLARE_LOOPS[] = {
    [EL_LOOP_REPEAT] = "looped", [EL_LOOP_ONCE] = "play_once", [EL_LOOP_PING_PONG] = "back_forth"};

typedef struct Image {
    char id[LONGEST_ID + 1];
    const char *path;
} Image;

typedef struct Parser {
    ElSheet *sheet;
    const char *file; /* the one being read */
    int line;
    Image images[MOST_IMAGES];
    int image_count, image_lines;
    int cell[2], offset[2]; /* of a plain grid */
    int first_pose;         /* of the section */
    int first_cut;
    bool in_section, section_has_keys;
    char section[EL_LONGEST_LINE];
    /* As in the game, these hold until a later section sets them. */
    int position, length;          /* a plain grid's first column, and any section's indices */
    char image_id[LONGEST_ID + 1]; /* and its picture */
    double milliseconds;           /* of the whole animation; 0 if none was given */
    ElLoop loop;
    ElBuffer settings; /* the lines since the last animation that only the game reads */
    bool written_here; /* so that its picture is the one beside it, if there is one */
} Parser;

static bool fail(const Parser *parser, const char *cause, ElError *error) {
    return EL_FAIL(error, EL_ERROR_INPUT, "%s: line %d: %s", parser->file, parser->line, cause);
}

/* With no id, the first. */
static Image *find_image(Parser *parser, const char *id) {
    for (Image *image = parser->images; image < parser->images + parser->image_count; image++) {
        if (!id[0] || strcmp(image->id, id) == 0) {
            return image;
        }
    }
    return NULL;
}

/* A file that includes another gives it a new skin by naming an image again. */
static bool read_image(Parser *parser, char *value, ElError *error) {
    Image named = {0};
    char *comma = strpbrk(value, ",;");
    if (comma) {
        *comma++ = 0;
        snprintf(named.id, sizeof named.id, "%s", comma + strspn(comma, " \t"));
    }
    Image *image = find_image(parser, named.id);
    if (++parser->image_lines > MOST_IMAGES) {
        return fail(parser, "there are too many images", error);
    }
    ElSheet *sheet = parser->sheet;
    named.path = el_flare_find(sheet, value, parser->written_here, error);
    snprintf(sheet->form.picture_folder, sizeof sheet->form.picture_folder, "%.*s",
             (int)(el_sheet_last_part(value) - value), value);
    for (int i = 0; image && i < sheet->count; i++) {
        const char **file = &sheet->cuts[i].files[EL_PLANE_DIFFUSE];
        *file = *file == image->path ? named.path : *file;
    }
    *(image ? image : &parser->images[parser->image_count++]) = named;
    return named.path != NULL;
}

static const char *path_of(Parser *parser, const char *image_id) {
    const Image *image = find_image(parser, image_id);
    return image ? image->path : NULL;
}

/* `numbers` are those of a frame= line. */
static bool add_frame(Parser *parser, const int numbers[8], const char *path, ElError *error) {
    if (!path) {
        return fail(parser, "no image= line before this frame names its picture", error);
    }
    if (numbers[0] < 0 || numbers[0] >= EL_MAX_FRAMES - parser->first_pose || numbers[1] < 0 ||
        numbers[1] >= EL_FLARE_DIRECTIONS) {
        return fail(parser, "a frame's index cannot be negative or huge, and its direction is from 0 to 7",
                    error);
    }
    ElCut *cut = el_sheet_add(parser->sheet, error);
    if (!cut) {
        return false;
    }
    cut->files[EL_PLANE_DIFFUSE] = path;
    cut->whole = false;
    cut->area = (ElRectangle){numbers[2], numbers[3], numbers[4], numbers[5]};
    cut->pivot[0] = numbers[6];
    cut->pivot[1] = numbers[7];
    cut->pose = parser->first_pose + numbers[0];
    cut->heading = EL_FLARE_FIRST_HEADING + 360.0 / EL_FLARE_DIRECTIONS * numbers[1];
    return true;
}

/* An index with no frame= line shows nothing for its time. It gets empty frames, in the others' directions.
 */
static bool add_blanks(Parser *parser, int index_count, ElError *error) {
    ElSheet *sheet = parser->sheet;
    bool *present = el_allocate((size_t)index_count, sizeof *present, error);
    bool faced[EL_FLARE_DIRECTIONS] = {false};
    for (const ElCut *cut = sheet->cuts + parser->first_cut; present && cut < sheet->cuts + sheet->count;
         cut++) {
        present[cut->pose - parser->first_pose] = true;
        faced[(int)(cut->heading - EL_FLARE_FIRST_HEADING) * EL_FLARE_DIRECTIONS / 360] = true;
    }
    const char *path = sheet->cuts[parser->first_cut].files[EL_PLANE_DIFFUSE];
    bool ok = present != NULL;
    for (int i = 0; ok && i < index_count * EL_FLARE_DIRECTIONS; i++) {
        int numbers[8] = {i / EL_FLARE_DIRECTIONS, i % EL_FLARE_DIRECTIONS};
        ok = present[numbers[0]] || !faced[numbers[1]] || add_frame(parser, numbers, path, error);
    }
    free(present);
    return ok;
}

/* Each index is a step, and the steps share the section's time evenly. */
static bool add_animation(Parser *parser, int count, ElError *error) {
    ElSheet *sheet = parser->sheet;
    ElAnimation *animation = el_sheet_add_animation(sheet, parser->section, parser->loop, count, error);
    double each =
        parser->milliseconds > 0 ? fmax(parser->milliseconds / count, EL_SHORTEST_STEP) : EL_USUAL_STEP;
    for (int index = 0; animation && index < count; index++) {
        animation->steps[index] = (ElAnimationStep){parser->first_pose + index, EL_NO_FRAME, each / 1000};
    }
    el_buffer_u8(&parser->settings, 0);
    bool ok = animation && el_buffer_check(&parser->settings, error) &&
              el_paths_add(&sheet->form.texts, (const char *)parser->settings.data, error);
    el_buffer_free(&parser->settings);
    return ok;
}

static bool end_section(Parser *parser, ElError *error) {
    ElSheet *sheet = parser->sheet;
    const int *cell = parser->cell;
    bool plain = parser->section_has_keys && sheet->count == parser->first_cut && cell[0] > 0;
    for (int i = 0; plain && i < parser->length * EL_FLARE_DIRECTIONS; i++) {
        int index = i / EL_FLARE_DIRECTIONS;
        int direction = i % EL_FLARE_DIRECTIONS;
        int numbers[8] = {index,
                          direction,
                          (parser->position + index) * cell[0],
                          direction * cell[1],
                          cell[0],
                          cell[1],
                          parser->offset[0],
                          parser->offset[1]};
        if (!add_frame(parser, numbers, path_of(parser, parser->image_id), error)) {
            return false;
        }
        sheet->cuts[sheet->count - 1].needs_rows = direction > 0;
    }
    int index_count = sheet->count > parser->first_cut ? parser->length : 0;
    for (int i = parser->first_cut; i < sheet->count; i++) {
        index_count = el_max(index_count, sheet->cuts[i].pose + 1 - parser->first_pose);
    }
    bool ok = index_count == 0 ||
              (add_blanks(parser, index_count, error) && add_animation(parser, index_count, error));
    parser->first_cut = sheet->count;
    parser->first_pose += index_count;
    parser->section_has_keys = false;
    return ok;
}

static bool read_sizes(const Parser *parser, const char *value, int count, int *sizes, ElError *error) {
    bool ok = el_text_integers(&value, count, sizes) == count && value[0] == 0;
    for (int i = 0; ok && i < count; i++) {
        ok = abs(sizes[i]) <= 2 * EL_MAX_FRAME_SIDE;
    }
    return ok || fail(parser, count == 1 ? "expected a whole number" : "expected two whole numbers", error);
}

/* A number, or the game's name for it. */
static bool read_direction(const char **text, int *direction) {
    static const char *const NAMES[EL_FLARE_DIRECTIONS] = {"SW", "W", "NW", "N", "NE", "E", "SE", "S"};
    size_t length = strcspn(*text, ", \t");
    for (*direction = 0; *direction < EL_FLARE_DIRECTIONS; ++*direction) {
        if (length == strlen(NAMES[*direction]) && strncmp(*text, NAMES[*direction], length) == 0) {
            *text += length + strspn(*text + length, ", \t");
            return true;
        }
    }
    return el_text_integers(text, 1, direction) == 1;
}

static bool read_frame(Parser *parser, const char *value, ElError *error) {
    int numbers[8];
    bool ok = el_text_integers(&value, 1, numbers) == 1 && read_direction(&value, &numbers[1]) &&
              el_text_integers(&value, 6, &numbers[2]) == 6;
    return ok ? add_frame(parser, numbers, path_of(parser, value), error)
              : fail(parser, "expected frame=index,direction,x,y,width,height,pivot_x,pivot_y", error);
}

/* Inside a section, image= picks a picture by its id, unless it names a file. */
static bool choose_image(Parser *parser, char *value, ElError *error) {
    if (parser->in_section && find_image(parser, value)) {
        snprintf(parser->image_id, sizeof parser->image_id, "%s", value);
        return true;
    }
    return !parser->in_section || strchr(value, '.')
               ? read_image(parser, value, error)
               : fail(parser, "no image= line before this gives a picture that id", error);
}

static bool read_setting(Parser *parser, const char *key, char *value, ElError *error) {
    parser->section_has_keys = true;
    if (strcmp(key, "image") == 0) {
        return choose_image(parser, value, error);
    }
    for (char *at = strchr(value, ';'); at; at = strchr(at, ';')) {
        *at = ',';
    }
    if (strcmp(key, "frame") == 0) {
        return read_frame(parser, value, error);
    }
    if (strcmp(key, "render_size") == 0 || strcmp(key, "render_offset") == 0) {
        return read_sizes(parser, value, 2, strcmp(key, "render_size") == 0 ? parser->cell : parser->offset,
                          error);
    }
    if (strcmp(key, "position") == 0 || strcmp(key, "frames") == 0) {
        return read_sizes(parser, value, 1,
                          strcmp(key, "position") == 0 ? &parser->position : &parser->length, error);
    }
    if (strcmp(key, "duration") == 0) { /* as in the game, any unit but "s" is milliseconds */
        char *unit = NULL;
        double number = (double)strtol(value, &unit, 10);
        parser->milliseconds =
            fmin(strcmp(unit + strspn(unit, " \t"), "s") == 0 ? 1000 * number : number, EL_LONGEST_STEP);
    } else if (strcmp(key, "type") != 0) {
        el_buffer_print(&parser->settings, "%s=%s\n", key, value);
    }
    for (ElLoop loop = 0; strcmp(key, "type") == 0 && loop <= EL_LOOP_PING_PONG; loop++) {
        parser->loop = strcmp(value, EL_FLARE_LOOPS[loop]) == 0 ? loop : parser->loop;
    }
    return true;
}

static bool read_text(Parser *parser, const char *file, ElReader text, ElError *error);

static bool include(Parser *parser, const char *name, ElError *error) {
    ElSheet *sheet = parser->sheet;
    if (sheet->includes.count == MOST_INCLUDES) {
        return fail(parser, "too many files are included; does one include itself?", error);
    }
    const char *path = el_flare_find(sheet, name, parser->written_here, error);
    if (path && el_path_kind(path) != EL_PATH_FILE) {
        return fail(parser, "the file to include is neither in the mod's folder nor beside this one", error);
    }
    const char *outer_file = parser->file;
    int outer_line = parser->line;
    ElBuffer text = {0};
    bool ok = path && el_paths_add(&sheet->includes, path, error) &&
              el_file_read(path, EL_LARGEST_TEXT, &text, error) &&
              read_text(parser, path, (ElReader){.data = text.data, .size = text.size}, error);
    el_buffer_free(&text);
    parser->file = outer_file;
    parser->line = outer_line;
    return ok;
}

static bool read_line(Parser *parser, char *line, ElError *error) {
    if (strncmp(line, INCLUDE, strlen(INCLUDE)) == 0) {
        const char *name = line + strlen(INCLUDE);
        return include(parser, name + strspn(name, " \t"), error);
    }
    if (line[0] == '[') {
        parser->in_section = true;
        bool ok = end_section(parser, error);
        snprintf(parser->section, sizeof parser->section, "%.*s", (int)strcspn(line + 1, "]"), line + 1);
        return ok;
    }
    parser->written_here |= strcmp(line, EL_FLARE_WRITTEN) == 0;
    parser->sheet->eye_level |= strcmp(line, EL_FLARE_EYE_LEVEL) == 0;
    char *equals = strchr(line, '=');
    if (line[0] == '#' || !equals) {
        return true;
    }
    line[strcspn(line, " \t=")] = 0;
    return read_setting(parser, line, equals + 1 + strspn(equals + 1, " \t"), error);
}

static bool read_text(Parser *parser, const char *file, ElReader text, ElError *error) {
    char line[EL_LONGEST_LINE];
    parser->file = file;
    parser->line = 0;
    bool ok = el_text_start(&text, file, error);
    while (ok && el_text_line(&text, line)) {
        parser->line++;
        ok = read_line(parser, line, error);
    }
    return ok;
}

bool el_flare_parse(const uint8_t *text, size_t size, ElSheet *sheet, ElError *error) {
    Parser parser = {.sheet = sheet};
    bool ok = read_text(&parser, sheet->name, (ElReader){.data = text, .size = size}, error) &&
              end_section(&parser, error) &&
              (sheet->count > 0 ||
               EL_FAIL(error, EL_ERROR_INPUT, "%s: is not a Flare animation: it has no frames", sheet->name));
    el_buffer_free(&parser.settings);
    return ok;
}

static bool has_key(const char *line, const char *const *keys) {
    size_t length = strcspn(line, " \t=");
    while (*keys && (length != strlen(*keys) || strncmp(line, *keys, length) != 0)) {
        keys++;
    }
    return *keys != NULL;
}

/* A mod's other texts include files too, but they have keys that a new skin for an animation has not. */
bool el_flare_resembles(const ElBuffer *text, ElError *error) {
    static const char *const FRAME_KEYS[] = {"frame", "render_size", NULL};
    static const char *const SKIN_KEYS[] = {"image",         "blend_mode",   "alpha_mod", "color_mod",
                                            "render_offset", "position",     "frames",    "duration",
                                            "type",          "active_frame", NULL};
    ElReader reader = {.data = text->data, .size = text->size};
    bool frames = false;
    bool includes = false;
    bool other_keys = false;
    char line[EL_LONGEST_LINE];
    el_text_start(&reader, "", error);
    while (el_text_line(&reader, line)) {
        bool setting = line[0] != '#' && strchr(line, '=');
        frames |= setting && has_key(line, FRAME_KEYS);
        other_keys |= setting && !has_key(line, SKIN_KEYS);
        includes |= strncmp(line, INCLUDE, strlen(INCLUDE)) == 0;
    }
    return frames || (includes && !other_keys);
}
