#include "core/file.h"
#include "core/parallel.h"
#include "formats/input.h"
#include "report/card.h"

#include <string.h>

struct ElReport {
    int count;
    ElCard *cards;
};

/* This also tells a report from other files. */
static const char PAGE_TITLE[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\"><head><meta charset=\"utf-8\"><title>eyelevel report</title>\n";

static const char PAGE_START[] =
    "<meta name=\"viewport\" content=\"width=device-width\"><style>\n"
    "body { margin: 0; background: #22252a; color: #e4e6ea; font: 14px/1.4 system-ui, sans-serif }\n"
    "header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 4px 24px;\n"
    "  align-items: baseline; padding: 10px 20px; background: #16181c }\n"
    "h1, h2 { margin: 0; font-size: 16px; overflow-wrap: anywhere }\n"
    "button { margin-left: auto; padding: 4px 12px; font: inherit }\n"
    "article { display: flex; flex-wrap: wrap; gap: 16px; align-items: flex-start; padding: 14px 20px;\n"
    "  border-bottom: 1px solid #3a3e46; content-visibility: auto; contain-intrinsic-size: auto 220px }\n"
    "section { width: 340px; overflow-wrap: anywhere }\n"
    "section:only-child { width: auto }\n"
    "section p { margin: 4px 0 }\n"
    "small, dt, summary, figcaption { color: #a4aab4; font-weight: normal }\n"
    ".failed small, .failed section p { color: #ff9080 }\n"
    "dl { display: grid; grid-template-columns: 72px auto; margin: 4px 0 }\n"
    "dd, figure, figcaption p { margin: 0 }\n"
    "summary { cursor: pointer }\n"
    "td { padding-right: 8px; vertical-align: top; font-size: 12px }\n"
    "td:not(:last-child) { white-space: nowrap }\n"
    "figure div { background-size: 100% 100%; image-rendering: pixelated; border-radius: 4px }\n"
    "figcaption { text-align: center; font-size: 12px }\n"
    "figcaption p { display: flex }\n"
    "figcaption span { flex: 1 }\n"
    ".flipped .pair div { background-position: var(--cell) 0 }\n"
    ".flipped figcaption p { flex-direction: row-reverse }\n"
    "</style></head><body>\n";

static const char PAGE_END[] =
    "</main><script>\n"
    "const flip = () => document.body.classList.toggle('flipped');\n"
    "document.querySelector('button').addEventListener('click', flip);\n"
    "addEventListener('keydown', event => {\n"
    "  if (event.key.toLowerCase() === 'v' && !event.ctrlKey && !event.metaKey && !event.altKey) flip();\n"
    "});\n"
    "</script></body></html>\n";

typedef struct Addition {
    ElReport *report;
    const ElCard *card;
    ElError *error;
    bool done;
} Addition;

ElReport *el_report_create(ElError *error) {
    return el_allocate(1, sizeof(ElReport), error);
}

void el_report_free(ElReport *report) {
    if (!report) {
        return;
    }
    for (int i = 0; i < report->count; i++) {
        el_buffer_free(&report->cards[i].html);
    }
    free(report->cards);
    free(report);
}

static void append(void *context) {
    Addition *addition = context;
    ElReport *report = addition->report;
    ElCard *cards = el_reallocate(report->cards, report->count + 1, sizeof *cards, addition->error);
    if (cards) {
        report->cards = cards;
        cards[report->count++] = *addition->card;
        addition->done = true;
    }
}

bool el_report_add(ElReport *report, const ElReportUnit *unit, ElError *error) {
    ElCard card;
    Addition addition = {report, &card, error, false};
    if (el_card_make(unit, &card, error)) {
        el_one_at_a_time(append, &addition);
    }
    if (!addition.done) {
        el_buffer_free(&card.html);
    }
    return addition.done;
}

/* Cards of one state start alike up to the name, so comparing their text orders them by it. */
static int worst_first(const void *first, const void *second) {
    static const int RANKS[] = {[EL_REPORT_FAILED] = 0, [EL_REPORT_BUILT] = 1, [EL_REPORT_SKIPPED] = 2};
    const ElCard *a = first;
    const ElCard *b = second;
    if (a->state != b->state) {
        return RANKS[a->state] - RANKS[b->state];
    }
    if (a->doubt != b->doubt) {
        return a->doubt > b->doubt ? -1 : 1;
    }
    return memcmp(a->html.data, b->html.data, a->html.size < b->html.size ? a->html.size : b->html.size);
}

bool el_report_check_path(const char *path, ElError *error) {
    if (el_path_kind(path) != EL_PATH_FILE) {
        return true;
    }
    ElBuffer page;
    bool ok = el_file_read(path, EL_LARGEST_SPRITE_FILE, &page, error) &&
              (page.size == 0 || el_starts_with(page.data, page.size, PAGE_TITLE) ||
               EL_FAIL_AT(error, "report", EL_ERROR_USAGE,
                          "%s: is not an earlier report, so a report does not replace it", path));
    el_buffer_free(&page);
    return ok;
}

bool el_report_write(ElReport *report, const char *path, ElError *error) {
    if (!el_report_check_path(path, error)) {
        return false;
    }
    if (report->count > 0) {
        qsort(report->cards, report->count, sizeof *report->cards, worst_first);
    }
    int counts[EL_REPORT_FAILED + 1] = {0};
    size_t size = sizeof PAGE_END;
    for (int i = 0; i < report->count; i++) {
        counts[report->cards[i].state]++;
        size += report->cards[i].html.size;
    }
    ElBuffer page = {0};
    el_buffer_print(&page,
                    "%s%s<header><h1>eyelevel</h1><span>%d built, %d skipped, %d failed; the worst "
                    "first</span><button>Flip before and after (V)</button></header><main>\n",
                    PAGE_TITLE, PAGE_START, counts[EL_REPORT_BUILT], counts[EL_REPORT_SKIPPED],
                    counts[EL_REPORT_FAILED]);
    el_buffer_reserve(&page, size);
    for (int i = 0; i < report->count; i++) {
        el_buffer_add(&page, report->cards[i].html.data, report->cards[i].html.size);
    }
    el_buffer_add(&page, PAGE_END, sizeof PAGE_END - 1);
    bool ok = el_buffer_save(&page, path, error);
    el_buffer_free(&page);
    return ok;
}
