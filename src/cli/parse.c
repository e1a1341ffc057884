/* From the command line's words to Arguments. */
#include "console.h"

#include <string.h>

enum {
    LONGEST_NAME = 32
};

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other. */
static int edit_distance(const char *typed, const char *name) {
    int rows = (int)strlen(typed);
    int columns = (int)strlen(name);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME) {
        return LONGEST_NAME;
    }
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i == 0 || j == 0 ? i + j : cost[i - 1][j - 1] + (typed[i - 1] != name[j - 1]);
            best = i > 0 && cost[i - 1][j] < best ? cost[i - 1][j] + 1 : best;
            best = j > 0 && cost[i][j - 1] < best ? cost[i][j - 1] + 1 : best;
            bool swapped = i > 1 && j > 1 && typed[i - 1] == name[j - 2] && typed[i - 2] == name[j - 1];
            cost[i][j] = swapped && cost[i - 2][j - 2] < best ? cost[i - 2][j - 2] + 1 : best;
        }
    }
    return cost[rows][columns];
}

typedef struct Suggestion {
    const char *name; /* NULL while none is near enough */
    int distance;
} Suggestion;

/* Near enough is one slip in three letters, or one being the start of the other. */
static void suggest(Suggestion *best, const char *typed, const char *name) {
    int distance = edit_distance(typed, name);
    size_t shared = strlen(typed) < strlen(name) ? strlen(typed) : strlen(name);
    bool near = 3 * distance <= (int)strlen(name) || (shared > 1 && strncmp(typed, name, shared) == 0);
    if (near && (!best->name || distance < best->distance)) {
        *best = (Suggestion){name, distance};
    }
}

static bool find_command(const char *word, Arguments *arguments, ElError *error) {
    Suggestion best = {0};
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        if (strcmp(word, command->name) == 0) {
            arguments->command = command;
            return true;
        }
        suggest(&best, word, command->name);
    }
    if (word[0] == '-') {
        suggest(&best, word, "--help");
        suggest(&best, word, "--version");
    } else if (!best.name && el_path_kind(word) != EL_PATH_MISSING) {
        return FAIL(error, EL_ERROR_USAGE, "a command comes first, as in: eyelevel build %s -o OUT", word);
    }
    if (best.name) {
        return FAIL(error, EL_ERROR_USAGE, "there is no command \"%s\"; did you mean %s?", word, best.name);
    }
    return FAIL(error, EL_ERROR_USAGE, "there is no command \"%s\"%s", word,
                word[0] == '-' ? "; options come after the command" : "");
}

static const Option *find_option(const Command *command, const char *word, ElError *error) {
    bool is_long = word[1] == '-';
    char name[LONGEST_NAME + 2];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 1 + is_long, "="), word + 1 + is_long);
    bool elsewhere = false;
    Suggestion best = {0};
    const Option *by_letter = NULL;
    for (const Option *option = OPTIONS; option->name; option++) {
        bool named = strcmp(name, option->name) == 0;
        elsewhere |= named && is_long;
        if (takes(command, option)) {
            if (named && is_long) {
                return option;
            }
            by_letter = !is_long && option->letter == name[0] ? option : by_letter;
            suggest(&best, name, option->name);
        }
    }
    /* -json is a slip, and no count of jobs. */
    if (by_letter && (!best.name || best.distance > 0) && (by_letter->kind != VALUE_NONE || !name[1])) {
        return by_letter;
    }
    if (elsewhere) {
        set_error(error, EL_ERROR_USAGE, "--%s does not apply to %s", name, command->name);
    } else if (best.name) {
        set_error(error, EL_ERROR_USAGE, "there is no option %s; did you mean --%s?", word, best.name);
    } else {
        set_error(error, EL_ERROR_USAGE, "there is no option %s", word);
    }
    return NULL;
}

/* A lone dash is a path, and a negative number is a value. */
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

/* The value in --name=value, -o=value or -ovalue. */
static const char *attached_value(const char *word) {
    if (word[1] != '-') {
        return word[2] ? word + 2 + (word[2] == '=') : NULL;
    }
    const char *sign = strchr(word, '=');
    return sign ? sign + 1 : NULL;
}

static bool take_option(const ElPaths *words, int *at, Arguments *arguments, ElError *error) {
    const Option *option = find_option(arguments->command, words->items[*at], error);
    if (!option) {
        return false;
    }
    const char *text = attached_value(words->items[*at]);
    Value *value = &arguments->values[option->id];
    if (option->kind == VALUE_NONE) {
        value->option = option;
        return !text || FAIL(error, EL_ERROR_USAGE, "--%s takes no value", option->name);
    }
    if (!text && *at + 1 < words->count && !is_option(words->items[*at + 1])) {
        text = words->items[++*at];
    }
    if (!text && option->kind != VALUE_OPTIONAL_OUTPUT) {
        return FAIL(error, EL_ERROR_USAGE, "--%s needs a value: %s", option->name, option->value_name);
    }
    text = text ? text : "";
    if (value->option && strcmp(value->text, text) != 0) {
        return FAIL(error, EL_ERROR_USAGE, "--%s is given twice: %s and %s", option->name, value->text, text);
    }
    return parse_value(option, text, value, error);
}

