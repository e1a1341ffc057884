#include "formats/sprites/pattern.h"

#include "formats/sprites/headings.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const FIELDS[EL_FIELD_COUNT] = {"{animation}", "{heading}", "{pose}"};

/* EL_FIELD_COUNT if no field starts the text. */
static ElField field_at(const char *text) {
    ElField field = 0;
    while (field < EL_FIELD_COUNT && strncmp(text, FIELDS[field], strlen(FIELDS[field])) != 0) {
        field++;
    }
    return field;
}

unsigned el_pattern_fields(const char *pattern) {
    unsigned fields = 0;
    for (ElField field = 0; field < EL_FIELD_COUNT; field++) {
        fields |= strstr(pattern, FIELDS[field]) ? EL_FIELD_BIT(field) : 0;
    }
    return fields;
}

bool el_pattern_check(const char *pattern, ElError *error) {
    return (el_pattern_fields(pattern) & EL_FIELD_BIT(EL_FIELD_HEADING)) ||
           EL_FAIL(error, EL_ERROR_USAGE,
                   "%s: a pattern needs {heading}, and may have {pose} and {animation}", pattern);
}

static bool can_be(ElField field, const char *text, size_t length) {
    if (field == EL_FIELD_HEADING) {
        return !isnan(el_compass_heading(text, length)) || !isnan(el_heading_number(text, length));
    }
    return field == EL_FIELD_ANIMATION || (length == 1 && isalpha((unsigned char)*text)) ||
           (length < sizeof(ElLabel){0}.pose && strspn(text, "0123456789") >= length);
}

/* Matches the pattern up to `end`. A heading takes as much as it can, and the other fields as little. */
static bool match(const char *pattern, const char *end, const char *path, ElSpan *values) {
    while (pattern < end) {
        ElField field = field_at(pattern);
        if (field == EL_FIELD_COUNT) {
            if (*pattern != *path && !(el_is_separator(*pattern) && el_is_separator(*path))) {
                return false;
            }
            pattern++, path++;
            continue;
        }
        pattern += strlen(FIELDS[field]);
        ElSpan *value = &values[field];
        if (value->text) {
            if (strncmp(path, value->text, value->length) != 0) {
                return false;
            }
            path += value->length;
            continue;
        }
        size_t room = 0;
        while (path[room] && !el_is_separator(path[room])) {
            room++;
        }
        for (size_t i = 1; i <= room; i++) {
            *value = (ElSpan){path, field == EL_FIELD_HEADING ? room + 1 - i : i};
            if (can_be(field, path, value->length) && match(pattern, end, path + value->length, values)) {
                return true;
            }
        }
        *value = (ElSpan){0};
        return false;
    }
    return *path == 0;
}

bool el_pattern_match(const char *pattern, const char *path, ElSpan values[EL_FIELD_COUNT]) {
    memset(values, 0, EL_FIELD_COUNT * sizeof *values);
    return match(pattern, pattern + strlen(pattern), path, values);
}

/* `done` is a path that fits the pattern up to `rest`. Only folders that could hold a file are listed. */
static bool find_below(const char *pattern, const char *rest, const char *done, ElPaths *paths,
                       ElError *error) {
    const char *name = rest; /* the next one with a field */
    const char *end = rest;
    for (; *end && field_at(end) == EL_FIELD_COUNT; end++) {
        name = el_is_separator(*end) ? end + 1 : name;
    }
    bool whole = !*end;
    char *known = el_string_print(error, "%s%.*s", done, (int)((whole ? end : name) - rest), rest);
    while (*end && !el_is_separator(*end)) {
        end++;
    }
    ElPaths entries = {0};
    bool ok = known != NULL;
    if (ok && whole) {
        ok = el_path_kind(known) != EL_PATH_FILE || el_paths_add(paths, known, error);
    } else if (ok && el_path_kind(*known ? known : ".") == EL_PATH_FOLDER) {
        ok = el_folder_list(*known ? known : ".", &entries, error);
    }
    for (int i = 0; ok && i < entries.count; i++) {
        ElSpan values[EL_FIELD_COUNT] = {0};
        char *path = el_string_print(error, "%s%s", known, el_path_name(entries.items[i]));
        ok = path && (!match(pattern, end, path, values) || find_below(pattern, end, path, paths, error));
        free(path);
    }
    el_paths_free(&entries);
    free(known);
    return ok;
}

bool el_pattern_find(const char *pattern, ElPaths *paths, ElError *error) {
    return find_below(pattern, pattern, "", paths, error);
}

char *el_pattern_fill(const char *pattern, const char *const values[EL_FIELD_COUNT], ElError *error) {
    ElBuffer path = {0};
    while (*pattern) {
        ElField field = field_at(pattern);
        bool literal = field == EL_FIELD_COUNT;
        el_buffer_add(&path, literal ? pattern : values[field], literal ? 1 : strlen(values[field]));
        pattern += literal ? 1 : strlen(FIELDS[field]);
    }
    el_buffer_u8(&path, 0);
    if (!el_buffer_check(&path, error)) {
        el_buffer_free(&path);
    }
    return (char *)path.data;
}
