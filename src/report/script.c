#include "report/script.h"

#include <string.h>

enum {
    DIGITS = 12 /* significant, so that a rounded number is printed as it was rounded */
};

/* JSON has "<" only inside strings, where an escape means the same. */
static int add_escaped(const char *piece, size_t size, void *script) {
    const char *end = piece + size;
    for (const char *sign = memchr(piece, '<', size); sign; sign = memchr(piece, '<', end - piece)) {
        el_buffer_add(script, piece, sign - piece);
        el_buffer_print(script, "\\u003c");
        piece = sign + 1;
    }
    el_buffer_add(script, piece, end - piece);
    return 0;
}

void el_script_print(json_t *value, ElBuffer *script) {
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(DIGITS);
    if (!value || json_dump_callback(value, add_escaped, script, flags) != 0) {
        script->failed = true;
    }
    json_decref(value);
}

static void add_base64(const ElBuffer *bytes, ElBuffer *url) {
    static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *text = el_buffer_extend(url, (bytes->size + 2) / 3 * 4);
    for (size_t at = 0; text && at < bytes->size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < bytes->size ? bytes->data[i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            *text++ = at + i <= bytes->size ? ALPHABET[group >> (18 - 6 * i) & 63] : '=';
        }
    }
}

bool el_script_picture(const ElWebpStill *still, ElBuffer *url, ElError *error) {
    ElBuffer webp = {0};
    bool ok = el_webp_encode_still(still, &webp, error);
    el_buffer_print(url, "data:image/webp;base64,");
    add_base64(&webp, url);
    el_buffer_free(&webp);
    return ok && el_buffer_check(url, error);
}

json_t *el_script_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *el_script_text(const char *text) {
    return text ? el_json_text(text) : json_null();
}

json_t *el_script_buffer(const ElBuffer *text) {
    if (text->failed) {
        return NULL;
    }
    return text->size > 0 ? json_stringn_nocheck((const char *)text->data, text->size) : json_null();
}
