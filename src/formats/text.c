#include "formats/text.h"

#include <ctype.h>
#include <string.h>

bool el_text_start(ElReader *text, const char *file, ElError *error) {
    if (el_starts_with(text->data, text->size, "\xFF\xFE") ||
        el_starts_with(text->data, text->size, "\xFE\xFF")) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: is saved as UTF-16; save it as UTF-8", file);
    }
    text->at = el_starts_with(text->data, text->size, "\xEF\xBB\xBF") ? 3 : 0;
    return true;
}

bool el_text_line(ElReader *text, char line[EL_LONGEST_LINE]) {
    if (text->at >= text->size) {
        return false;
    }
    size_t length = 0;
    while (text->at < text->size) {
        int byte = el_read_u8(text);
        if (byte == '\n' || (byte == '\r' && (text->at == text->size || text->data[text->at] != '\n'))) {
            break;
        }
        if (length + 1 < EL_LONGEST_LINE && (length > 0 || !isspace(byte))) {
            line[length++] = (char)byte;
        }
    }
    while (length > 0 && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    line[length] = 0;
    return true;
}

int el_text_integers(const char **text, int most, int *numbers) {
    int count = 0;
    while (count < most) {
        char *end = NULL;
        long number = strtol(*text, &end, 10);
        if (end == *text || number < -EL_LARGEST_COORDINATE || number > EL_LARGEST_COORDINATE) {
            break;
        }
        numbers[count++] = (int)number;
        end += strspn(end, " \t");
        *text = end + (*end == ',');
    }
    *text += strspn(*text, " \t");
    return count;
}
