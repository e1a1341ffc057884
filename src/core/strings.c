/* Text that comes from users. */
#include "core/bytes.h"

#include <string.h>

/* The length of the well-formed character that starts `text`, or 0. */
static size_t utf8_length(const uint8_t *text) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8) {
        return text[0] < 0x80;
    }
    size_t length = 2U + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= SMALLEST[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

char *el_utf8_copy(const char *text, ElError *error) {
    static const char REPLACEMENT[] = "\xEF\xBF\xBD";
    ElBuffer clean = {0};
    while (*text) {
        size_t length = utf8_length((const uint8_t *)text);
        el_buffer_add(&clean, length > 0 ? text : REPLACEMENT, length > 0 ? length : strlen(REPLACEMENT));
        text += length > 0 ? length : 1;
    }
    el_buffer_u8(&clean, 0);
    if (!el_buffer_check(&clean, error)) {
        el_buffer_free(&clean);
    }
    return (char *)clean.data;
}

bool el_colour_parse(const char *text, ElPixel *colour) {
    text += *text == '#';
    unsigned long bits = strtoul(text, NULL, 16);
    *colour = (ElPixel){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits, UINT8_MAX};
    return strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6;
}
