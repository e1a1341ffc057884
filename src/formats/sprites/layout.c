#include "formats/sprites/layout.h"

#include "core/vector.h"
#include "formats/png.h"
#include "formats/sprites/atlas.h"
#include "sprite/cells.h"

/* Makes the picture reach so far. */
static bool extend(ElSheet *sheet, double right, double bottom, ElError *error) {
    int *size = sheet->common.picture_size;
    right = fmax(right, size[0]);
    bottom = fmax(bottom, size[1]);
    if (!el_png_check_size(right, bottom, error)) {
        return false;
    }
    size[0] = (int)right;
    size[1] = (int)bottom;
    return true;
}

ElCells el_cells_for(const ElSprite *sprite) {
    ElCells cells = sprite->store->origin.cells;
    int overhang[2];
    el_sprite_overhang(sprite, &overhang[0], &overhang[1]);
    for (int i = 0; i < 2; i++) {
        int side = (i == 0 ? sprite->box_width : sprite->box_height) + 2 * overhang[i];
        cells.axes[i].size = (side + sprite->texel_size - 1) / sprite->texel_size;
        cells.axes[i].margin *= sprite->store->form.scale;
        cells.axes[i].spacing *= sprite->store->form.scale;
        cells.axes[i].far_margin *= sprite->store->form.scale;
    }
    return cells;
}

static bool extend_to_cell(ElSheet *sheet, const ElCells *cells, int column, int row, ElError *error) {
    double ends[2];
    for (int i = 0; i < 2; i++) {
        const ElCellAxis *axis = &cells->axes[i];
        ends[i] = axis->margin + (double)(i == 0 ? column : row) * (axis->size + axis->spacing) + axis->size +
                  axis->far_margin;
    }
    return extend(sheet, ends[0], ends[1], error);
}

bool el_lay_in_cell(ElSheet *sheet, const ElCells *cells, int frame, int column, int row, ElError *error) {
    ElCut *cut = extend_to_cell(sheet, cells, column, row, error) ? el_sheet_add(sheet, error) : NULL;
    if (cut) {
        cut->frame = frame;
        cut->area = el_cell_area(cells, column, row);
        cut->pivot[0] = cut->area.width / 2.0;
        cut->pivot[1] = cut->area.height / 2.0;
    }
    return cut != NULL;
}

/* The frame after the line that starts at `first`. A line holds one pose, or a run of frames with none. */
static int line_end(const ElSprite *sprite, int first) {
    const ElGridLayout *grid = &sprite->store->grid;
    int pose = sprite->frames[first].pose;
    int longest = pose == EL_NO_POSE && sprite->run_length > 0 ? sprite->run_length : EL_MAX_DIRECTIONS;
    if (grid->line_length > 0 && (grid->wraps || pose == EL_NO_POSE)) {
        longest = grid->line_length;
    }
    int end = first + 1;
    while (end < sprite->frame_count && end - first < longest && sprite->frames[end].pose == pose) {
        end++;
    }
    return end;
}

static bool lay_in_line(const ElSprite *sprite, ElSheet *sheet, const ElCells *cells, int frame, int line,
                        int along, ElError *error) {
    bool by_rows = sprite->store->grid.by_rows;
    return el_lay_in_cell(sheet, cells, frame, by_rows ? line : along, by_rows ? along : line, error);
}

static bool lay_out_grid(const ElSprite *sprite, ElSheet *sheet, ElError *error) {
    const ElGridLayout *grid = &sprite->store->grid;
    ElCells cells = el_cells_for(sprite);
    sheet->box[0] = cells.axes[0].size;
    sheet->box[1] = cells.axes[1].size;
    bool ok = true;
    if (grid->line_length > 0 && !sprite->store->form.renumbered) {
        for (int i = 0; ok && i < sprite->frame_count; i++) {
            int cell = sprite->store->frames[i].cell;
            ok = lay_in_line(sprite, sheet, &cells, i, cell / grid->line_length, cell % grid->line_length,
                             error);
        }
        /* This keeps blank cells at the end. */
        return ok && extend_to_cell(sheet, &cells, cells.axes[0].count - 1, cells.axes[1].count - 1, error);
    }
    for (int first = 0, end = 0, line = 0; ok && first < sprite->frame_count; first = end, line++) {
        end = line_end(sprite, first);
        for (int i = first; ok && i < end; i++) {
            ok = lay_in_line(sprite, sheet, &cells, i, line, i - first, error);
        }
    }
    return ok;
}

/* At the frame's own size, with a gap after it. */
static bool lay_at(const ElSprite *sprite, ElSheet *sheet, int index, int x, int y, ElError *error) {
    const ElFrame *frame = &sprite->frames[index];
    ElCut *cut = el_sheet_add(sheet, error);
    if (!cut) {
        return false;
    }
    cut->frame = index;
    cut->area = frame->width > 0 ? (ElRectangle){x, y, frame->width, frame->height} : (ElRectangle){0};
    cut->pivot[0] = (sprite->box_width / 2.0 - frame->left) / sprite->texel_size;
    cut->pivot[1] = (sprite->box_height / 2.0 - frame->top) / sprite->texel_size;
    return extend(sheet, cut->area.x + frame->width + EL_FRAME_GAP,
                  cut->area.y + frame->height + EL_FRAME_GAP, error);
}

