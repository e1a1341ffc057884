#include "bands/table.h"

#include "core/error.h"

#include <stdio.h>

enum {
    LEAST_TRAY_DEPTH = 3
}; /* voxels: two walls and the air between */

const char *const EL_BAND_KIND_NAMES[] = {"wall", "ledge", "roof", "tray", "round", "thin", NULL};

typedef struct Name {
    char text[80];
} Name;

const char *el_band_kind_name(ElBandKind kind) {
    return (unsigned)kind < EL_BAND_KIND_COUNT ? EL_BAND_KIND_NAMES[kind] : "unknown";
}

int el_band_at(const ElBandTable *table, int row) {
    for (int i = 0; i < table->count; i++) {
        if (table->bands[i].first <= row && row <= table->bands[i].last) {
            return i;
        }
    }
    return -1;
}

static Name name_of(const ElBandTable *table, int index) {
    const ElBand *band = &table->bands[index];
    Name name;
    snprintf(name.text, sizeof name.text, "bands[%d] (%s, rows %d-%d)", index, el_band_kind_name(band->kind),
             band->first, band->last);
    return name;
}

static bool check_band(const ElBandTable *table, int index, int rows, ElError *error) {
    const ElBand *band = &table->bands[index];
    Name name = name_of(table, index);
    if ((unsigned)band->kind >= EL_BAND_KIND_COUNT || band->first < 0 || band->first > band->last) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s needs a kind, and rows that run from top to bottom",
                       name.text);
    }
    if (band->last >= rows) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s passes the picture's end: the building's last row is %d",
                       name.text, rows - 1);
    }
    if (band->kind == EL_BAND_THIN && (band->thickness < 1 || band->thickness > EL_MAX_THICKNESS)) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s needs a thickness from 1 to %d", name.text,
                       EL_MAX_THICKNESS);
    }
    if (band->kind == EL_BAND_TRAY && table->depth < LEAST_TRAY_DEPTH) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s needs a depth of %d or more", name.text, LEAST_TRAY_DEPTH);
    }
    for (int other = 0; other < index; other++) {
        if (band->first <= table->bands[other].last && table->bands[other].first <= band->last) {
            return EL_FAIL(error, EL_ERROR_INPUT, "%s overlaps %s", name.text, name_of(table, other).text);
        }
    }
    return true;
}

static bool check_cover(const ElBandTable *table, int rows, ElError *error) {
    int first = 0;
    while (first < rows && el_band_at(table, first) >= 0) {
        first++;
    }
    int end = first;
    while (end < rows && el_band_at(table, end) < 0) {
        end++;
    }
    if (first == end) {
        return true;
    }
    Name above = name_of(table, el_band_at(table, first > 0 ? first - 1 : end));
    if (first > 0 && end < rows) {
        return EL_FAIL(error, EL_ERROR_INPUT, "there is a gap at rows %d-%d, between %s and %s", first,
                       end - 1, above.text, name_of(table, el_band_at(table, end)).text);
    }
    return EL_FAIL(error, EL_ERROR_INPUT, "there is a gap at rows %d-%d, %s %s", first, end - 1,
                   first > 0 ? "below" : "above", above.text);
}

bool el_band_table_check(const ElBandTable *table, int rows, ElError *error) {
    if (table->depth < 1 || table->depth > EL_MAX_ART_SIDE || table->count < 1 ||
        table->count > EL_MAX_BANDS) {
        return EL_FAIL(error, EL_ERROR_INPUT, "a table needs a depth from 1 to %d, and 1 to %d bands",
                       EL_MAX_ART_SIDE, EL_MAX_BANDS);
    }
    for (int i = 0; i < table->count; i++) {
        if (!check_band(table, i, rows, error)) {
            return false;
        }
    }
    return check_cover(table, rows, error);
}
