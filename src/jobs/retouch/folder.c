#include "jobs/retouch/folder.h"

#include "core/file.h"
#include "jobs/unit/art.h"
#include "jobs/unit/name.h"
#include "starcraft/stock.h"

char *el_retouch_notes_path(const char *folder, ElError *error) {
    return el_path_join(folder, "retouch.json", error);
}

char *el_retouch_path(const ElRetouchFolder *folder, int frame, ElRetouchFile file, ElError *error) {
    return el_string_print(error, "%s/%s%03d%s.png", folder->path, file == EL_AS_DRAWN ? "as-drawn/" : "",
                           frame, file == EL_GUESSED ? ".guessed" : "");
}

/* The input's path from the root, with no extension. A file that is a link keeps its own name. */
static char *whole_stem(const char *input, ElError *error) {
    char *plain = el_unit_path(input, error);
    char *beside = plain ? el_path_beside(plain, ".", error) : NULL;
    char *folder = beside ? el_path_resolve(beside, error) : NULL;
    char *path = folder ? el_path_join(folder, el_path_name(plain), error) : NULL;
    if (path) {
        path[el_path_extension(path) - path] = 0;
    }
    free(plain);
    free(beside);
    free(folder);
    return path;
}

/* Takes the path over. A vacant one is kept unless a shorter one was. */
static bool consider(char *path, bool may_start, const char *input, const ElReadOptions *read,
                     ElRetouchFolder *folder, ElError *error) {
    char *notes_path = path ? el_retouch_notes_path(path, error) : NULL;
    bool vacant = notes_path && el_path_kind(notes_path) == EL_PATH_MISSING;
    char *other = NULL;
    bool ok = notes_path &&
              (vacant || (el_retouch_notes_read(notes_path, &folder->notes, error) &&
                          el_art_find_other(notes_path, &folder->notes.art, input, read, &other, error)));
    folder->exists = ok && !vacant && !other;
    char **place = folder->exists || (vacant && may_start && !folder->path) ? &folder->path
                   : other && el_path_kind(other) == EL_PATH_MISSING        ? &folder->orphan
                                                                            : NULL;
    if (place) {
        free(*place);
        *place = path;
    } else {
        free(path);
    }
    if (!folder->exists) {
        el_retouch_notes_free(&folder->notes);
    }
    free(other);
    free(notes_path);
    return ok;
}

bool el_retouch_folder_find(const char *root, const char *input, const ElReadOptions *read,
                            ElRetouchFolder *folder, ElError *error) {
    char *stem = whole_stem(input, error);
    if (!stem) {
        return false;
    }
    const char *in_skin = el_path_in_skin(stem);
    const char *shortest = in_skin == stem ? el_path_name(stem) : in_skin;
    bool ok = true;
    for (const char *name = el_path_name(stem); ok && !folder->exists && name > stem; name--) {
        if (el_is_separator(name[-1])) {
            ok = consider(el_path_join(root, name, error), name <= shortest, input, read, folder, error);
        }
    }
    free(stem);
    return ok;
}

void el_retouch_folder_free(ElRetouchFolder *folder) {
    free(folder->path);
    free(folder->orphan);
    el_retouch_notes_free(&folder->notes);
    *folder = (ElRetouchFolder){0};
}

bool el_retouch_read(const ElRetouchFolder *folder, const ElRetouchNote *note, ElOverpaint *overpaint,
                     ElError *error) {
    *overpaint = (ElOverpaint){.vantage = note->vantage};
    char *painted = el_retouch_path(folder, note->frame, EL_PAINTED, error);
    char *drawn = el_retouch_path(folder, note->frame, EL_AS_DRAWN, error);
    bool ok =
        painted && drawn &&
        (el_path_kind(painted) == EL_PATH_MISSING || (el_image_read(painted, &overpaint->painted, error) &&
                                                      el_image_read(drawn, &overpaint->drawn, error)));
    free(painted);
    free(drawn);
    return ok;
}
