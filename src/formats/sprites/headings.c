#include "formats/sprites/headings.h"

#include "core/vector.h"

#include <ctype.h>
#include <string.h>

enum {
    FEWEST_DIRECTIONS = 4, /* "get_up" and "lie_down" are no turntable */
    ROUND_ANGLE = 15,      /* degrees; numbers that count directions or 256ths are not all multiples of it */
};

/* Takes `word` off the front of the text, in either case. */
static bool take_word(const char **text, const char *end, const char *word) {
    const char *at = *text;
    while (*word && at < end && tolower((unsigned char)*at) == *word) {
        at++, word++;
    }
    *text = *word ? *text : at;
    return !*word;
}

double el_compass_heading(const char *text, size_t length) {
    static const char *const WORDS[][4] = {{"north", "south", "east", "west"},
                                           {"up", "down", "right", "left"},
                                           {"back", "front", "right", "left"},
                                           {"n", "s", "e", "w"}};
    const char *end = text + length;
    for (size_t family = 0; family < sizeof WORDS / sizeof *WORDS; family++) {
        const char *const *words = WORDS[family];
        const char *at = text;
        int away = take_word(&at, end, words[0]) ? 1 : take_word(&at, end, words[1]) ? -1 : 0;
        at += away != 0 && at + 1 < end && (*at == '_' || *at == '-' || *at == ' ');
        int right = take_word(&at, end, words[2]) ? 1 : take_word(&at, end, words[3]) ? -1 : 0;
        if (at == end && length > 0) {
            static const double HEADINGS[3][3] = {{225, 180, 135}, {270, NAN, 90}, {315, 0, 45}};
            return HEADINGS[away + 1][right + 1];
        }
    }
    return NAN;
}

double el_heading_number(const char *text, size_t length) {
    double digits = 0;
    double divisor = 0; /* until the point */
    for (size_t i = 0; i < length; i++) {
        if (isdigit((unsigned char)text[i])) {
            digits = 10 * digits + (text[i] - '0');
            divisor *= 10;
        } else if (text[i] == '.' && divisor == 0 && i > 0 && i + 1 < length) {
            divisor = 1;
        } else {
            return NAN;
        }
    }
    return length > 0 && length < sizeof(ElLabel){0}.heading ? digits / fmax(divisor, 1) : NAN;
}

static double turned(const ElGrid *grid, double degrees) {
    return grid->first + (grid->turn == EL_TURN_COUNTER_CLOCKWISE ? -degrees : degrees);
}

double el_grid_heading(const ElGrid *grid, int direction, int directions) {
    return turned(grid, (grid->half_turn ? 180.0 / (directions - 1) : 360.0 / directions) * direction);
}

bool el_sheet_name_animation(ElSheet *sheet, const char *name, size_t length, int *number, ElError *error) {
    ElPaths *names = &sheet->names;
    for (*number = names->count - 1; *number >= 0; --*number) {
        if (strncmp(names->items[*number], name, length) == 0 && names->items[*number][length] == 0) {
            return true;
        }
    }
    *number = names->count;
    return (names->count < EL_MAX_ANIMATIONS ||
            EL_FAIL(error, EL_ERROR_INPUT, "%s: has more than the limit of %d animations", sheet->name,
                    EL_MAX_ANIMATIONS)) &&
           el_paths_take(names, el_string_print(error, "%.*s", (int)length, name), error);
}

/* The different numbers that stand for headings, ascending. */
typedef struct Numbers {
    int count;
    double values[EL_MAX_DIRECTIONS + 1];
} Numbers;

static int rank_of(const Numbers *numbers, double value) {
    int rank = 0;
    while (rank < numbers->count && numbers->values[rank] < value) {
        rank++;
    }
    return rank;
}

