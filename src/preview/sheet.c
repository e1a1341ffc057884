/* Contact sheets: a row for each pose, then the stills in as many rows as they need. */
#include "core/parallel.h"
#include "core/text.h"
#include "core/vector.h"
#include "preview/show.h"

enum {
    USUAL_COLUMNS = 8,  /* of a whole turn; a half turn has one more, for its far end */
    USUAL_WIDTH = 1600, /* pixels that rows of stills may fill when nothing turns */
    LABEL_HEIGHT = 12,
    LABEL_INSET = 3,
};

typedef struct Row {
    const ElCue *cues;
    int count;
    ElBounds cell;
    int64_t top;
} Row;

typedef struct Sheet {
    ElShow show;
    int row_count;
    Row *rows;
    int64_t width, height;
    ElImage *image;
} Sheet;

/* Evenly spread directions of a pose. Returns how many. */
static int choose_directions(const ElShow *show, int pose, ElCue *cues) {
    int directions = el_show_directions(show, pose);
    int far_end = el_show_steps(show, pose) > directions;
    int columns = show->options.columns > 0 ? show->options.columns : USUAL_COLUMNS + far_end;
    columns = el_min(columns, directions);
    int gaps = el_max(columns - far_end, 1);
    for (int i = 0; i < columns; i++) {
        cues[i] = (ElCue){pose, (i * (directions - far_end) + gaps / 2) / gaps};
    }
    return columns;
}

/* The row takes its columns from `shared`, so that it lines up with its neighbours, but is only as tall as
 * its own frames. */
static void add_row(Sheet *sheet, const ElCue *cues, int count, ElBounds shared) {
    ElBounds own = el_show_cell(&sheet->show, cues, count);
    if (sheet->show.options.labels) {
        own.top -= LABEL_HEIGHT;
        own.height += LABEL_HEIGHT;
    }
    sheet->rows[sheet->row_count++] =
        (Row){cues, count, {shared.left, own.top, shared.width, own.height}, sheet->height};
    sheet->height += (int64_t)own.height * sheet->show.side_count;
    if (sheet->width < (int64_t)count * shared.width) {
        sheet->width = (int64_t)count * shared.width;
    }
}

static void add_poses(Sheet *sheet, ElCue *cues) {
    const ElShow *show = &sheet->show;
    int total = 0;
    for (int i = 0; i < show->pose_count; i++) {
        total += choose_directions(show, show->first_pose + i, cues + total);
    }
    ElBounds shared = el_show_cell(show, cues, total);
    for (int first = 0, end = 0; first < total; first = end) {
        while (end < total && cues[end].pose == cues[first].pose) {
            end++;
        }
        add_row(sheet, cues + first, end - first, shared);
    }
}

static void add_stills(Sheet *sheet, ElCue *cues) {
    int count = sheet->show.still_count;
    for (int i = 0; i < count; i++) {
        cues[i] = (ElCue){EL_NO_POSE, i};
    }
    ElBounds shared = el_show_cell(&sheet->show, cues, count);
    int fitting = el_max((int)((sheet->row_count > 0 ? sheet->width : USUAL_WIDTH) / shared.width), 1);
    int columns = sheet->show.options.columns > 0 ? sheet->show.options.columns : fitting;
    for (int first = 0; first < count; first += columns) {
        add_row(sheet, cues + first, el_min(columns, count - first), shared);
    }
}

static bool lay_out(Sheet *sheet, ElError *error) {
    ElShow *show = &sheet->show;
    size_t pose_cues = (size_t)show->pose_count * EL_MAX_DIRECTIONS;
    ElCue *cues = el_pool_allocate(&show->pool, pose_cues + show->still_count, sizeof *cues, error);
    sheet->rows = el_pool_allocate(&show->pool, show->pose_count + show->still_count, sizeof(Row), error);
    if (!cues || !sheet->rows) {
        return false;
    }
    add_poses(sheet, cues);
    add_stills(sheet, cues + pose_cues);
    return true;
}

static void label_row(const Sheet *sheet, const Row *row, int side, int top) {
    const ElShow *show = &sheet->show;
    uint8_t level = show->options.background.g < 160 ? 225 : 40;
    ElPixel ink = {level, level, level, 255};
    const char *which = show->side_count == 1 ? "" : side == 0 ? ", before" : ", after";
    ElCue cue = row->cues[0];
    if (cue.pose != EL_NO_POSE) {
        el_image_print(sheet->image, LABEL_INSET, top, ink, "pose %d%s", cue.pose, which);
    } else if (cue.step < show->sides[side].still_count) {
        el_image_print(sheet->image, LABEL_INSET, top, ink, "from frame %d%s",
                       show->sides[side].stills[cue.step], which);
    }
}

static bool draw_row(void *context, int index, ElError *error) {
    const Sheet *sheet = context;
    const Row *row = &sheet->rows[index / sheet->show.side_count];
    int side = index % sheet->show.side_count;
    int y = (int)row->top + side * row->cell.height - row->cell.top;
    if (sheet->show.options.labels) {
        label_row(sheet, row, side, y + row->cell.top + LABEL_INSET);
    }
    bool ok = true;
    for (int i = 0; ok && i < row->count; i++) {
        ok = el_show_draw(&sheet->show, side, row->cues[i], sheet->image,
                          i * row->cell.width - row->cell.left, y, error);
    }
    return ok;
}

bool el_preview_draw(const ElSprite *before, const ElSprite *after, const ElPreviewOptions *options,
                     ElImage *image, ElError *error) {
    *image = (ElImage){0};
    Sheet sheet = {.image = image};
    bool ok = el_show_open(&sheet.show, before, after, options, error) && lay_out(&sheet, error) &&
              el_show_backdrop(&sheet.show, sheet.width, sheet.height, image, error) &&
              el_parallel_for(sheet.row_count * sheet.show.side_count, draw_row, &sheet, error);
    el_show_close(&sheet.show);
    if (!ok) {
        el_image_free(image);
    }
    return ok;
}
