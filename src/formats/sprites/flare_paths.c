/* The game finds a file from its mod's folder, or from that of a mod which this one requires. Away from the
 * game the file lies beside the text. */
#include "formats/sprites/flare.h"

#include <string.h>

static const char UP[] = "../../../../"; /* from animations/avatar/male/, say, to the mod's own folder */
static const char REQUIRES[] = "requires=";

typedef struct Search {
    ElSheet *sheet;
    const char *found;
} Search;

/* These do nothing once the file is found. This one takes `relative`, which is a path from the text. */
static bool try_path(Search *search, char *relative, ElError *error) {
    char *path = relative ? el_sheet_path(search->sheet, relative, error) : NULL;
    free(relative);
    if (path && !search->found && el_path_kind(path) == EL_PATH_FILE) {
        search->found = el_sheet_keep(search->sheet, path, error);
        return search->found != NULL;
    }
    bool ok = path != NULL;
    free(path);
    return ok;
}

/* `list` is as in "fantasycore:1.0,default". */
static bool try_mods(Search *search, const char *mod, const char *list, const char *name, ElError *error) {
    bool ok = true;
    for (; ok && *(list += strspn(list, ",; \t")); list += strcspn(list, ",;")) {
        ok = try_path(search,
                      el_string_print(error, "%s../%.*s/%s", mod, (int)strcspn(list, ",;:"), list, name),
                      error);
    }
    return ok;
}

static bool try_required_mods(Search *search, const char *mod, const char *name, ElError *error) {
    Search settings = {.sheet = search->sheet};
    ElBuffer file = {0};
    bool ok =
        search->found || (try_path(&settings, el_string_print(error, "%ssettings.txt", mod), error) &&
                          (!settings.found || el_file_read(settings.found, EL_LARGEST_TEXT, &file, error)));
    ElReader text = {.data = file.data, .size = file.size};
    ok = ok && (!settings.found || el_text_start(&text, settings.found, error));
    for (char line[EL_LONGEST_LINE]; ok && el_text_line(&text, line);) {
        ok = strncmp(line, REQUIRES, strlen(REQUIRES)) != 0 ||
             try_mods(search, mod, line + strlen(REQUIRES), name, error);
    }
    el_buffer_free(&file);
    return ok;
}

const char *el_flare_find(ElSheet *sheet, const char *name, bool beside_first, ElError *error) {
    const char *last_part = el_sheet_last_part(name);
    Search search = {.sheet = sheet};
    bool ok = !beside_first || try_path(&search, el_string_print(error, "%s", last_part), error);
    for (int skip = (int)strlen(UP); ok && skip >= 0; skip -= (int)strlen("../")) {
        ok = try_path(&search, el_string_print(error, "%s%s", UP + skip, name), error);
    }
    ok = ok && try_path(&search, el_string_print(error, "%s", last_part), error);
    for (int skip = (int)strlen(UP); ok && skip >= 0; skip -= (int)strlen("../")) {
        ok = try_required_mods(&search, UP + skip, name, error);
    }
    return !ok            ? NULL
           : search.found ? search.found
                          : el_sheet_keep(sheet, el_sheet_path(sheet, last_part, error), error);
}
