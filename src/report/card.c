#include "report/card.h"

#include "core/file.h"
#include "formats/sprites/files.h"
#include "report/album.h"
#include "report/script.h"

#include <math.h>
#include <string.h>

static double worst_fit(const ElRebuildStats *stats) {
    return stats && stats->fit.poses > 0 ? stats->fit.worst_iou.value : NAN;
}

static double guessed_share(const ElRebuildStats *stats) {
    return stats && stats->texels.covered > 0 ? (double)stats->texels.unseen / (double)stats->texels.covered
                                              : NAN;
}

/* An effect is copied whole, and rightly. */
static ElWarnings warnings_of(const ElReportUnit *unit) {
    const ElRebuildStats *stats = unit->stats;
    if (unit->warnings) {
        return *unit->warnings;
    }
    return stats && !el_is_unchanged(unit) ? el_warnings(&stats->fit, stats->top_down, "") : (ElWarnings){0};
}

/* Copies among redrawn frames are left looking down. */
static double doubt_about(const ElRebuildStats *stats) {
    int redrawn = stats ? stats->carved + stats->lifted : 0;
    double left_behind = redrawn > 0 ? (double)stats->copied / (redrawn + stats->copied) : 0;
    return fmax(1 - worst_fit(stats), 0) + fmax(guessed_share(stats), 0) + left_behind;
}

/* The first frame of the pose that a warning is about. */
static json_t *frame_of(ElWarningKind kind, const ElRebuildStats *stats) {
    switch (stats ? kind : EL_WARNING_KIND_COUNT) {
    case EL_WARNING_POOR_FIT:
        return json_integer(stats->fit.worst_iou.first_frame);
    case EL_WARNING_LOST_PART:
        return json_integer(stats->fit.lost_share.first_frame);
    case EL_WARNING_HOLES:
        return json_integer(stats->fit.hole_share.first_frame);
    default:
        return json_null();
    }
}

static json_t *describe_warnings(const ElWarnings *warnings, const ElRebuildStats *stats) {
    json_t *list = json_array();
    for (const ElWarning *warning = warnings->items; warning < warnings->items + warnings->count; warning++) {
        list = el_script_append(list, json_pack("{so so}", "text", el_json_text(warning->text), "frame",
                                                frame_of(warning->kind, stats)));
    }
    return list;
}

static json_t *describe_figures(const ElRebuildStats *stats) {
    if (!stats) {
        return json_null();
    }
    return json_pack("{si si si so so}", "carved", stats->carved, "lifted", stats->lifted, "copied",
                     stats->copied, "fit", el_json_rounded(worst_fit(stats), 3), "guessed",
                     el_json_rounded(guessed_share(stats), 3));
}

static json_t *describe_hull(const ElReportUnit *unit) {
    if (!unit->parent) {
        return json_null();
    }
    return json_pack("{so s[ooo]}", "name", el_json_text(unit->parent), "mount",
                     el_json_rounded(unit->mount.x, 2), el_json_rounded(unit->mount.y, 2),
                     el_json_rounded(unit->mount.z, 2));
}

static json_t *describe_input(const char *path) {
    if (!path) {
        return json_null();
    }
    const ElSpriteFormat *format = el_format_by_name(path);
    return json_pack("{so s[s*s*s*]}", "path", el_json_text(path), "takes",
                     format->takes_grid ? "grid" : NULL, format->takes_palette ? "palette" : NULL,
                     format->takes_keep_shadows ? "shadows" : NULL);
}

/* The name comes first, so that cards can be ordered by their text. */
static json_t *describe(const ElReportUnit *unit, const ElWarnings *warnings, const ElBuffer *thumbnail) {
    static const char *const STATES[] = {
        [EL_REPORT_BUILT] = "built", [EL_REPORT_SKIPPED] = "skipped", [EL_REPORT_FAILED] = "failed"};
    json_t *facts = json_pack("{so ss}", "name", el_json_text(unit->name), "state", STATES[unit->state]);
    facts = el_json_with(facts, "title", el_script_text(unit->title));
    facts = el_json_with(facts, "message", el_script_text(unit->message));
    facts = el_json_with(facts, "warnings", describe_warnings(warnings, unit->stats));
    facts = el_json_with(facts, "figures", describe_figures(unit->stats));
    facts = el_json_with(facts, "hull", describe_hull(unit));
    facts = el_json_with(facts, "input", describe_input(unit->input));
    facts = el_json_with(facts, "calibration", el_script_text(unit->calibration));
    return el_json_with(facts, "thumbnail", el_script_buffer(thumbnail));
}

/* An album that cannot be saved, as in a read-only folder, stays in memory. */
static bool find_album(const ElReportUnit *unit, ElAlbum *album, bool *in_file, ElError *error) {
    if (!unit->before && !unit->after) {
        *in_file = unit->album != NULL;
        return !unit->album || el_album_load(unit->album, unit->stamp, album, error);
    }
    if (!el_album_make(unit, album, error)) {
        return false;
    }
    ElError unsaved = {0};
    *in_file = unit->album && el_album_save(album, unit->album, unit->stamp, &unsaved);
    return el_error_forgive(&unsaved, error);
}

bool el_card_make(const ElReportUnit *unit, ElCard *card, ElError *error) {
    ElWarnings warnings = warnings_of(unit);
    *card = (ElCard){.state = unit->state,
                     .warnings = warnings.count,
                     .doubt = doubt_about(unit->stats),
                     .unchanged = el_is_unchanged(unit),
                     .stamp = unit->stamp};
    ElAlbum album = {0};
    bool in_file = false;
    bool ok = find_album(unit, &album, &in_file, error);
    el_script_print(describe(unit, &warnings, &album.thumbnail), &card->facts);
    card->script_size = album.script.size;
    if (in_file) {
        card->album = el_string_print(error, "%s", unit->album);
    } else {
        card->script = album.script;
        album.script = (ElBuffer){0};
    }
    el_album_free(&album);
    return ok && (!in_file || card->album) && el_buffer_check(&card->facts, error);
}

void el_card_free(ElCard *card) {
    el_buffer_free(&card->facts);
    el_buffer_free(&card->script);
    free(card->album);
}

static int rank_of(const ElCard *card) {
    if (card->state == EL_REPORT_FAILED) {
        return 0;
    }
    return card->warnings > 0 ? 1 : 2 + card->unchanged;
}

int el_card_compare(const void *first, const void *second) {
    const ElCard *a = first;
    const ElCard *b = second;
    if (rank_of(a) != rank_of(b)) {
        return rank_of(a) - rank_of(b);
    }
    if (a->warnings > 0 && a->warnings + a->doubt != b->warnings + b->doubt) {
        return a->warnings + a->doubt > b->warnings + b->doubt ? -1 : 1;
    }
    return memcmp(a->facts.data, b->facts.data,
                  a->facts.size < b->facts.size ? a->facts.size : b->facts.size);
}
