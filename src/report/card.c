#include "report/card.h"

#include "core/vector.h"
#include "preview/clip.h"

#include <string.h>

/* Together these bound a card's size, whatever the unit's. */
enum {
    LONGEST_SIDE = 200,      /* pixels of a stored cell; the browser enlarges smaller ones to about this */
    LOSSLESS_AREA = 80 * 80, /* pixels of a cell so small that compression would show */
    MOST_POSES = 16,
    MOST_STILLS = 8,
    MOST_SET_ROWS = 100,
};

static const float PLAY_HEADING = 135; /* degrees: a three-quarter view */

typedef enum ClipKind {
    TURNING,
    POSES,
    STILLS,
    CLIP_KINDS
} ClipKind;

static void add_text(ElBuffer *html, const char *text) {
    char *clean = el_utf8_copy(text, &(ElError){0});
    html->failed |= !clean;
    for (const char *at = clean; at && *at; at++) {
        if (strchr("&<>\"'", *at)) {
            el_buffer_print(html, "&#%d;", *at);
        } else {
            el_buffer_add(html, at, 1);
        }
    }
    free(clean);
}

static void add_base64(ElBuffer *html, const ElBuffer *bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *text = el_buffer_extend(html, (bytes->size + 2) / 3 * 4);
    for (size_t at = 0; text && at < bytes->size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < bytes->size ? bytes->data[i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            *text++ = at + i <= bytes->size ? DIGITS[group >> (18 - 6 * i) & 63] : '=';
        }
    }
}

/* Before and after are the halves of one animation, so they keep in step, and sliding it flips them. */
static bool add_clip(ElBuffer *html, ElClip *clip, const char *title, ElError *error) {
    ElAnimation animation;
    if (!el_clip_finish(clip, &animation, error)) {
        return false;
    }
    int sides = clip->show->side_count;
    int longest = el_max(clip->cell.width, clip->cell.height);
    int width = el_max(clip->cell.width * el_min(longest, LONGEST_SIDE) / longest, 1);
    animation.width = width * sides;
    animation.height = el_max(clip->cell.height * el_min(longest, LONGEST_SIDE) / longest, 1);
    animation.lossy = width * animation.height > LOSSLESS_AREA;
    int zoom = el_max((LONGEST_SIDE + longest / 2) / longest, 1);
    ElBuffer webp = {0};
    bool ok = el_webp_encode(&animation, &webp, error);
    el_buffer_print(html,
                    "<figure class=\"%s\"><div role=\"img\" aria-label=\"%s\" style=\"--cell:%dpx;width:%dpx;"
                    "height:%dpx;background-image:url(data:image/webp;base64,",
                    sides > 1 ? "pair" : "single", title, width * zoom, animation.width * zoom,
                    animation.height * zoom);
    add_base64(html, &webp);
    el_buffer_print(html, ")\"></div><figcaption>%s<b>%s</b></figcaption></figure>\n",
                    sides > 1 ? "<p><span>before</span><span>after</span></p>" : "", title);
    el_buffer_free(&webp);
    return ok;
}

static bool is_unchanged(const ElReportUnit *unit) {
    return unit->stats && unit->stats->carved + unit->stats->lifted == 0;
}

static bool add_clips(ElBuffer *html, const ElReportUnit *unit, ElError *error) {
    static const char *const TITLES[CLIP_KINDS] = {"turning", "poses", "stills"};
    ElPreviewOptions options = el_preview_defaults();
    options.survey = unit->survey;
    options.zoom = 1;
    ElShow show;
    bool ok = el_show_open(&show, unit->before, is_unchanged(unit) ? NULL : unit->after, &options, error);
    for (int kind = 0; ok && kind < CLIP_KINDS; kind++) {
        ElClip clip;
        ok = el_clip_start(&clip, &show, error);
        if (ok && kind == TURNING) {
            el_clip_add_turn(&clip);
        } else if (ok && kind == POSES && show.pose_count > 1) {
            el_clip_add_poses(&clip, PLAY_HEADING, MOST_POSES);
        } else if (ok && kind == STILLS) {
            el_clip_add_stills(&clip, MOST_STILLS);
        }
        ok = ok && (clip.count == 0 || add_clip(html, &clip, TITLES[kind], error));
    }
    el_show_close(&show);
    return ok;
}

static double worst_fit(const ElRebuildStats *stats) {
    return stats && stats->fit.poses > 0 ? stats->fit.worst_iou.value : NAN;
}

static ElWarnings warnings_of(const ElRebuildStats *stats) {
    return stats ? el_warnings(&stats->fit, stats->top_down, "") : (ElWarnings){0};
}

