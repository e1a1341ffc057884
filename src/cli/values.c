/* Reading an option's value. */
#include "console.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int find_word(const char *words, const char *text) {
    for (int index = 0; words && *words; index++) {
        size_t length = strcspn(words, "|");
        size_t same = 0;
        while (same < length && tolower((unsigned char)words[same]) == tolower((unsigned char)text[same])) {
            same++;
        }
        if (same == length && !text[length]) {
            return index;
        }
        words += length + (words[length] == '|');
    }
    return NO_WORD;
}

static bool read_number(const Option *option, const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end > text && !*end && *number >= option->low && *number <= option->high &&
           (option->kind == VALUE_NUMBER || *number == floor(*number));
}

/* Steps over a whole number from `low` to `high`, and the spaces around it. */
static bool read_whole(const char **text, double low, double high, int *whole) {
    char *end = NULL;
    long number = strtol(*text, &end, 10);
    bool ok = end > *text && (double)number >= low && (double)number <= high;
    *whole = ok ? (int)number : 0;
    *text = end + strspn(end, " ");
    return ok;
}

static bool read_directions(const char *text, uint64_t *directions) {
    for (int direction = 0; read_whole(&text, 0, EL_MAX_DIRECTIONS - 1, &direction); text++) {
        *directions |= BIT(direction);
        if (*text != ',') {
            return !*text;
        }
    }
    return false;
}

int read_ranges(const char *text, ElFrameRange *ranges) {
    ElFrameRange range;
    for (int count = 0; read_whole(&text, 0, LAST_FRAME, &range.first); count++, text++) {
        range.last = range.first;
        bool spans = *text == '-';
        text += spans;
        if (spans && !read_whole(&text, range.first, LAST_FRAME, &range.last)) {
            return 0;
        }
        if (ranges) {
            ranges[count] = range;
        }
        if (*text != ',') {
            return *text ? 0 : count + 1;
        }
    }
    return 0;
}

static bool read_size(const Option *option, const char *text, Value *value) {
    if (!read_whole(&text, option->low, option->high, &value->width) ||
        tolower((unsigned char)*text) != 'x') {
        return false;
    }
    text++;
    return read_whole(&text, option->low, option->high, &value->height) && !*text;
}

static void describe_number(const Option *option, const char *text, char *wanted, size_t room) {
    char range[48] = "";
    if (option->high < DBL_MAX) {
        snprintf(range, sizeof range, " from %g to %g", option->low, option->high);
    }
    bool whole = option->kind == VALUE_INTEGER;
    snprintf(wanted, room, "a %snumber%s%s", whole ? "whole " : "", range,
             !whole && strchr(text, ',') ? " (with a point, not a comma)" : "");
}

/* Says in `wanted` what it would have taken. */
static bool read_value(const Option *option, const char *text, Value *value, char *wanted, size_t room) {
    switch (option->kind) {
    case VALUE_WORD:
        return false;
    case VALUE_FRAMES:
        snprintf(wanted, room, "frames' numbers, as in 16,33-35");
        return read_ranges(text, NULL) > 0;
    case VALUE_INTEGER:
    case VALUE_NUMBER:
        describe_number(option, text, wanted, room);
        return read_number(option, text, &value->number);
    case VALUE_DIRECTIONS:
        snprintf(wanted, room, "directions from 0 to %d, as in 3,8,13", EL_MAX_DIRECTIONS - 1);
        return read_directions(text, &value->directions);
    case VALUE_SIZE:
        snprintf(wanted, room, "a width and a height of up to %g, as in 64x48", option->high);
        return read_size(option, text, value);
    case VALUE_COLOUR:
        snprintf(wanted, room, "a colour, as in 2060ff");
        return el_colour_parse(text, &value->colour);
    default:
        snprintf(wanted, room, "a path");
        return *text || option->kind == VALUE_OPTIONAL_OUTPUT;
    }
}

bool parse_value(const Option *option, const char *text, Value *value, ElError *error) {
    *value = (Value){.option = option, .text = text, .word = find_word(option->words, text)};
    char wanted[96] = "";
    return value->word != NO_WORD || read_value(option, text, value, wanted, sizeof wanted) ||
           FAIL(error, EL_ERROR_USAGE, "--%s takes %s%s%s, not \"%s\"", option->name, wanted,
                *wanted && option->words ? ", or " : "", option->words ? option->words : "", text);
}
