/* The commands and their options, as tables. Parsing and --help both come from them. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "eyelevel/eyelevel.h"

#include <jansson.h>

enum {
    LAST_FRAME = 65534 /* an .anim counts its frames in 16 bits */
};

typedef enum CommandId {
    BUILD,
    CALIBRATE,
    CHECK,
    INFO,
    PREVIEW,
    CONVERT,
    EXPORT,
    RETOUCH,
    SYNTH,
    COMMAND_COUNT,
} CommandId;

typedef enum OptionId {
    OPT_OUTPUT,
    OPT_FORMAT,
    OPT_TARGET,
    OPT_ELEVATION,
    OPT_WITHOUT,
    OPT_STILLS,
    OPT_OUT_DIRECTIONS,
    OPT_SCALE,
    OPT_HD2,
    OPT_STORE_TILT,
    OPT_FORCE,
    OPT_CACHE,
    OPT_REPORT,
    OPT_RETOUCH,
    OPT_FRAMES,
    OPT_PLOT,
    OPT_TRUTH,
    OPT_MIN_PSNR,
    OPT_MIN_SHARPNESS,
    OPT_MIN_IOU,
    OPT_LIMITS_ON,
    OPT_POSE,
    OPT_FRAME,
    OPT_ANIMATED,
    OPT_HEIGHT,
    OPT_LAYER,
    OPT_TEAM,
    OPT_BACKGROUND,
    OPT_ZOOM,
    OPT_COLUMNS,
    OPT_MOTION,
    OPT_NO_LABELS,
    OPT_CALIB,
    OPT_TILT,
    OPT_AXIS_DX,
    OPT_GROUND_DY,
    OPT_GRID,
    OPT_DIRECTIONS,
    OPT_HALF_TURN,
    OPT_FIRST,
    OPT_CLOCKWISE,
    OPT_COUNTER_CLOCKWISE,
    OPT_BY_ROWS,
    OPT_KEEP_SHADOWS,
    OPT_PALETTE,
    OPT_BANDS,
    OPT_MASK,
    OPT_JOBS,
    OPT_JSON,
    OPT_HELP,
    OPTION_COUNT,
} OptionId;

#define BIT(id) ((uint64_t)1 << (id))

typedef enum ValueKind {
    VALUE_NONE,
    VALUE_INPUT,           /* a path that is read */
    VALUE_OUTPUT,          /* a path that is written */
    VALUE_OPTIONAL_OUTPUT, /* the same, or nothing */
    VALUE_FRAMES,          /* 16,33-35: see read_ranges */
    VALUE_WORD,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_DIRECTIONS, /* 3,8,13 */
    VALUE_SIZE,       /* 64x64 */
    VALUE_COLOUR,     /* RRGGBB */
} ValueKind;

/* One option as some commands take it. Where its meaning differs by command, it has several rows. */
typedef struct Option {
    OptionId id;
    unsigned commands; /* bits */
    const char *name;
    const char *value_name;
    const char *help;
    ValueKind kind;
    char letter; /* of the short form */
    double low, high;
    const char *words;   /* "one|two": taken beside what `kind` takes */
    uint64_t needs;      /* one of these options must be given with it */
    uint64_t excludes;   /* none of these may be */
    const char *heading; /* under which --help lists it; NULL for the command's own options */
} Option;

enum {
    NO_WORD = -1
};

typedef struct Value {
    const Option *option; /* NULL unless it was given */
    const char *text;
    int word; /* which of the option's words it is, or NO_WORD */
    double number;
    uint64_t directions; /* bits */
    int width, height;
    ElPixel colour;
} Value;

/* A parsed command line. It borrows the words. */
typedef struct Arguments {
    const struct Command *command; /* NULL for the program's own --help and --version */
    bool help, version, json;
    ElPaths inputs;
    Value values[OPTION_COUNT];
} Arguments;

/* Does a command's work. It adds its findings to `result`, and prints them unless JSON is asked for. */
typedef bool Run(const Arguments *arguments, json_t *result, ElError *error);

enum {
    MOST_EXAMPLES = 5
};

typedef struct Command {
    const char *name, *usage, *summary;
    Run *run;
    int most_inputs;
    bool needs_output;
    const char *examples[MOST_EXAMPLES];
} Command;

extern const Command COMMANDS[COMMAND_COUNT];
extern const Option OPTIONS[]; /* ends with a row that has no name */

Run run_build, run_calibrate, run_check, run_info, run_preview, run_convert, run_export, run_retouch,
    run_synth;

/* The part of info that shows a pixel-art building. */
Run run_building_info;

static inline bool takes(const Command *command, const Option *option) {
    return option->commands & BIT(command - COMMANDS);
}

static inline bool given(const Arguments *arguments, OptionId id) {
    return arguments->values[id].option != NULL;
}

/* NULL unless it was given. */
static inline const char *text_of(const Arguments *arguments, OptionId id) {
    return arguments->values[id].text;
}

static inline double number_or(const Arguments *arguments, OptionId id, double otherwise) {
    return given(arguments, id) ? arguments->values[id].number : otherwise;
}

/* `words` starts with the program's name. `json` is set even if it fails. The caller frees the inputs. */
bool parse_arguments(const ElPaths *words, Arguments *arguments, ElError *error);
bool parse_value(const Option *option, const char *text, Value *value, ElError *error);

/* Fails if any of the options was given, saying that it `objection`. */
bool refuse_options(const Arguments *arguments, uint64_t options, const char *objection, ElError *error);

/* Of one command, or of the program if it is NULL. */
void print_help(const Command *command, FILE *stream);
json_t *describe_commands(const Command *only);

/* Returns how many ranges a VALUE_FRAMES has, or 0 for a mistake. `ranges` gets them, unless it is NULL. */
int read_ranges(const char *text, ElFrameRange *ranges);

#endif
