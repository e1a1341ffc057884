/* Data for the page's script. */
#ifndef EL_REPORT_SCRIPT_H
#define EL_REPORT_SCRIPT_H

#include "formats/json.h"
#include "formats/webp.h"

/* Adds a value as one line with no "<", so that no text in it can end a script element. It takes the
 * value, and NULL counts as lack of memory. */
void el_script_print(json_t *value, ElBuffer *script);

/* Adds a picture as a data: URL. */
bool el_script_picture(const ElWebpStill *still, ElBuffer *url, ElError *error);

/* Adds `item` to the array, and takes both. Gives NULL if either is, or for lack of memory. */
json_t *el_script_append(json_t *array, json_t *item);

/* As el_json_text, but null for NULL. */
json_t *el_script_text(const char *text);

/* The same for a buffer of ASCII, and null if that is empty. */
json_t *el_script_buffer(const ElBuffer *text);

#endif
