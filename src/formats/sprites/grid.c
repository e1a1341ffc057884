/* Sheets of equal cells. A line is a row of the sheet, or a column where directions run down it. */
#include "formats/sprites/sheet.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST_SUGGESTION = 8 /* pixels; nobody's cells are smaller */
};

typedef struct Cells {
    const ElGrid *grid;
    ElImage picture;
    int line_length, count;
} Cells;

static ElRectangle cell_area(const Cells *cells, int index) {
    const ElGrid *grid = cells->grid;
    int along = index % cells->line_length;
    int line = index / cells->line_length;
    return (ElRectangle){(grid->by_rows ? line : along) * grid->cell_width,
                         (grid->by_rows ? along : line) * grid->cell_height, grid->cell_width,
                         grid->cell_height};
}

static bool is_blank(const Cells *cells, int index) {
    return el_covered_part(cells->picture, cell_area(cells, index)).width == 0;
}

static void list_divisors(int side, char *text, size_t size) {
    text[0] = 0;
    for (int divisor = side < SMALLEST_SUGGESTION ? side : SMALLEST_SUGGESTION; divisor <= side; divisor++) {
        if (side % divisor == 0) {
            size_t used = strlen(text);
            snprintf(text + used, size - used, "%s%d", used > 0 ? ", " : "", divisor);
        }
    }
}

static bool check_cell_size(const ElSheet *sheet, ElImage picture, ElError *error) {
    const ElGrid *grid = &sheet->grid;
    bool given = grid->cell_width > 0 && grid->cell_height > 0;
    if (given && picture.width % grid->cell_width == 0 && picture.height % grid->cell_height == 0) {
        return true;
    }
    char widths[320];
    char heights[320];
    char cause[80] = "a grid needs its cell's size for";
    list_divisors(picture.width, widths, sizeof widths);
    list_divisors(picture.height, heights, sizeof heights);
    if (given) {
        snprintf(cause, sizeof cause, "a grid of %dx%d does not divide", grid->cell_width, grid->cell_height);
    }
    return EL_FAIL_AT(error, "grid", EL_ERROR_INPUT,
                      "%s: %s the picture of %dx%d; a cell could be %s wide, and %s tall", sheet->name, cause,
                      picture.width, picture.height, widths, heights);
}

/* Cells from one pose to the next. Each starts a new line, unless something is drawn in between. */
static int pose_stride(const Cells *cells, int directions) {
    int padded = (directions + cells->line_length - 1) / cells->line_length * cells->line_length;
    for (int i = 0; i < cells->count; i++) {
        if (i % padded >= directions && !is_blank(cells, i)) {
            return directions;
        }
    }
    return padded;
}

static double heading_of(const ElGrid *grid, int direction, int directions) {
    double step = grid->half_turn ? 180.0 / (directions - 1) : 360.0 / directions;
    return grid->first + (grid->turn == EL_TURN_COUNTER_CLOCKWISE ? -step : step) * direction;
}

static bool check_directions(const ElSheet *sheet, const Cells *cells, int directions, ElError *error) {
    if (cells->count > EL_MAX_FRAMES) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s: the grid has %d cells, past the limit of %d frames",
                       sheet->name, cells->count, EL_MAX_FRAMES);
    }
    if (directions < 1 || directions > EL_MAX_DIRECTIONS || !isfinite(sheet->grid.first)) {
        return EL_FAIL_AT(error, "directions", EL_ERROR_INPUT,
                          "%s: a pose has from 1 to %d directions, not %d; say how many", sheet->name,
                          EL_MAX_DIRECTIONS, directions);
    }
    return directions <= cells->count ||
           EL_FAIL(error, EL_ERROR_INPUT, "%s: the grid has %d cells, too few for %d directions", sheet->name,
                   cells->count, directions);
}

bool el_grid_cut(ElSheet *sheet, ElImage picture, ElError *error) {
    const ElGrid *grid = &sheet->grid;
    if (!check_cell_size(sheet, picture, error)) {
        return false;
    }
    int columns = picture.width / grid->cell_width;
    int rows = picture.height / grid->cell_height;
    Cells cells = {grid, picture, grid->by_rows ? rows : columns, columns * rows};
    int directions = grid->directions != 0 ? grid->directions : cells.line_length;
    if (!check_directions(sheet, &cells, directions, error)) {
        return false;
    }
    int stride = pose_stride(&cells, directions);
    for (int i = 0; i < cells.count; i++) {
        bool in_pose = i % stride < directions && i - i % stride + directions <= cells.count;
        if (!in_pose && is_blank(&cells, i)) {
            continue;
        }
        ElCut *cut = el_sheet_add(sheet, error);
        if (!cut) {
            return false;
        }
        cut->whole = false;
        cut->area = cell_area(&cells, i);
        if (in_pose && directions > 1) {
            cut->pose = i / stride;
            cut->heading = heading_of(grid, i % stride, directions);
        }
    }
    sheet->turn_unknown = grid->turn == EL_TURN_UNKNOWN;
    return true;
}

static bool is_cell(const ElSheet *sheet, const ElCut *cut, const ElSprite *sprite) {
    ElRectangle area = cut->area;
    bool centred =
        isnan(cut->pivot[0]) || (2 * cut->pivot[0] == area.width && 2 * cut->pivot[1] == area.height);
    return centred && area.width == sprite->box_width && area.height == sprite->box_height &&
           area.x % area.width == 0 && area.y % area.height == 0 &&
           strcmp(cut->files[EL_PLANE_DIFFUSE], sheet->cuts[0].files[EL_PLANE_DIFFUSE]) == 0;
}

/* Numbers the frames' cells along the layout's lines, and says whether they come in order. */
static bool number_cells(const ElSheet *sheet, ElGridLayout layout, ElStoredFrame *frames) {
    bool ordered = true;
    for (int i = 0; i < sheet->count; i++) {
        ElRectangle area = sheet->cuts[i].area;
        int column = area.x / area.width;
        int row = area.y / area.height;
        frames[i].cell =
            layout.by_rows ? column * layout.line_length + row : row * layout.line_length + column;
        ordered &= i == 0 || frames[i].cell > frames[i - 1].cell;
    }
    return ordered;
}

void el_grid_recognise(const ElSheet *sheet, int width, int height, ElSprite *sprite) {
    bool cells = sprite->texel_size == 1;
    int first_pose_size = 0;
    for (int i = 0; cells && i < sheet->count; i++) {
        cells = is_cell(sheet, &sheet->cuts[i], sprite);
        first_pose_size += sheet->cuts[i].pose == sheet->cuts[0].pose;
    }
    int columns = width / sprite->box_width;
    int rows = height / sprite->box_height;
    ElGridLayout across = {columns, rows, .by_rows = false};
    ElGridLayout down = {rows, columns, .by_rows = true};
    bool starts_down = sheet->count > 1 && sheet->cuts[1].area.x == sheet->cuts[0].area.x;
    ElGridLayout layout = starts_down ? down : across;
    if (cells && number_cells(sheet, layout, sprite->store->frames)) {
        layout.wraps = first_pose_size > layout.line_length;
        sprite->store->grid = layout;
    }
}
