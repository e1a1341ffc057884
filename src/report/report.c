/* The page is the viewer (viewer/page.html with its style and scripts), then the list, and then the albums:
 * so the list can be used while the browser is still reading. */
#include "core/file.h"
#include "core/parallel.h"
#include "formats/input.h"
#include "report/album.h"
#include "report/card.h"
#include "report/script.h"

#include <string.h>

/* Bytes. A browser reads this much in well under a second, and the page can still be sent to someone. */
static const size_t MOST_EMBEDDED = 32 * EL_MIB;

/* Every release's page starts so, which tells a report from other files. */
static const char PAGE_START[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\"><head><meta charset=\"utf-8\"><title>eyelevel report</title>";

extern const unsigned char EL_VIEWER[];
extern const size_t EL_VIEWER_SIZE;

struct ElReport {
    int count;
    ElCard *cards;
    const ElReportCommand *command;
};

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
        el_card_free(&report->cards[i]);
    }
    free(report->cards);
    free(report);
}

void el_report_set_command(ElReport *report, const ElReportCommand *command) {
    report->command = command;
}

bool el_report_album_is_current(const char *album, uint64_t stamp) {
    ElAlbum contents = {0};
    bool current = el_album_load(album, stamp, &contents, &(ElError){0});
    el_album_free(&contents);
    return current;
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
        el_card_free(&card);
    }
    return addition.done;
}

bool el_report_check_path(const char *path, ElError *error) {
    if (el_path_kind(path) != EL_PATH_FILE) {
        return true;
    }
    ElBuffer page;
    bool ok = el_file_read(path, EL_LARGEST_SPRITE_FILE, &page, error) &&
              (page.size == 0 || el_starts_with(page.data, page.size, PAGE_START) ||
               EL_FAIL_AT(error, "report", EL_ERROR_USAGE,
                          "%s: is not an earlier report, so a report does not replace it", path));
    el_buffer_free(&page);
    return ok;
}

static json_t *describe_words(const ElPaths *words) {
    json_t *list = json_array();
    for (int i = 0; i < words->count; i++) {
        list = el_script_append(list, el_json_text(words->items[i]));
    }
    return list;
}

static json_t *describe_command(const ElReportCommand *command) {
    if (!command) {
        return json_null();
    }
    return json_pack("{so so so so sb}", "inputs", describe_words(&command->inputs), "options",
                     describe_words(&command->options), "surveyOptions",
                     describe_words(&command->survey_options), "redrawOptions",
                     describe_words(&command->redraw_options), "windows", el_is_separator('\\'));
}

/* The way to an album from the page's folder; from the working folder, if the page goes down a pipe. */
static bool add_url(const char *album, const char *page_path, ElBuffer *page, ElError *error) {
    char *folder = el_path_beside(el_path_kind(page_path) == EL_PATH_STREAM ? "" : page_path, ".", error);
    char *way = folder ? el_path_from(folder, album, error) : NULL;
    bool other_drive = way && way[0] && way[1] == ':' && el_is_separator('\\');
    el_buffer_print(page, "\"%s", other_drive ? "file:///" : "./");
    for (const char *at = way; at && *at; at++) {
        bool plain = (*at >= 'a' && *at <= 'z') || strchr("0123456789/.:_-", *at);
        el_buffer_print(page, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
    el_buffer_print(page, "\"");
    free(folder);
    free(way);
    return way != NULL;
}

static bool add_list(const ElReport *report, bool embed, const char *path, ElBuffer *page, ElError *error) {
    el_buffer_print(page, "<script>openReport(");
    el_script_print(describe_command(report->command), page);
    el_buffer_print(page, ", [\n");
    bool ok = true;
    for (int i = 0; ok && i < report->count; i++) {
        const ElCard *card = &report->cards[i];
        el_buffer_print(page, "[");
        el_buffer_add(page, card->facts.data, card->facts.size);
        if (card->album && !embed) {
            el_buffer_print(page, ",");
            ok = add_url(card->album, path, page, error);
        }
        el_buffer_print(page, "],\n");
    }
    el_buffer_print(page, "]);</script>\n");
    return ok;
}

/* As plain text, an album costs the browser nothing until its unit is shown. */
static bool add_albums(const ElReport *report, bool embed, ElBuffer *page, ElError *error) {
    bool ok = true;
    for (int i = 0; ok && i < report->count; i++) {
        const ElCard *card = &report->cards[i];
        ElAlbum saved = {0};
        ok = !card->album || !embed || el_album_load(card->album, card->stamp, &saved, error);
        const ElBuffer *script = card->album ? &saved.script : &card->script;
        if (script->size > 0) {
            el_buffer_print(page, "<script type=\"text/plain\" id=\"album-%d\">", i);
            el_buffer_add(page, script->data, script->size);
            el_buffer_print(page, "</script>\n");
        }
        el_album_free(&saved);
    }
    return ok;
}

bool el_report_write(ElReport *report, const char *path, ElError *error) {
    if (!el_report_check_path(path, error)) {
        return false;
    }
    if (report->count > 0) {
        qsort(report->cards, report->count, sizeof *report->cards, el_card_compare);
    }
    size_t albums_size = 0;
    for (int i = 0; i < report->count; i++) {
        albums_size += report->cards[i].script_size;
    }
    bool embed = albums_size <= MOST_EMBEDDED;
    ElBuffer page = {0};
    el_buffer_add(&page, EL_VIEWER, EL_VIEWER_SIZE);
    bool ok = add_list(report, embed, path, &page, error) && add_albums(report, embed, &page, error);
    el_buffer_print(&page, "</body></html>\n");
    ok = ok && el_buffer_save(&page, path, error);
    el_buffer_free(&page);
    return ok;
}
