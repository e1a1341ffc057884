#include "formats/sprites/page.h"

#include "formats/image.h"
#include "sprite/backdrop.h"

#include <string.h>

static bool clear_backdrop(const ElSheet *sheet, bool lossy, ElPage *page, ElError *error) {
    ElImage image = page->image;
    int tolerance = lossy ? EL_JPEG_NOISE : 0;
    ElPixel key = {0};
    if (sheet->in_cells && !el_clear_rules(image, tolerance, &page->cells, &key, error)) {
        return false;
    }
    key = sheet->colour_key.a > 0 ? sheet->colour_key : key.a > 0 ? key : el_find_colour_key(image, 0);
    if (key.a == 0) { /* a JPEG may have been saved again as something else */
        key = el_find_colour_key(image, EL_JPEG_NOISE);
        bool white = el_is_alike(key, (ElPixel){UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}, EL_JPEG_NOISE);
        key = lossy || white || el_chroma(key) >= EL_VIVID_CHROMA ? key : (ElPixel){0};
    }
    for (int i = 0; i < page->palette.count; i++) {
        ElPixel *entry = &page->palette.colours[i];
        entry->a = el_same_pixel(*entry, key) ? 0 : entry->a;
    }
    bool cleared = el_clear_colour(image, key);
    page->noisy = key.a > 0 && (lossy || (cleared && el_has_backdrop_noise(image, key)));
    page->key = cleared || page->noisy ? key : (ElPixel){0};
    return !page->noisy || el_clear_backdrop_noise(image, key, error);
}

bool el_page_load(const ElSheet *sheet, const char *file, ElPlane plane, ElPage *page, ElError *error) {
    *page = (ElPage){0};
    ElImageFacts facts = {0};
    bool in_hand = sheet->file && strcmp(file, sheet->name) == 0;
    bool ok = in_hand ? el_image_decode(sheet->file, file, &page->image, &facts, error)
                      : el_image_load(file, &page->image, &facts, error);
    page->palette = facts.palette;
    ok = ok && (plane != EL_PLANE_DIFFUSE || clear_backdrop(sheet, facts.lossy, page, error));
    if (!ok) {
        el_error_prefix(error, sheet->name);
    }
    return ok;
}