static Numbers list_numbers(const ElSheet *sheet) {
    Numbers numbers = {0};
    for (int i = 0; i < sheet->count && numbers.count <= EL_MAX_DIRECTIONS; i++) {
        double value = sheet->cuts[i].naming.heading;
        int rank = rank_of(&numbers, value);
        if (sheet->cuts[i].naming.is_number && (rank == numbers.count || numbers.values[rank] != value)) {
            memmove(&numbers.values[rank + 1], &numbers.values[rank],
                    (size_t)(numbers.count++ - rank) * sizeof value);
            numbers.values[rank] = value;
        }
    }
    return numbers;
}

static bool are_degrees(const Numbers *numbers) {
    double span = numbers->values[numbers->count - 1] - numbers->values[0];
    bool round = true;
    bool fractions = false;
    for (int i = 1; i < numbers->count; i++) {
        round &= fmod(numbers->values[i] - numbers->values[0], ROUND_ANGLE) == 0;
        fractions |= numbers->values[i] != floor(numbers->values[i]);
    }
    return span == 180 || (span > 180 && span < 360 && (round || fractions));
}

/* Angles that were rounded to whole numbers differ by one from gap to gap. */
static bool check_spacing(const ElSheet *sheet, const Numbers *numbers, ElError *error) {
    double least = INFINITY;
    for (int i = 1; i < numbers->count; i++) {
        least = fmin(least, numbers->values[i] - numbers->values[i - 1]);
    }
    for (int i = 1; i < numbers->count; i++) {
        if (numbers->values[i] - numbers->values[i - 1] >= 1.5 * least) {
            return EL_FAIL(error, EL_ERROR_INPUT, "%s: a heading is missing between %g and %g", sheet->name,
                           numbers->values[i - 1], numbers->values[i]);
        }
    }
    return true;
}

static bool set_headings(ElSheet *sheet, ElError *error) {
    Numbers numbers = list_numbers(sheet);
    if (numbers.count > EL_MAX_DIRECTIONS) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: has more than the limit of %d headings", sheet->name,
                       EL_MAX_DIRECTIONS);
    }
    bool degrees = numbers.count > 0 && !sheet->grid.half_turn && are_degrees(&numbers);
    for (ElCut *cut = sheet->cuts; cut < sheet->cuts + sheet->count; cut++) {
        double value = cut->naming.heading;
        cut->heading =
            !cut->naming.is_number ? value
            : degrees              ? turned(&sheet->grid, value - numbers.values[0])
                      : el_grid_heading(&sheet->grid, rank_of(&numbers, value), el_max(numbers.count, 2));
    }
    sheet->turn_unknown = numbers.count > 0 && sheet->grid.turn == EL_TURN_UNKNOWN;
    return degrees || check_spacing(sheet, &numbers, error);
}

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static double heading_key(const ElCut *cut) {
    return isnan(cut->naming.heading) ? -1 : cut->naming.heading;
}

/* Each animation's frames come heading by heading, and each heading's step by step. */
static int by_name(const void *first, const void *second) {
    const ElCut *a = first;
    const ElCut *b = second;
    int order = a->naming.animation - b->naming.animation;
    order = order != 0 ? order : compare(heading_key(a), heading_key(b));
    order = order != 0 ? order : compare(a->naming.step, b->naming.step);
    return order != 0 ? order : a->naming.place - b->naming.place;
}

static int by_place(const void *first, const void *second) {
    return ((const ElCut *)first)->naming.place - ((const ElCut *)second)->naming.place;
}

/* The cuts from `first` on that have its animation and heading. */
static int run_length(const ElSheet *sheet, const ElCut *first) {
    const ElCut *cut = first;
    while (cut < sheet->cuts + sheet->count && cut->naming.animation == first->naming.animation &&
           heading_key(cut) == heading_key(first)) {
        cut++;
    }
    return (int)(cut - first);
}

typedef struct Arranging {
    ElSheet *sheet;
    int poses, frames; /* so far */
} Arranging;