static const Option *first_given(const Arguments *arguments, uint64_t options) {
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (options & BIT(id) && given(arguments, id)) {
            return arguments->values[id].option;
        }
    }
    return NULL;
}

bool refuse_options(const Arguments *arguments, uint64_t options, const char *objection, ElError *error) {
    const Option *option = first_given(arguments, options);
    return !option || FAIL(error, EL_ERROR_USAGE, "--%s %s", option->name, objection);
}

static bool check_option(const Arguments *arguments, const Value *value, ElError *error) {
    const Option *option = value->option;
    const Option *excluded = first_given(arguments, option->excludes);
    if (excluded) {
        return FAIL(error, EL_ERROR_USAGE, "--%s cannot go with --%s", option->name, excluded->name);
    }
    if (option->needs && !first_given(arguments, option->needs)) {
        const Option *needed = OPTIONS;
        while (!(option->needs & BIT(needed->id))) {
            needed++;
        }
        return FAIL(error, EL_ERROR_USAGE, "--%s needs --%s %s", option->name, needed->name,
                    needed->value_name);
    }
    if (option->kind == VALUE_OUTPUT && is_standard_output(value->text)) {
        if (arguments->json) {
            return FAIL(error, EL_ERROR_USAGE, "--%s and --json cannot both have standard output",
                        option->name);
        }
        if (el_is_terminal(stdout) && arguments->command != &COMMANDS[CALIBRATE]) {
            return FAIL(error, EL_ERROR_USAGE, "--%s %s would fill the terminal; pipe it, or name a file",
                        option->name, value->text);
        }
    }
    return true;
}

static bool check_arguments(const Arguments *arguments, ElError *error) {
    const Command *command = arguments->command;
    const ElPaths *inputs = &arguments->inputs;
    if (inputs->count == 0) {
        return FAIL(error, EL_ERROR_USAGE, "no input is given: eyelevel %s %s", command->name,
                    command->usage);
    }
    if (command->needs_output && !given(arguments, OPT_OUTPUT)) {
        return FAIL(error, EL_ERROR_USAGE, "no output is given: eyelevel %s %s", command->name,
                    command->usage);
    }
    if (inputs->count > command->most_inputs) {
        return FAIL(error, EL_ERROR_USAGE, "\"%s\" is one input too many: eyelevel %s %s",
                    inputs->items[command->most_inputs], command->name, command->usage);
    }
    for (int i = 0; i < inputs->count; i++) {
        if (!*inputs->items[i] || strcmp(inputs->items[i], "-") == 0) {
            return FAIL(error, EL_ERROR_USAGE, "an input must have a name; a pipe's is /dev/stdin");
        }
    }
    for (const Value *value = arguments->values; value < arguments->values + OPTION_COUNT; value++) {
        if (value->option && !check_option(arguments, value, error)) {
            return false;
        }
    }
    return true;
}

static bool mentions(const ElPaths *words, const char *option) {
    for (int i = 1; i < words->count && strcmp(words->items[i], "--") != 0; i++) {
        if (strcmp(words->items[i], option) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

bool parse_arguments(const ElPaths *words, Arguments *arguments, ElError *error) {
    *arguments = (Arguments){.json = mentions(words, "--json"), .version = mentions(words, "--version")};
    arguments->help = mentions(words, "--help") || mentions(words, "-h");
    int at = 1;
    for (; at < words->count && (is_help(words->items[at]) || strcmp(words->items[at], "--json") == 0);
         at++) {
        arguments->help |= is_help(words->items[at]);
    }
    if (arguments->version || at >= words->count) {
        return arguments->version || arguments->help || FAIL(error, EL_ERROR_USAGE, "no command is given");
    }
    if (!find_command(words->items[at], arguments, error) || arguments->help) {
        return arguments->command != NULL;
    }
    bool ok = true;
    bool only_inputs = false;
    while (ok && ++at < words->count) {
        const char *word = words->items[at];
        if (only_inputs || !is_option(word)) {
            ok = el_paths_add(&arguments->inputs, word, error);
        } else if (strcmp(word, "--") == 0) {
            only_inputs = true;
        } else {
            ok = take_option(words, &at, arguments, error);
        }
    }
    return ok && check_arguments(arguments, error);
}