static double unseen_share(const ElRebuildStats *stats) {
    return stats && stats->texels.covered > 0 ? (double)stats->texels.unseen / (double)stats->texels.covered
                                              : NAN;
}

/* An effect is copied whole, and rightly. Copies among redrawn frames are left looking down. */
static double doubt_about(const ElReportUnit *unit) {
    const ElRebuildStats *stats = unit->stats;
    int redrawn = stats ? stats->carved + stats->lifted : 0;
    double left_behind = redrawn > 0 ? (double)stats->copied / (redrawn + stats->copied) : 0;
    return fmax(1 - worst_fit(unit->stats), 0) + fmax(unseen_share(stats), 0) + left_behind +
           (redrawn > 0 ? warnings_of(stats).count : 0);
}

static void add_figure(ElBuffer *html, const char *name, double value, int decimals, const char *unit) {
    if (isfinite(value)) {
        el_buffer_print(html, "<dt>%s</dt><dd>%.*f%s</dd>", name, decimals, value, unit);
    }
}

static void add_figures(ElBuffer *html, const ElReportUnit *unit) {
    el_buffer_print(html, "<dl>");
    if (unit->survey && !is_unchanged(unit)) {
        const ElCalibration *calibration = &unit->survey->calibration;
        add_figure(html, "tilt", calibration->tilt, 1, "&deg;");
        add_figure(html, "axis", calibration->axis_dx, 1, " px");
        add_figure(html, "ground", calibration->ground_dy, 1, " px");
        add_figure(html, "depth", calibration->levels_per_px, 2, " levels/px");
        add_figure(html, "worst fit", worst_fit(unit->stats), 3, " IoU");
    }
    add_figure(html, "unseen", 100 * unseen_share(unit->stats), 1, "%");
    if (unit->stats) {
        el_buffer_print(html, "<dt>frames</dt><dd>%d carved, %d lifted, %d copied</dd>", unit->stats->carved,
                        unit->stats->lifted, unit->stats->copied);
    }
    el_buffer_print(html, "</dl>\n");
}

static void add_sets(ElBuffer *html, const ElSurvey *survey) {
    static const char *const TREATMENTS[] = {
        [EL_CARVE] = "carved", [EL_LIFT] = "lifted", [EL_COPY] = "copied"};
    el_buffer_print(html, "<details><summary>What was done, and why</summary><table>\n");
    for (int i = 0; i < el_min(survey->set_count, MOST_SET_ROWS); i++) {
        const ElSet *set = &survey->sets[i];
        el_buffer_print(html, "<tr><td>%d&ndash;%d</td><td>%s</td><td>", set->frames[0],
                        set->frames[set->count - 1], TREATMENTS[set->treatment]);
        if (isfinite(set->iou)) {
            el_buffer_print(html, "hull %.3f IoU", set->iou);
        }
        el_buffer_print(html, "</td><td>");
        add_text(html, set->reason);
        el_buffer_print(html, "</td></tr>\n");
    }
    if (survey->set_count > MOST_SET_ROWS) {
        el_buffer_print(html, "<tr><td colspan=\"4\">and %d more sets</td></tr>",
                        survey->set_count - MOST_SET_ROWS);
    }
    el_buffer_print(html, "</table></details>\n");
}

static void add_paragraph(ElBuffer *html, const char *lead, const char *text) {
    el_buffer_print(html, "<p>%s", lead);
    add_text(html, text);
    el_buffer_print(html, "</p>\n");
}

bool el_card_make(const ElReportUnit *unit, ElCard *card, ElError *error) {
    static const char *const STATES[] = {
        [EL_REPORT_BUILT] = "built", [EL_REPORT_SKIPPED] = "skipped", [EL_REPORT_FAILED] = "failed"};
    *card = (ElCard){.state = unit->state, .doubt = doubt_about(unit)};
    ElBuffer *html = &card->html;
    el_buffer_print(html, "<article class=\"%s\"><section><h2>", STATES[unit->state]);
    add_text(html, unit->name);
    el_buffer_print(html, " <small>%s</small></h2>\n", STATES[unit->state]);
    if (unit->message) {
        add_paragraph(html, "", unit->message);
    }
    ElWarnings warnings = warnings_of(unit->stats);
    for (int i = 0; i < warnings.count; i++) {
        add_paragraph(html, "<b>Warning:</b> ", warnings.items[i].text);
    }
    add_figures(html, unit);
    if (unit->survey) {
        add_sets(html, unit->survey);
    }
    el_buffer_print(html, "</section>\n");
    bool ok = !unit->before || add_clips(html, unit, error);
    el_buffer_print(html, "</article>\n");
    return ok && el_buffer_check(html, error);
}
