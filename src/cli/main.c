#include "console.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum {
    EXIT_DONE = 0,
    EXIT_UNHANDLED = 1,
    EXIT_USAGE = 2,
    JSON_DIGITS = 10, /* enough for every figure, and too few to show binary fractions */
};

/* A reader that has gone, or a limit on file sizes, then fails the write instead of killing the program. */
static void survive_failed_writes(void) {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif
}

static bool run(const Arguments *arguments, json_t *result, ElError *error) {
    if (arguments->version && arguments->json) {
        return add_members(result, json_pack("{s:s}", "version", el_version()), error);
    }
    if (arguments->help && arguments->json) {
        return add_members(result, describe_commands(arguments->command), error);
    }
    if (arguments->version) {
        printf("eyelevel %s\n", el_version());
        return true;
    }
    if (arguments->help) {
        print_help(arguments->command, stdout);
        return true;
    }
    if (given(arguments, OPT_JOBS)) {
        el_set_thread_count((int)number_or(arguments, OPT_JOBS, 1));
    }
    bool ok = arguments->command->run(arguments, result, error);
    name_options(arguments->command, error);
    return ok;
}

static void print_json(json_t *result, const ElError *error) {
    if (error->kind != EL_ERROR_NONE) {
        json_object_set_new(result, "ok", json_false());
        json_object_set_new(result, "error", json_text(error->message));
    }
    if (result) {
        json_dumpf(result, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
        putchar('\n');
    } else {
        puts("{\"ok\": false, \"error\": \"out of memory\"}");
    }
}

static void print_failure(const Command *command, const ElError *error) {
    say("eyelevel: %s", error->message);
    if (error->kind == EL_ERROR_USAGE) {
        say("See \"eyelevel %s%s--help\".", command ? command->name : "", command ? " " : "");
    }
}

int main(int argc, char **argv) {
    survive_failed_writes();
    ElError error = {0};
    ElPaths words = {0};
    Arguments arguments = {0};
    json_t *result = json_pack("{s:b}", "ok", true);
    bool ok = el_program_start(argc, argv, &words, &error) && parse_arguments(&words, &arguments, &error) &&
              (result || FAIL(&error, EL_ERROR_MEMORY, "out of memory")) && run(&arguments, result, &error);
    if (arguments.json) {
        print_json(result, &error);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        ok = FAIL(&error, EL_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
    }
    if (words.count == 1) {
        print_help(NULL, stderr);
    } else if (!ok) {
        print_failure(arguments.command, &error);
    }
    json_decref(result);
    el_paths_free(&arguments.inputs);
    el_paths_free(&words);
    return ok ? EXIT_DONE : error.kind == EL_ERROR_USAGE ? EXIT_USAGE : EXIT_UNHANDLED;
}