/* For editing by hand: within a line, frames keep their heights above the ground. */
static bool lay_out_line(const ElSprite *sprite, ElSheet *sheet, int first, int end, ElError *error) {
    int highest = INT32_MAX;
    for (const ElFrame *frame = sprite->frames + first; frame < sprite->frames + end; frame++) {
        highest = frame->width > 0 && frame->top < highest ? frame->top : highest;
    }
    int x = EL_FRAME_GAP;
    int y = el_max(sheet->common.picture_size[1], EL_FRAME_GAP);
    bool ok = true;
    for (int i = first; ok && i < end; i++) {
        const ElFrame *frame = &sprite->frames[i];
        ok = lay_at(sprite, sheet, i, x,
                    frame->width > 0 ? y + (frame->top - highest) / sprite->texel_size : 0, error);
        x += frame->width > 0 ? frame->width + EL_FRAME_GAP : 0;
    }
    return ok;
}

static bool pack(const ElSprite *sprite, ElSheet *sheet, ElError *error) {
    ElAtlas atlas;
    bool ok = el_atlas_pack(sprite, &atlas, error);
    for (int i = 0; ok && i < sprite->frame_count; i++) {
        ElSlot slot = atlas.slots[i];
        ok = lay_at(sprite, sheet, i, (slot.x + slot.inset_x) / sprite->texel_size,
                    (slot.y + slot.inset_y) / sprite->texel_size, error);
    }
    free(atlas.slots);
    return ok;
}

bool el_lay_out_packed(const ElSprite *sprite, ElSheet *sheet, ElError *error) {
    bool ok = pack(sprite, sheet, error);
    const int *size = sheet->common.picture_size;
    for (ElCut *cut = sheet->cuts; ok && cut < sheet->cuts + sheet->count; cut++) {
        if (cut->area.width == 0) {
            cut->area = (ElRectangle){size[0] - 1, size[1] - 1, 1, 1};
            cut->pivot[0] = cut->pivot[1] = 0;
        }
    }
    return ok;
}

bool el_lay_out(const ElSprite *sprite, ElSheet *sheet, ElError *error) {
    const ElSpriteStore *store = sprite->store;
    if (sprite->texel_size == 1 && (store->grid.line_length > 0 || !store->packed)) {
        return lay_out_grid(sprite, sheet, error);
    }
    if (store->packed && store->origin.format != EL_FORMAT_ANIM) {
        return pack(sprite, sheet, error);
    }
    bool ok = true;
    for (int first = 0; ok && first < sprite->frame_count; first = line_end(sprite, first)) {
        ok = lay_out_line(sprite, sheet, first, line_end(sprite, first), error);
    }
    return ok;
}

static bool draw_frame(const ElSprite *sprite, const ElCut *cut, ElPlane plane, ElImage image,
                       ElError *error) {
    ElLayer layer = el_plane_layer(plane);
    ElPicture picture;
    if (!el_sprite_get(sprite, cut->frame, EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(layer), &picture, error)) {
        return false;
    }
    for (size_t i = 0; i < el_area(picture.width, picture.height); i++) {
        ElPixel *texel = &picture.layers[layer][i];
        *texel = picture.layers[EL_DIFFUSE][i].a > 0 ? el_plane_show(plane, *texel) : (ElPixel){0};
    }
    double x = cut->area.x + cut->pivot[0] + (picture.left - sprite->box_width / 2.0) / sprite->texel_size;
    double y = cut->area.y + cut->pivot[1] + (picture.top - sprite->box_height / 2.0) / sprite->texel_size;
    el_image_paste(el_layer_image(&picture, layer), image, (int)lround(x), (int)lround(y));
    el_picture_free(&picture);
    return true;
}

/* A game that knows no alpha still finds its backdrop colour. */
static void underlay(ElImage image, ElPixel key) {
    for (size_t i = 0; i < el_area(image.width, image.height); i++) {
        image.pixels[i] = image.pixels[i].a > 0 ? image.pixels[i] : (ElPixel){key.r, key.g, key.b, 0};
    }
}

bool el_layout_paint(const ElSprite *sprite, const ElSheet *sheet, ElPlane plane, ElBuffer *png,
                     ElError *error) {
    const ElSpriteStore *store = sprite->store;
    ElImage image;
    bool ok = el_image_create(&image, sheet->common.picture_size[0], sheet->common.picture_size[1], error);
    for (int i = 0; ok && i < sheet->count; i++) {
        ok = draw_frame(sprite, &sheet->cuts[i], plane, image, error);
    }
    if (ok && plane == EL_PLANE_DIFFUSE && store->key.a > 0 && !store->indexed) {
        underlay(image, store->key);
    }
    ElPngExtras extras = {.palette =
                              plane == EL_PLANE_DIFFUSE && store->indexed ? store->palette : (ElPalette){0}};
    ok = ok && el_png_encode(&image, &extras, png, error);
    el_image_free(&image);
    return ok;
}
