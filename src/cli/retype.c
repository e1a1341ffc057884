#include "retype.h"

#include "console.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t LEFT_OUT = BIT(OPT_FORCE) | BIT(OPT_JOBS) | BIT(OPT_JSON);

static bool add_word(const Value *value, CommandId taker, ElPaths *words, ElError *error) {
    if (!takes(&COMMANDS[taker], value->option)) {
        return true;
    }
    size_t size = sizeof "--=" + strlen(value->option->name) + (value->text ? strlen(value->text) : 0);
    char *word = malloc(size);
    if (!word) {
        return FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    snprintf(word, size, value->text ? "--%s=%s" : "--%s", value->option->name, value->text);
    bool ok = el_paths_add(words, word, error);
    free(word);
    return ok;
}

bool retype(const Arguments *arguments, ElReportCommand *command, ElError *error) {
    *command = (ElReportCommand){.inputs = arguments->inputs};
    bool ok = true;
    for (int id = 0; ok && id < OPTION_COUNT; id++) {
        const Value *value = &arguments->values[id];
        if (value->option && !(LEFT_OUT & BIT(id))) {
            ok = add_word(value, BUILD, &command->options, error) &&
                 add_word(value, CALIBRATE, &command->survey_options, error) &&
                 add_word(value, RETOUCH, &command->redraw_options, error);
        }
    }
    return ok;
}

void free_retyped(ElReportCommand *command) {
    el_paths_free(&command->options);
    el_paths_free(&command->survey_options);
    el_paths_free(&command->redraw_options);
}
