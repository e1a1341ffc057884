#include "formats/project/band_table.h"

#include "bands/table.h"

#include <limits.h>

enum {
    VERSION = 1
};

static bool parse_band(ElJson json, ElBand *band, ElError *error) {
    static const char *const KEYS[] = {"rows", "kind", "thickness", NULL};
    ElJson thickness = el_json_key(json, "thickness");
    int rows[2] = {0};
    int kind = 0;
    if (!el_json_object(json, KEYS, error) || !el_json_require(el_json_key(json, "rows"), error) ||
        !el_json_require(el_json_key(json, "kind"), error) ||
        !el_json_integers(el_json_key(json, "rows"), 2, 0, SHRT_MAX, rows, error) ||
        !el_json_choice(el_json_key(json, "kind"), EL_BAND_KIND_NAMES, &kind, error)) {
        return false;
    }
    if (kind != EL_BAND_THIN && el_json_present(thickness)) {
        return EL_JSON_FAIL(thickness, error, "only a thin band takes a thickness, and this is a %s",
                            EL_BAND_KIND_NAMES[kind]);
    }
    *band = (ElBand){(ElBandKind)kind, rows[0], rows[1], 1};
    return el_json_integer(thickness, 1, EL_MAX_THICKNESS, &band->thickness, error);
}

bool el_band_table_parse(ElJson root, int rows, ElBandTable *table, ElError *error) {
    static const char *const KEYS[] = {"version", "depth", "bands", NULL};
    *table = (ElBandTable){0};
    ElJson depth = el_json_key(root, "depth");
    ElJson bands = el_json_key(root, "bands");
    bool ok = el_json_version(root, VERSION, error) && el_json_object(root, KEYS, error) &&
              el_json_require(depth, error) &&
              el_json_integer(depth, 1, EL_MAX_ART_SIDE, &table->depth, error) &&
              el_json_require(bands, error) && el_json_array(bands, 1, EL_MAX_BANDS, &table->count, error);
    for (int i = 0; ok && i < table->count; i++) {
        ok = parse_band(el_json_item(bands, i), &table->bands[i], error);
    }
    if (ok && !el_band_table_check(table, rows, error)) {
        el_error_prefix(error, root.file);
        return false;
    }
    return ok;
}

bool el_band_table_read(const char *path, const ElArt *art, ElBandTable *table, ElError *error) {
    ElJson root;
    if (!el_json_load(path, &root, error)) {
        return false;
    }
    bool ok = el_band_table_parse(root, art->image.height, table, error);
    el_json_free(&root);
    return ok;
}
