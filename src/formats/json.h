/* Strict JSON for the files that users edit, over jansson. Errors name the file and the key. */
#ifndef EL_FORMATS_JSON_H
#define EL_FORMATS_JSON_H

#include "formats/text.h"

#include <jansson.h>

/* A value and the way to it, as in `bands[2].rows`. It borrows the document and the file's name. */
typedef struct ElJson {
    json_t *value; /* NULL where a key is absent */
    const char *file;
    char place[96];
} ElJson;

/* Parses a document whose root is an object. A byte-order mark and CRLF are fine; a repeated key is not.
 * `file` names it in messages. Free it with el_json_free. */
bool el_json_parse(const void *text, size_t size, const char *file, ElJson *root, ElError *error);
bool el_json_load(const char *path, ElJson *root, ElError *error);
void el_json_free(ElJson *root);

/* Steps into an object or an array. The result's value is NULL if there is no such member. */
ElJson el_json_key(ElJson object, const char *key);
ElJson el_json_item(ElJson array, int index);

/* Records "file: place: cause". */
void el_json_error(ElJson at, ElError *error, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define EL_JSON_FAIL(at, error, ...) (el_json_error(at, error, __VA_ARGS__), false)

/* Whether there is a value other than null. */
bool el_json_present(ElJson at);
bool el_json_require(ElJson at, ElError *error);

/* Fails unless it is an object with no key outside `keys`, a list that ends with NULL. */
bool el_json_object(ElJson at, const char *const *keys, ElError *error);

/* Fails if the root's "version" is there and is not from 1 to `newest`. */
bool el_json_version(ElJson root, int newest, ElError *error);

/* These fail on a wrong type or range. A value that is not present leaves the result as it was. */
bool el_json_number(ElJson at, double low, double high, double *number, ElError *error);
bool el_json_integer(ElJson at, int low, int high, int *integer, ElError *error);
bool el_json_boolean(ElJson at, bool *flag, ElError *error);
bool el_json_string(ElJson at, const char **text, ElError *error); /* the text lives in the document */
bool el_json_choice(ElJson at, const char *const *names, int *index, ElError *error); /* ends with NULL */
bool el_json_array(ElJson at, int fewest, int most, int *count, ElError *error);
bool el_json_numbers(ElJson at, int count, double low, double high, double *numbers, ElError *error);
bool el_json_integers(ElJson at, int count, int low, int high, int *integers, ElError *error);

/* A new JSON string, with U+FFFD for each byte that is not UTF-8; NULL for lack of memory. */
json_t *el_json_text(const char *text);

/* A new number rounded to `decimals`, or null if it is not finite; NULL for lack of memory. */
json_t *el_json_rounded(double number, int decimals);

/* Adds `value` to the object, and takes both. Gives NULL if either is, or for lack of memory. */
json_t *el_json_with(json_t *object, const char *key, json_t *value);
json_t *el_json_append(json_t *array, json_t *value); /* the same, for a list */

/* These take the document and release it. NULL, as from a failed json_pack, counts as lack of memory.
 * The text has a line for each member of the root and for each item of its lists of objects. */
void el_json_print(json_t *document, ElBuffer *text);
void el_json_print_nested(json_t *document, ElBuffer *text); /* a line for every member */
bool el_json_save(json_t *document, const char *path, ElError *error);

#endif