/* Cells that are blank in every direction only fill up a sheet's last row. */
static int steps_drawn(const ElCut *cuts, int steps, int directions) {
    int drawn = 1;
    for (int i = 0; i < steps * directions; i++) {
        drawn = cuts[i].naming.blank ? drawn : el_max(drawn, i % steps + 1);
    }
    return drawn;
}

/* The cuts are `directions` runs of `steps`. */
static bool add_animation(Arranging *arranging, ElCut *cuts, int steps, int directions, ElError *error) {
    ElSheet *sheet = arranging->sheet;
    int drawn = steps_drawn(cuts, steps, directions);
    for (int i = 0; i < steps * directions; i++) {
        int step = i % steps;
        cuts[i].pose = directions > 1 ? arranging->poses + step : EL_NO_POSE;
        cuts[i].heading = directions > 1 ? cuts[i].heading : 0;
        cuts[i].naming.place =
            step < drawn ? arranging->frames + step * directions + i / steps : EL_MAX_FRAMES;
    }
    arranging->poses += directions > 1 ? drawn : 0;
    arranging->frames += drawn * directions;
    const char *stem = sheet->names.items[cuts->naming.animation];
    const char *heading = directions > 1 ? "" : cuts->label.heading;
    char *name = el_string_print(error, "%s%s%s", *stem ? stem : "default", *heading ? "_" : "", heading);
    ElAnimation *animation =
        name ? el_sheet_add_animation(sheet, name, cuts->naming.loop, drawn, error) : NULL;
    for (int i = 0; animation && i < drawn; i++) {
        const ElNaming *step = &cuts[cuts->naming.backwards ? drawn - 1 - i : i].naming;
        animation->steps[i] = (ElAnimationStep){.frame = step->place, .seconds = step->milliseconds / 1000};
    }
    free(name);
    return animation != NULL;
}

static int count_directions(const ElSheet *sheet, const ElCut *first) {
    int count = 0;
    for (const ElCut *cut = first; cut < sheet->cuts + sheet->count && count <= EL_MAX_DIRECTIONS &&
                                   cut->naming.animation == first->naming.animation;
         cut += run_length(sheet, cut)) {
        count++;
    }
    return isnan(first->naming.heading) || count < FEWEST_DIRECTIONS ? 1 : count;
}

static bool check_runs(const ElSheet *sheet, const ElCut *first, int steps, int directions, ElError *error) {
    const char *name = sheet->names.items[first->naming.animation];
    for (const ElCut *cut = first; cut < first + steps * directions; cut += steps) {
        int own = run_length(sheet, cut);
        if (own != steps) {
            return EL_FAIL(error, EL_ERROR_INPUT, "%s: %s%sheading %s has %d frames, but %s has %d",
                           sheet->name, name, *name ? ": " : "", cut->label.heading, own,
                           first->label.heading, steps);
        }
    }
    return true;
}

bool el_sheet_arrange(ElSheet *sheet, ElError *error) {
    for (int i = 0; i < sheet->count; i++) {
        sheet->cuts[i].naming.place = i;
    }
    qsort(sheet->cuts, (size_t)sheet->count, sizeof *sheet->cuts, by_name);
    Arranging arranging = {.sheet = sheet};
    bool ok = set_headings(sheet, error);
    for (ElCut *first = sheet->cuts; ok && first < sheet->cuts + sheet->count;) {
        int steps = run_length(sheet, first);
        int directions = count_directions(sheet, first);
        ok = check_runs(sheet, first, steps, directions, error) &&
             add_animation(&arranging, first, steps, directions, error);
        first += ok ? steps * directions : 0;
    }
    if (!ok) {
        return false;
    }
    qsort(sheet->cuts, (size_t)sheet->count, sizeof *sheet->cuts, by_place);
    sheet->count = arranging.frames;
    return arranging.poses > 0 ||
           EL_FAIL(error, EL_ERROR_INPUT,
                   "%s: nothing in it has %d directions or more, named as in walk_n, walk_ne and walk_e",
                   sheet->name, FEWEST_DIRECTIONS);
}
