/* Sheets of equal cells. A line is a row of the sheet, or a column where directions run down it. */
#include "formats/sprites/headings.h"
#include "formats/sprites/page.h"
#include "formats/sprites/wrap.h"

#include <math.h>
#include <string.h>

typedef struct Cells {
    const ElGrid *grid;
    const ElPage *page;
    int line_length, count;
} Cells;

static ElRectangle cell_area(const Cells *cells, int index) {
    bool by_rows = cells->grid->by_rows;
    int along = index % cells->line_length;
    int line = index / cells->line_length;
    return el_cell_area(&cells->page->cells, by_rows ? line : along, by_rows ? along : line);
}

static bool is_blank(const Cells *cells, int index) {
    return el_covered_part(cells->page->image, cell_area(cells, index)).width == 0;
}

static void list_divisors(int side, char *text, size_t size) {
    text[0] = 0;
    for (int divisor = side < EL_SMALLEST_CELL ? side : EL_SMALLEST_CELL; divisor <= side; divisor++) {
        if (side % divisor == 0) {
            size_t used = strlen(text);
            snprintf(text + used, size - used, "%s%d", used > 0 ? ", " : "", divisor);
        }
    }
}

static bool refuse_size(const ElSheet *sheet, const char *file, ElImage picture, ElError *error) {
    const ElGrid *grid = &sheet->grid;
    const char *likely = sheet->form.likely_grids;
    char widths[320];
    char heights[320];
    char cause[80] = "a grid needs its cell's size for";
    list_divisors(picture.width, widths, sizeof widths);
    list_divisors(picture.height, heights, sizeof heights);
    if (grid->cell_width > 0 && grid->cell_height > 0) {
        snprintf(cause, sizeof cause, "a grid of %dx%d does not divide", grid->cell_width, grid->cell_height);
    }
    return EL_FAIL_AT(error, "grid", EL_ERROR_INPUT,
                      "%s: %s the picture of %dx%d; a cell could be %s wide, and %s tall%s%s", file, cause,
                      picture.width, picture.height, widths, heights, *likely ? ", and is likely " : "",
                      likely);
}

bool el_page_divide(ElSheet *sheet, const char *file, ElPage *page, ElError *error) {
    const int size[2] = {sheet->grid.cell_width, sheet->grid.cell_height};
    bool given = size[0] != 0 || size[1] != 0;
    bool possible = !given || (size[0] > 0 && size[0] <= page->image.width && size[1] > 0 &&
                               size[1] <= page->image.height);
    if (possible && !el_find_cells(page->image, size, &page->cells, error)) {
        return false;
    }
    return (possible && page->cells.axes[0].count > 0) ||
           (el_list_likely_grids(page->image, sheet->form.likely_grids, sizeof sheet->form.likely_grids,
                                 error) &&
            (!given || refuse_size(sheet, file, page->image, error)));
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

static int find_directions(const Cells *cells) {
    ElRectangle areas[EL_MAX_DIRECTIONS + 1];
    int count = cells->count < EL_MAX_DIRECTIONS + 1 ? cells->count : EL_MAX_DIRECTIONS + 1;
    for (int i = 0; i < count; i++) {
        areas[i] = cell_area(cells, i);
    }
    return cells->grid->half_turn ? cells->line_length
                                  : el_turn_length(cells->page->image, areas, count, cells->line_length);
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

bool el_grid_cut(ElSheet *sheet, ElPage *page, ElError *error) {
    const ElGrid *grid = &sheet->grid;
    if (!el_page_divide(sheet, sheet->name, page, error)) {
        return false;
    }
    int columns = page->cells.axes[0].count;
    int rows = page->cells.axes[1].count;
    if (columns == 0) {
        return el_grid_is_given(grid) ? refuse_size(sheet, sheet->name, page->image, error)
                                      : el_sheet_add(sheet, error) != NULL;
    }
    sheet->cells = page->cells;
    Cells cells = {grid, page, grid->by_rows ? rows : columns, columns * rows};
    int directions = grid->directions != 0 ? grid->directions : find_directions(&cells);
    sheet->cells.wrapped = grid->directions == 0 && directions != cells.line_length ? directions : 0;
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
            cut->heading = el_grid_heading(grid, i % stride, directions);
        }
    }
    sheet->turn_unknown = grid->turn == EL_TURN_UNKNOWN;
    return true;
}

/* The column or the row that starts there, or -1. */
static int cell_at(const ElCellAxis *axis, int start) {
    int pitch = axis->size + axis->spacing;
    return (start - axis->margin) % pitch == 0 ? (start - axis->margin) / pitch : -1;
}

static bool is_cell(const ElSheet *sheet, const ElCut *cut, const ElCellAxis *axes) {
    ElRectangle area = cut->area;
    bool centred =
        isnan(cut->pivot[0]) || (2 * cut->pivot[0] == area.width && 2 * cut->pivot[1] == area.height);
    return centred && !cut->rotated && area.width == axes[0].size && area.height == axes[1].size &&
           cell_at(&axes[0], area.x) >= 0 && cell_at(&axes[1], area.y) >= 0 &&
           strcmp(cut->files[EL_PLANE_DIFFUSE], sheet->cuts[0].files[EL_PLANE_DIFFUSE]) == 0;
}

/* Numbers the frames' cells along the layout's lines, and says whether they come in order. */
static bool number_cells(const ElSheet *sheet, const ElCellAxis *axes, ElGridLayout layout,
                         ElStoredFrame *frames) {
    bool ordered = true;
    for (int i = 0; i < sheet->count; i++) {
        int column = cell_at(&axes[0], sheet->cuts[i].area.x);
        int row = cell_at(&axes[1], sheet->cuts[i].area.y);
        frames[i].cell =
            layout.by_rows ? column * layout.line_length + row : row * layout.line_length + column;
        ordered &= i == 0 || frames[i].cell > frames[i - 1].cell;
    }
    return ordered;
}

void el_grid_recognise(const ElSheet *sheet, int width, int height, ElSprite *sprite) {
    ElCells tiling = {.axes = {{.size = sprite->box_width, .count = width / sprite->box_width},
                               {.size = sprite->box_height, .count = height / sprite->box_height}}};
    const ElCells *cells =
        sheet->cells.axes[0].size == sprite->box_width && sheet->cells.axes[1].size == sprite->box_height
            ? &sheet->cells
            : &tiling;
    bool all_cells = sprite->texel_size == 1;
    int first_pose_size = 0;
    for (int i = 0; all_cells && i < sheet->count; i++) {
        all_cells = is_cell(sheet, &sheet->cuts[i], cells->axes);
        first_pose_size += sheet->cuts[i].pose == sheet->cuts[0].pose;
    }
    bool by_rows = sheet->count > 1 && sheet->cuts[1].area.x == sheet->cuts[0].area.x;
    ElGridLayout layout = {cells->axes[by_rows].count, .by_rows = by_rows};
    if (all_cells && number_cells(sheet, cells->axes, layout, sprite->store->frames)) {
        layout.wraps = first_pose_size > layout.line_length;
        sprite->store->grid = layout;
        sprite->store->origin.cells = *cells;
    }
}
