#include "formats/json.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static bool fail_to_parse(const json_error_t *cause, const char *file, ElError *error) {
    if (json_error_code(cause) == json_error_invalid_utf8) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: line %d is not UTF-8 text; save the file as UTF-8", file,
                       cause->line);
    }
    return EL_FAIL(error, EL_ERROR_INPUT, "%s: line %d: not valid JSON: %s", file, cause->line, cause->text);
}

typedef struct Feed {
    ElReader text;
    bool starved;
} Feed;

/* When an allocation fails, jansson blames the text or silently drops a character. Only errno tells, and the
 * next number clears it, so it is looked at after every byte. */
static size_t give_byte(void *into, size_t room, void *context) {
    (void)room;
    Feed *feed = context;
    feed->starved |= errno == ENOMEM;
    *(uint8_t *)into = (uint8_t)el_read_u8(&feed->text);
    return !feed->text.overrun;
}

bool el_json_parse(const void *text, size_t size, const char *file, ElJson *root, ElError *error) {
    *root = (ElJson){.file = file};
    Feed feed = {.text = {.data = text, .size = size}};
    if (!el_text_start(&feed.text, file, error)) {
        return false;
    }
    if (feed.text.at == size) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: is empty", file);
    }
    json_error_t cause = {0};
    errno = 0;
    root->value = json_load_callback(give_byte, &feed, JSON_REJECT_DUPLICATES, &cause);
    if (feed.starved || errno == ENOMEM) {
        el_json_free(root);
        return EL_FAIL(error, EL_ERROR_MEMORY, "%s: out of memory", file);
    }
    if (!root->value) {
        return fail_to_parse(&cause, file, error);
    }
    if (!json_is_object(root->value)) {
        el_json_free(root);
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: must hold one JSON object, in braces", file);
    }
    return true;
}

bool el_json_load(const char *path, ElJson *root, ElError *error) {
    *root = (ElJson){.file = path};
    ElBuffer text;
    bool ok = el_file_read(path, EL_LARGEST_TEXT, &text, error) &&
              el_json_parse(text.data, text.size, path, root, error);
    el_buffer_free(&text);
    return ok;
}

void el_json_free(ElJson *root) {
    json_decref(root->value);
    root->value = NULL;
}

ElJson el_json_key(ElJson object, const char *key) {
    size_t used = strlen(object.place);
    snprintf(object.place + used, sizeof object.place - used, "%s%s", used > 0 ? "." : "", key);
    object.value = json_object_get(object.value, key);
    return object;
}

ElJson el_json_item(ElJson array, int index) {
    size_t used = strlen(array.place);
    snprintf(array.place + used, sizeof array.place - used, "[%d]", index);
    array.value = json_array_get(array.value, (size_t)index);
    return array;
}

void el_json_error(ElJson at, ElError *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    el_error_set(error, EL_ERROR_INPUT, "%s: %s%s%s", at.file, at.place, at.place[0] ? ": " : "", cause);
}

bool el_json_present(ElJson at) {
    return at.value && !json_is_null(at.value);
}

bool el_json_require(ElJson at, ElError *error) {
    return el_json_present(at) || EL_JSON_FAIL(at, error, "is missing");
}

