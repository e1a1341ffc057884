/* The palette files that go with a .grp. */
#include "formats/sprites/grp.h"
#include "formats/text.h"

#include <string.h>

enum {
    RIFF_HEADER_SIZE = 24,
    JASC_HEADER_LINES = 3, /* its name, a version and the count */
};

static void read_entries(const uint8_t *entries, size_t entry_size, ElPalette *palette) {
    for (; palette->count < EL_PALETTE_SIZE; entries += entry_size) {
        palette->colours[palette->count++] = (ElPixel){entries[0], entries[1], entries[2], UINT8_MAX};
    }
}

static bool read_jasc(ElReader *text, const char *file, ElPalette *palette, ElError *error) {
    char line[EL_LONGEST_LINE];
    for (int number = 1, filled = 0; palette->count < EL_PALETTE_SIZE && el_text_line(text, line); number++) {
        if (line[0] == 0 || filled++ < JASC_HEADER_LINES) {
            continue;
        }
        const char *rest = line;
        int levels[4];
        if (el_text_integers(&rest, 4, levels) < 3 || rest[0] != 0 ||
            (unsigned)(levels[0] | levels[1] | levels[2]) > UINT8_MAX) {
            return EL_FAIL(error, EL_ERROR_INPUT,
                           "%s: line %d: expected red, green and blue, each from 0 to 255", file, number);
        }
        palette->colours[palette->count++] =
            (ElPixel){(uint8_t)levels[0], (uint8_t)levels[1], (uint8_t)levels[2], UINT8_MAX};
    }
    return palette->count == EL_PALETTE_SIZE ||
           EL_FAIL(error, EL_ERROR_INPUT, "%s: has %d colours; a .grp's palette has %d", file, palette->count,
                   EL_PALETTE_SIZE);
}

bool el_palette_decode(const uint8_t *data, size_t size, const char *file, ElPalette *palette,
                       ElError *error) {
    *palette = (ElPalette){0};
    ElReader text = {.data = data, .size = size};
    ElError not_text = {0};
    if (el_text_start(&text, file, &not_text) && el_starts_with(data + text.at, size - text.at, "JASC-PAL")) {
        return read_jasc(&text, file, palette, error);
    }
    if (el_starts_with(data, size, "RIFF") && size >= RIFF_HEADER_SIZE + 4 * EL_PALETTE_SIZE &&
        memcmp(data + 8, "PAL ", 4) == 0) {
        read_entries(data + RIFF_HEADER_SIZE, 4, palette);
    } else if (size == 3 * EL_PALETTE_SIZE || size == 4 * EL_PALETTE_SIZE) {
        read_entries(data, size / EL_PALETTE_SIZE, palette);
    } else if (not_text.kind != EL_ERROR_NONE) {
        return EL_FAIL(error, not_text.kind, "%s", not_text.message);
    }
    return palette->count > 0 || EL_FAIL(error, EL_ERROR_INPUT,
                                         "%s: is not a palette: expected a .pal of 768 bytes, a .wpe of "
                                         "1024, a RIFF palette or JASC-PAL text",
                                         file);
}
