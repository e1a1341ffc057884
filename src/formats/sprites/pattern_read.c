/* A file, or a sheet of poses, for each direction. */
#include "formats/sprites/headings.h"
#include "formats/sprites/page.h"
#include "formats/sprites/pattern.h"

#include <math.h>
#include <string.h>

/* With {animation} before the extension, a layer's picture would fit the pattern too. */
static bool is_layer_picture(const char *path) {
    for (ElPlane plane = EL_PLANE_DIFFUSE + 1; plane < EL_PLANE_COUNT; plane++) {
        char ending[32];
        snprintf(ending, sizeof ending, ".%s.png", EL_PLANE_NAMES[plane]);
        if (el_path_has_extension(path, ending)) {
            return true;
        }
    }
    return false;
}

static bool find_layers(ElSheet *sheet, const char *path, ElError *error) {
    for (ElPlane plane = 0; plane < EL_PLANE_COUNT; plane++) {
        char *file = el_plane_path(path, plane, error);
        bool present = !file || el_path_kind(file) == EL_PATH_FILE;
        sheet->common.files[plane] = present ? el_sheet_keep(sheet, file, error) : NULL;
        if (!present) {
            free(file);
        } else if (!sheet->common.files[plane]) {
            return false;
        }
    }
    return true;
}

/* Makes the common cut that of the file. */
static bool name_file(ElSheet *sheet, const char *path, ElError *error) {
    ElSpan values[EL_FIELD_COUNT];
    el_pattern_match(sheet->name, path, values);
    ElSpan animation = values[EL_FIELD_ANIMATION];
    ElSpan heading = values[EL_FIELD_HEADING];
    ElSpan pose = values[EL_FIELD_POSE];
    ElLabel *label = &sheet->common.label;
    ElNaming *naming = &sheet->common.naming;
    snprintf(label->heading, sizeof label->heading, "%.*s", (int)heading.length, heading.text);
    snprintf(label->pose, sizeof label->pose, "%.*s", (int)pose.length, pose.text ? pose.text : "");
    double number = el_heading_number(heading.text, heading.length);
    naming->is_number = !isnan(number);
    naming->heading = naming->is_number ? number : el_compass_heading(heading.text, heading.length);
    naming->step = el_heading_number(pose.text, pose.length);
    naming->step = isnan(naming->step) ? label->pose[0] : naming->step;
    return find_layers(sheet, path, error) &&
           el_sheet_name_animation(sheet, animation.text ? animation.text : "", animation.length,
                                   &naming->animation, error);
}

static bool add_cells(ElSheet *sheet, const ElPage *page, ElError *error) {
    int columns = page->cells.axes[0].count;
    int rows = page->cells.axes[1].count;
    for (int i = 0; i < columns * rows; i++) {
        ElCut *cut = el_sheet_add(sheet, error);
        if (!cut) {
            return false;
        }
        cut->label.column = sheet->grid.by_rows ? i / rows : i % columns;
        cut->label.row = sheet->grid.by_rows ? i % rows : i / columns;
        cut->whole = false;
        cut->area = el_cell_area(&page->cells, cut->label.column, cut->label.row);
        cut->naming.blank = el_covered_part(page->image, cut->area).width == 0;
    }
    return true;
}

static bool refuse_grid(ElSheet *sheet, const char *path, ElError *error) {
    char *likely = sheet->form.likely_grids;
    if (sheet->count > 0) {
        snprintf(likely, sizeof sheet->form.likely_grids, "%dx%d", sheet->cells.axes[0].size,
                 sheet->cells.axes[1].size);
    }
    return EL_FAIL_AT(error, "grid", EL_ERROR_INPUT,
                      "%s: may be a sheet; give its grid, which is likely %s, or else its own size", path,
                      likely);
}

/* Without a grid, the first file says whether they are sheets, and then each must be one evidently. */
static bool cut_file(ElSheet *sheet, ElError *error) {
    const char *path = sheet->common.files[EL_PLANE_DIFFUSE];
    ElPage page = {0};
    bool ok = !sheet->in_cells || (el_page_load(sheet, path, EL_PLANE_DIFFUSE, &page, error) &&
                                   el_page_divide(sheet, path, &page, error));
    if (ok && sheet->in_cells && page.cells.axes[0].count == 0) {
        ok = (sheet->count == 0 && !*sheet->form.likely_grids) || refuse_grid(sheet, path, error);
        sheet->in_cells = false;
    }
    sheet->cells = sheet->count == 0 ? page.cells : sheet->cells;
    ok = ok && (sheet->in_cells ? add_cells(sheet, &page, error) : el_sheet_add(sheet, error) != NULL);
    el_image_free(&page.image);
    return ok;
}

static bool check_kinds(const ElSheet *sheet, ElError *error) {
    const ElCut *first = sheet->cuts;
    const ElCut *last = &sheet->common;
    return first->naming.is_number == last->naming.is_number ||
           EL_FAIL(error, EL_ERROR_INPUT,
                   "%s: headings must all be names or all be numbers, unlike in %s and %s", sheet->name,
                   first->files[EL_PLANE_DIFFUSE], last->files[EL_PLANE_DIFFUSE]);
}

/* Adds a cut for each file that fits, or for each of its cells. */
static bool add_files(ElSheet *sheet, ElError *error) {
    ElPaths found = {0};
    bool ok = el_pattern_check(sheet->name, error) && el_pattern_find(sheet->name, &found, error);
    for (int i = 0; ok && i < found.count; i++) {
        ok = is_layer_picture(found.items[i]) ||
             (name_file(sheet, found.items[i], error) && cut_file(sheet, error) && check_kinds(sheet, error));
    }
    el_paths_free(&found);
    return ok;
}

bool el_pattern_files(const char *pattern, ElPaths *paths, ElError *error) {
    ElSheet sheet = el_sheet_start(pattern);
    bool ok = add_files(&sheet, error) && el_sheet_files(&sheet, paths, error);
    el_sheet_free(&sheet);
    return ok;
}

bool el_pattern_describe(const ElGrid *grid, ElSheet *sheet, ElError *error) {
    sheet->grid = *grid;
    sheet->form.fields = el_pattern_fields(sheet->name);
    sheet->in_cells = grid->cell_width > 0 || !(sheet->form.fields & EL_FIELD_BIT(EL_FIELD_POSE));
    return add_files(sheet, error) &&
           (sheet->count > 0 || EL_FAIL(error, EL_ERROR_FILE,
                                        "%s: no file fits this pattern; {heading} stands for a compass name "
                                        "or a number, and {pose} for a number or a letter",
                                        sheet->name)) &&
           el_sheet_arrange(sheet, error);
}
