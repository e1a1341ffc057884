/* What tags and frame names, such as "walk_ne" and "knight/WalkNorthEast0003.png", say of a frame. */
#include "formats/sprites/aseprite.h"
#include "formats/sprites/headings.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_NAME = 255 /* bytes; the rest of a longer one is not read */
};

static const char SEPARATORS[] = " _-./\\()[]#:";

/* What is left of a name as its parts are taken out. */
typedef struct Name {
    char text[LONGEST_NAME + 1];
    char heading[sizeof(ElLabel){0}.heading];
    double value; /* of the heading; NAN if it has none */
} Name;

/* Whether a word starts or ends at `at`: by a separator, a capital, or a change between letters and digits.
 */
static bool is_boundary(const char *text, size_t at) {
    unsigned char before = at > 0 ? (unsigned char)text[at - 1] : 0;
    unsigned char after = (unsigned char)text[at];
    return strchr(SEPARATORS, before) || strchr(SEPARATORS, after) || (islower(before) && isupper(after)) ||
           !isdigit(before) != !isdigit(after);
}

static void trim(char *text) {
    size_t end = strlen(text);
    while (end > 0 && strchr(SEPARATORS, text[end - 1])) {
        text[--end] = 0;
    }
    size_t start = strspn(text, SEPARATORS);
    memmove(text, text + start, end - start + 1);
}

/* Takes out the last words that `read` gives a value for, and copies them to `taken`, which has a label's
 * room. */
static double take_last(char *text, double (*read)(const char *text, size_t length), char *taken) {
    size_t longest = sizeof(ElLabel){0}.heading - 1;
    for (size_t end = strlen(text); end > 0; end--) {
        for (size_t start = end > longest ? end - longest : 0; is_boundary(text, end) && start < end;
             start++) {
            double value = is_boundary(text, start) ? read(text + start, end - start) : NAN;
            if (!isnan(value)) {
                snprintf(taken, longest + 1, "%.*s", (int)(end - start), text + start);
                end += text[end] && strchr(SEPARATORS, text[end]);
                memmove(text + start, text + end, strlen(text + end) + 1);
                trim(text);
                return value;
            }
        }
    }
    return NAN;
}

static Name parse_name(const char *text, size_t length, bool numbered) {
    Name name = {0};
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, text);
    name.value = take_last(name.text, numbered ? el_heading_number : el_compass_heading, name.heading);
    return name;
}

static Name parse_frame_name(const char *text, double *number) {
    const char *extension = el_path_extension(text);
    bool real = strlen(extension) > strlen(".ne") && isalpha((unsigned char)extension[1]) &&
                isnan(el_compass_heading(extension + 1, strlen(extension + 1)));
    Name name = parse_name(text, real ? (size_t)(extension - text) : strlen(text), false);
    *number = take_last(name.text, el_heading_number, (char[sizeof name.heading]){0});
    return name;
}

typedef struct Tag {
    const char *text;
    Name name;
    int from, to;
    ElLoop loop;
    bool backwards;
} Tag;

static bool read_tag(ElJson json, int frames, Tag *tag, ElError *error) {
    static const char *const WAYS[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};
    int way = 0;
    tag->text = "";
    bool ok = el_json_string(el_json_key(json, "name"), &tag->text, error) &&
              el_json_require(el_json_key(json, "from"), error) &&
              el_json_require(el_json_key(json, "to"), error) &&
              el_json_integer(el_json_key(json, "from"), 0, frames - 1, &tag->from, error) &&
              el_json_integer(el_json_key(json, "to"), tag->from, frames - 1, &tag->to, error) &&
              el_json_choice(el_json_key(json, "direction"), WAYS, &way, error);
    tag->backwards = way % 2 == 1;
    tag->loop = way >= 2                                       ? EL_LOOP_PING_PONG
                : el_json_present(el_json_key(json, "repeat")) ? EL_LOOP_ONCE
                                                               : EL_LOOP_REPEAT;
    tag->name = parse_name(tag->text, strlen(tag->text), false);
    return ok;
}

/* The shortest tag over the frame, of those with a heading or of those without. */
static const Tag *tag_over(const Tag *tags, int count, int frame, bool with_heading) {
    const Tag *best = NULL;
    for (const Tag *tag = tags; tag < tags + count; tag++) {
        if (tag->from <= frame && frame <= tag->to && !isnan(tag->name.value) == with_heading &&
            (!best || tag->to - tag->from < best->to - best->from)) {
            best = tag;
        }
    }
    return best;
}

/* Tags outrank the frame's name. A tag that is only a heading takes its animation from another. */
static bool name_cut(const Tag *tags, int tag_count, const char *text, ElCut *cut, ElSheet *sheet,
                     ElError *error) {
    int frame = cut->label.entry;
    const Tag *turning = tag_over(tags, tag_count, frame, true);
    const Tag *plain = tag_over(tags, tag_count, frame, false);
    const Tag *tag = turning && (*turning->name.text || !plain) ? turning : plain;
    double number = NAN;
    Name own = parse_frame_name(text, &number);
    const Name *heading = turning ? &turning->name : &own;
    const char *animation = tag ? tag->name.text : own.text;
    memcpy(cut->label.heading, heading->heading, sizeof cut->label.heading);
    cut->naming.heading = heading->value;
    cut->naming.is_number = isdigit((unsigned char)heading->heading[0]);
    cut->naming.step = tag || isnan(number) ? frame : number;
    cut->naming.loop = tag ? tag->loop : EL_LOOP_REPEAT;
    cut->naming.backwards = tag && tag->backwards;
    return el_sheet_name_animation(sheet, animation, strlen(animation), &cut->naming.animation, error);
}

bool el_aseprite_name(ElJson list, const ElAsepriteEntry *entries, ElSheet *sheet, ElError *error) {
    int count = 0;
    Tag *tags = el_json_array(list, 0, EL_MAX_ANIMATIONS, &count, error)
                    ? el_allocate((size_t)count, sizeof *tags, error)
                    : NULL;
    bool ok = tags != NULL;
    bool any_compass = false;
    for (int i = 0; ok && i < count; i++) {
        ok = read_tag(el_json_item(list, i), sheet->count, &tags[i], error);
        any_compass |= !isnan(tags[i].name.value);
    }
    for (int i = 0; ok && !any_compass && i < sheet->count; i++) {
        any_compass = !isnan(parse_frame_name(entries[i].name, &(double){0}).value);
    }
    for (int i = 0; ok && !any_compass && i < count; i++) { /* only then is "attack_2" a direction */
        tags[i].name = parse_name(tags[i].text, strlen(tags[i].text), true);
    }
    for (int i = 0; ok && i < sheet->count; i++) {
        ok = name_cut(tags, count, entries[i].name, &sheet->cuts[i], sheet, error);
    }
    free(tags);
    return ok;
}