static int index_of(const char *name, const char *const *names) {
    for (int i = 0; name && names[i]; i++) {
        if (strcmp(name, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static bool fail_with_list(ElJson at, const char *cause, const char *const *names, ElError *error) {
    char list[512] = "";
    for (int i = 0; names[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s\"%s\"", i > 0 ? ", " : "", names[i]);
    }
    return EL_JSON_FAIL(at, error, "%s %s", cause, list);
}

bool el_json_object(ElJson at, const char *const *keys, ElError *error) {
    if (!json_is_object(at.value)) {
        return EL_JSON_FAIL(at, error, "must be an object, in braces");
    }
    for (void *member = json_object_iter(at.value); member;
         member = json_object_iter_next(at.value, member)) {
        const char *key = json_object_iter_key(member);
        if (index_of(key, keys) < 0) {
            return fail_with_list(el_json_key(at, key), "unknown key; the keys here are", keys, error);
        }
    }
    return true;
}

bool el_json_version(ElJson root, int newest, ElError *error) {
    ElJson at = el_json_key(root, "version");
    if (json_number_value(at.value) > newest) {
        return EL_JSON_FAIL(at, error, "%g needs a newer eyelevel; this one reads up to version %d",
                            json_number_value(at.value), newest);
    }
    int version = 1;
    return el_json_integer(at, 1, newest, &version, error);
}

bool el_json_number(ElJson at, double low, double high, double *number, ElError *error) {
    if (!el_json_present(at)) {
        return true;
    }
    if (!json_is_number(at.value)) {
        return EL_JSON_FAIL(at, error, "must be a number%s",
                            json_is_string(at.value) ? ", without quotes" : "");
    }
    double value = json_number_value(at.value);
    if (value < low || value > high) {
        return EL_JSON_FAIL(at, error, "must be from %.10g to %.10g, not %.10g", low, high, value);
    }
    *number = value;
    return true;
}

bool el_json_integer(ElJson at, int low, int high, int *integer, ElError *error) {
    double value = 0;
    if (!el_json_number(at, low, high, &value, error)) {
        return false;
    }
    if (value != floor(value)) {
        return EL_JSON_FAIL(at, error, "must be a whole number, not %.10g", value);
    }
    if (el_json_present(at)) {
        *integer = (int)value;
    }
    return true;
}

bool el_json_boolean(ElJson at, bool *flag, ElError *error) {
    if (json_is_boolean(at.value)) {
        *flag = json_is_true(at.value);
        return true;
    }
    return !el_json_present(at) || EL_JSON_FAIL(at, error, "must be true or false");
}

bool el_json_string(ElJson at, const char **text, ElError *error) {
    if (json_is_string(at.value)) {
        *text = json_string_value(at.value);
        return true;
    }
    return !el_json_present(at) || EL_JSON_FAIL(at, error, "must be text, in quotes");
}

bool el_json_choice(ElJson at, const char *const *names, int *index, ElError *error) {
    int found = index_of(json_string_value(at.value), names);
    if (found >= 0) {
        *index = found;
        return true;
    }
    return !el_json_present(at) || fail_with_list(at, "must be one of", names, error);
}

bool el_json_array(ElJson at, int fewest, int most, int *count, ElError *error) {
    if (!el_json_present(at)) {
        return true;
    }
    if (!json_is_array(at.value)) {
        return EL_JSON_FAIL(at, error, "must be a list, in square brackets");
    }
    int size = (int)json_array_size(at.value);
    if (size < fewest || size > most) {
        return fewest == most
                   ? EL_JSON_FAIL(at, error, "must have %d items, not %d", most, size)
                   : EL_JSON_FAIL(at, error, "must have %d to %d items, not %d", fewest, most, size);
    }
    *count = size;
    return true;
}

bool el_json_numbers(ElJson at, int count, double low, double high, double *numbers, ElError *error) {
    int size = 0;
    bool ok = el_json_array(at, count, count, &size, error);
    for (int i = 0; ok && i < size; i++) {
        ElJson item = el_json_item(at, i);
        ok = el_json_require(item, error) && el_json_number(item, low, high, &numbers[i], error);
    }
    return ok;
}

bool el_json_integers(ElJson at, int count, int low, int high, int *integers, ElError *error) {
    int size = 0;
    bool ok = el_json_array(at, count, count, &size, error);
    for (int i = 0; ok && i < size; i++) {
        ElJson item = el_json_item(at, i);
        ok = el_json_require(item, error) && el_json_integer(item, low, high, &integers[i], error);
    }
    return ok;
}

json_t *el_json_text(const char *text) {
    char *clean = el_utf8_copy(text, &(ElError){0});
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

json_t *el_json_rounded(double number, int decimals) {
    double unit = pow(10, decimals);
    return isfinite(number) ? json_real(round(number * unit) / unit + 0.0) : json_null(); /* never -0.0 */
}

json_t *el_json_with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *el_json_append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static int add_text(const char *piece, size_t size, void *text) {
    el_buffer_add(text, piece, size);
    return 0;
}

static void print_inline(const json_t *value, ElBuffer *text) {
    if (json_dump_callback(value, add_text, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)) != 0) {
        text->failed = true;
    }
}

static void print_member(const char *key, const json_t *value, ElBuffer *text) {
    el_buffer_print(text, "  \"%s\": ", key);
    if (!json_is_object(json_array_get(value, 0))) {
        print_inline(value, text);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        el_buffer_print(text, "%c\n    ", i > 0 ? ',' : '[');
        print_inline(json_array_get(value, i), text);
    }
    el_buffer_print(text, "\n  ]");
}

void el_json_print(json_t *document, ElBuffer *text) {
    text->failed |= !document;
    el_buffer_print(text, "{");
    const char *separator = "\n";
    for (void *member = json_object_iter(document); member;
         member = json_object_iter_next(document, member)) {
        el_buffer_print(text, "%s", separator);
        print_member(json_object_iter_key(member), json_object_iter_value(member), text);
        separator = ",\n";
    }
    el_buffer_print(text, "\n}\n");
    json_decref(document);
}

void el_json_print_nested(json_t *document, ElBuffer *text) {
    text->failed |=
        json_dump_callback(document, add_text, text, JSON_INDENT(1) | JSON_REAL_PRECISION(12)) != 0;
    el_buffer_u8(text, '\n');
    json_decref(document);
}

bool el_json_save(json_t *document, const char *path, ElError *error) {
    ElBuffer text = {0};
    el_json_print(document, &text);
    bool ok = el_buffer_save(&text, path, error);
    el_buffer_free(&text);
    return ok;
}
