/* --help, from the tables. */
#include "console.h"

#include <string.h>

enum {
    HELP_COLUMN = 30
};

static void print_overview(FILE *stream) {
    fputs("eyelevel redraws top-down game sprites from eye level.\n\n"
          "Usage: eyelevel COMMAND INPUT [OPTION...]\n\nCommands:\n",
          stream);
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        fprintf(stream, "  %-11s%s\n", command->name, command->summary);
    }
    fprintf(stream, "\nExamples:\n  eyelevel build %s\n  eyelevel preview %s\n  eyelevel build %s\n\n",
            COMMANDS[BUILD].examples[0], COMMANDS[PREVIEW].examples[0], COMMANDS[BUILD].examples[1]);
    fputs("\"eyelevel COMMAND --help\" lists a command's options, and \"eyelevel --version\" the release.\n"
          "Exit status: 0 done, 1 an input could not be handled, 2 wrong usage.\n",
          stream);
}

static void print_option(const Option *option, FILE *stream) {
    int width = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "      ");
    width += fprintf(stream, "--%s %s", option->name, option->value_name ? option->value_name : "");
    if (width > HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s %s\n", HELP_COLUMN - width, "", option->help);
}

void print_help(const Command *command, FILE *stream) {
    if (!command) {
        print_overview(stream);
        return;
    }
    fprintf(stream, "eyelevel %s: %s\n\nUsage: eyelevel %s %s [OPTION...]\n", command->name, command->summary,
            command->name, command->usage);
    const char *shown = "";
    for (const Option *option = OPTIONS; option->name; option++) {
        const char *heading = option->heading ? option->heading : "Options";
        if (!takes(command, option)) {
            continue;
        }
        if (strcmp(heading, shown) != 0) {
            fprintf(stream, "\n%s:\n", heading);
            shown = heading;
        }
        print_option(option, stream);
    }
    fputs("\nExamples:\n", stream);
    for (int i = 0; i < MOST_EXAMPLES && command->examples[i]; i++) {
        fprintf(stream, "  eyelevel %s %s\n", command->name, command->examples[i]);
    }
}

static json_t *describe_command(const Command *command) {
    json_t *options = json_array();
    for (const Option *option = OPTIONS; option->name; option++) {
        if (takes(command, option)) {
            options =
                append(options, json_pack("{s:s, s:s?, s:s?, s:s}", "name", option->name, "value",
                                          option->value_name, "words", option->words, "help", option->help));
        }
    }
    json_t *examples = json_array();
    for (int i = 0; i < MOST_EXAMPLES && command->examples[i]; i++) {
        examples = append(examples, json_string(command->examples[i]));
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:o}", "name", command->name, "usage", command->usage, "summary",
                     command->summary, "options", options, "examples", examples);
}

json_t *describe_commands(const Command *only) {
    json_t *commands = json_array();
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        if (!only || command == only) {
            commands = append(commands, describe_command(command));
        }
    }
    return json_pack("{s:o}", "commands", commands);
}
