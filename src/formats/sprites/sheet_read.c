/* Cutting a sheet's pictures into a sprite. */
#include "core/parallel.h"
#include "formats/png.h"
#include "formats/sprites/page.h"
#include "sprite/backdrop.h"

#include <math.h>
#include <string.h>

/* Pixels in all the frames' rectangles: each pixel of the largest picture, once. */
static const size_t LARGEST_AREA = EL_MAX_IMAGE_PIXELS;

typedef struct Cutter {
    ElSheet *sheet;
    ElLayerSet layers;
    const char *file; /* the one that is in `page` */
    ElPage page;
    int width, height;   /* of the last colour picture */
    ElPicture *pictures; /* each lies at its offset from its cut's corner, in texels */
    size_t area;
    ElPixel key; /* the last backdrop colour that was cleared */
    bool all_indexed, noisy;
    ElPalette palette; /* of the first colour picture */
} Cutter;

static bool load(Cutter *cutter, const char *file, ElPlane plane, ElError *error) {
    ElPage *page = &cutter->page;
    if (cutter->file && strcmp(cutter->file, file) == 0) {
        return true;
    }
    el_image_free(&page->image);
    cutter->file = file;
    if (!el_page_load(cutter->sheet, file, plane, page, error)) {
        return false;
    }
    if (plane == EL_PLANE_DIFFUSE) {
        cutter->key = page->key.a > 0 ? page->key : cutter->key;
        cutter->noisy |= page->noisy;
        cutter->palette = cutter->width == 0 ? page->palette : cutter->palette;
        cutter->all_indexed &= page->palette.count > 0;
        cutter->width = page->image.width;
        cutter->height = page->image.height;
    }
    return true;
}

static ElRectangle stored_area(const ElCut *cut) {
    ElRectangle area = cut->area;
    return cut->rotated ? (ElRectangle){area.x, area.y, area.height, area.width} : area;
}

/* The cut's covered part, from its upright corner. */
static ElRectangle covered_part(ElImage image, const ElCut *cut) {
    ElRectangle part = el_covered_part(image, stored_area(cut));
    int x = part.x - cut->area.x;
    int y = part.y - cut->area.y;
    return part.width == 0 ? part
           : cut->rotated  ? (ElRectangle){y, cut->area.height - x - part.width, part.height, part.width}
                           : (ElRectangle){x, y, part.width, part.height};
}

static bool check_area(const Cutter *cutter, int index, ElError *error) {
    const ElCut *cut = &cutter->sheet->cuts[index];
    ElRectangle area = stored_area(cut);
    ElImage image = cutter->page.image;
    if (cut->picture_size[0] != image.width || cut->picture_size[1] != image.height) {
        return EL_FAIL(error, EL_ERROR_INPUT, "%s is %dx%d, but frame %d's picture is %dx%d", cutter->file,
                       image.width, image.height, index, cut->picture_size[0], cut->picture_size[1]);
    }
    return (area.x >= 0 && area.y >= 0 && area.width >= 0 && area.height >= 0 &&
            area.x + area.width <= image.width && area.y + area.height <= image.height) ||
           EL_FAIL(error, EL_ERROR_INPUT, "frame %d, %dx%d at (%d, %d), lies outside %s, which is %dx%d",
                   index, area.width, area.height, area.x, area.y, cutter->file, image.width, image.height);
}

/* A description that gives its box has exact rectangles, unless they are whole cells. */
static bool is_exact(const ElSheet *sheet, const ElCut *cut) {
    return sheet->box[0] > 0 && (cut->area.width != sheet->box[0] || cut->area.height != sheet->box[1]);
}

static bool start_picture(Cutter *cutter, int index, ElError *error) {
    const ElCut *cut = &cutter->sheet->cuts[index];
    cutter->area += el_area(cut->area.width, cut->area.height);
    if (!el_check_total_area(cutter->area, LARGEST_AREA, error)) {
        return false;
    }
    ElRectangle part = is_exact(cutter->sheet, cut) ? (ElRectangle){0, 0, cut->area.width, cut->area.height}
                                                    : covered_part(cutter->page.image, cut);
    if (cut->whole && (part.width > EL_MAX_FRAME_SIDE || part.height > EL_MAX_FRAME_SIDE)) {
        const char *likely = cutter->sheet->form.likely_grids;
        return EL_FAIL_AT(error, "grid", EL_ERROR_INPUT,
                          "%dx%d is too large for one frame; give a sheet's cell size%s%s", cut->area.width,
                          cut->area.height, *likely ? ", which is likely " : "", likely);
    }
    ElPicture *picture = &cutter->pictures[index];
    if (!el_check_frame_size(index, part.width, part.height, error) ||
        !el_picture_create(picture, part.width, part.height, cutter->layers, error)) {
        return false;
    }
    picture->left = part.x;
    picture->top = part.y;
    for (size_t i = 0; picture->layers[EL_NORMAL] && i < el_area(part.width, part.height); i++) {
        picture->layers[EL_NORMAL][i] =
            (ElPixel){128, 0, 0, 128}; /* facing the camera, if it has no picture */
    }
    return true;
}

static bool is_absent(const ElCut *cut) {
    return cut->needs_rows && cut->picture_size[1] == cut->area.height;
}

static bool cut_frame(Cutter *cutter, int index, ElPlane plane, ElError *error) {
    ElCut *cut = &cutter->sheet->cuts[index];
    ElImage image = cutter->page.image;
    if (plane == EL_PLANE_DIFFUSE) {
        cut->picture_size[0] = image.width;
        cut->picture_size[1] = image.height;
        cut->area = cut->whole ? (ElRectangle){0, 0, image.width, image.height} : cut->area;
    }
    if (is_absent(cut)) {
        return true;
    }
    if (!check_area(cutter, index, error) ||
        (plane == EL_PLANE_DIFFUSE && !start_picture(cutter, index, error))) {
        el_error_prefix(error, cutter->sheet->name);
        return false;
    }
    const ElPicture *picture = &cutter->pictures[index];
    ElPixel *texel = picture->layers[el_plane_layer(plane)];
    for (int y = picture->top; y < picture->top + picture->height; y++) {
        for (int x = picture->left; x < picture->left + picture->width; x++, texel++) {
            int column = cut->area.x + (cut->rotated ? cut->area.height - 1 - y : x);
            int row = cut->area.y + (cut->rotated ? x : y);
            *texel = el_plane_take(plane, image.pixels[el_area(image.width, row) + (size_t)column], *texel);
        }
    }
    return true;
}

/* Takes the frames file by file, so that each picture is decoded once and only one is held. */
static bool cut_plane(Cutter *cutter, ElPlane plane, ElError *error) {
    ElFiledCut *list = el_sheet_by_file(cutter->sheet, plane, error);
    bool ok = list != NULL;
    for (int i = 0; ok && i < cutter->sheet->count; i++) {
        ok = !list[i].file ||
             (load(cutter, list[i].file, plane, error) && cut_frame(cutter, list[i].index, plane, error));
    }
    free(list);
    el_image_free(&cutter->page.image);
    cutter->file = NULL;
    return ok;
}

static void drop_absent_frames(Cutter *cutter) {
    ElSheet *sheet = cutter->sheet;
    int kept = 0;
    for (int i = 0; i < sheet->count; i++) {
        if (!is_absent(&sheet->cuts[i])) {
            cutter->pictures[kept] = cutter->pictures[i];
            sheet->cuts[kept++] = sheet->cuts[i];
        }
    }
    sheet->count = kept;
}

static bool check_poses(const ElSheet *sheet, ElError *error) {
    uint8_t *sizes = el_allocate(EL_MAX_FRAMES, 1, error);
    bool ok = sizes != NULL;
    for (const ElCut *cut = sheet->cuts; ok && cut < sheet->cuts + sheet->count; cut++) {
        ok = cut->pose == EL_NO_POSE || ++sizes[cut->pose] <= EL_MAX_DIRECTIONS ||
             EL_FAIL(error, EL_ERROR_INPUT, "%s: pose %d has more than the limit of %d directions",
                     sheet->name, cut->pose, EL_MAX_DIRECTIONS);
    }
    free(sizes);
    return ok;
}

static bool cut_all(Cutter *cutter, ElError *error) {
    ElSheet *sheet = cutter->sheet;
    sheet->in_cells |= sheet->count == 0;
    if (sheet->count == 0 && !(load(cutter, sheet->common.files[EL_PLANE_DIFFUSE], EL_PLANE_DIFFUSE, error) &&
                               el_grid_cut(sheet, &cutter->page, error))) {
        return false;
    }
    for (int i = 0; i < sheet->count * EL_PLANE_COUNT; i++) {
        ElPlane plane = (ElPlane)(i % EL_PLANE_COUNT);
        cutter->layers |=
            sheet->cuts[i / EL_PLANE_COUNT].files[plane] ? EL_LAYER_BIT(el_plane_layer(plane)) : 0;
    }
    cutter->pictures = el_allocate((size_t)sheet->count, sizeof *cutter->pictures, error);
    bool ok = cutter->pictures && check_poses(sheet, error);
    for (ElPlane plane = 0; ok && plane < EL_PLANE_COUNT; plane++) {
        ok = cut_plane(cutter, plane, error);
    }
    return ok;
}

static int side_of(const ElCut *cut, int axis) {
    return axis == 0 ? cut->area.width : cut->area.height;
}

static double pivot_of(const ElCut *cut, int axis) {
    return isnan(cut->pivot[axis]) ? side_of(cut, axis) / 2.0 : cut->pivot[axis];
}

/* The given side, or the least that holds every frame with its pivot in the middle. */
static int box_side(const ElSheet *sheet, int axis) {
    double reach = fmax(sheet->reach[axis], 0.5);
    for (const ElCut *cut = sheet->cuts; cut < sheet->cuts + sheet->count; cut++) {
        reach = fmax(reach, fmax(pivot_of(cut, axis), side_of(cut, axis) - pivot_of(cut, axis)));
    }
    return sheet->box[axis] > 0 ? sheet->box[axis] : (int)ceil(2 * reach) * sheet->texel_size;
}

static int box_offset(const ElSprite *sprite, int box_side, double from_pivot) {
    return (int)floor(box_side / 2.0 + from_pivot * sprite->texel_size + 0.5);
}

typedef struct Storing {
    const Cutter *cutter;
    ElSprite *sprite;
} Storing;

static bool store_frame(void *context, int index, ElError *error) {
    const Cutter *cutter = ((const Storing *)context)->cutter;
    ElSprite *sprite = ((const Storing *)context)->sprite;
    const ElCut *cut = &cutter->sheet->cuts[index];
    ElPicture *picture = &cutter->pictures[index];
    sprite->frames[index] = (ElFrame){.flags = cut->flags,
                                      .pose = cut->pose,
                                      .heading = (float)(cut->heading - 360 * floor(cut->heading / 360))};
    picture->left = box_offset(sprite, sprite->box_width, picture->left - pivot_of(cut, 0));
    picture->top = box_offset(sprite, sprite->box_height, picture->top - pivot_of(cut, 1));
    if (is_exact(cutter->sheet, cut)) {
        el_sprite_adopt(sprite, index, picture);
    } else if (!el_sprite_put(sprite, index, picture, error)) {
        return false;
    }
    el_picture_free(picture);
    sprite->store->frames[index].label = cut->label;
    sprite->store->frames[index].copied = cut->copied;
    return true;
}

static void take_settings(ElSheet *sheet, ElSprite *sprite) {
    ElSpriteStore *store = sprite->store;
    sprite->texel_size = sheet->texel_size;
    sprite->turn_unknown = sheet->turn_unknown;
    store->shadow = sheet->shadow;
    store->unstyled = sheet->unstyled;
    store->packed = sheet->form.fields == 0; /* a pattern's files are cells */
    store->origin = (ElOrigin){.format = sheet->format,
                               .eye_level = sheet->eye_level,
                               .stored_tilt = sheet->stored_tilt,
                               .cells = sheet->cells};
    store->ground[0] = sheet->ground[0] * sheet->texel_size;
    store->ground[1] = sheet->ground[1] * sheet->texel_size;
    store->form = sheet->form;
    sheet->form.texts = (ElPaths){0};
}

static bool fill_sprite(Cutter *cutter, bool keep_shadows, ElSprite *sprite, ElError *error) {
    const ElSheet *sheet = cutter->sheet;
    ElSpriteStore *store = sprite->store;
    take_settings(cutter->sheet, sprite);
    store->key = cutter->key;
    store->origin.noisy = cutter->noisy;
    for (int i = 0; i < sheet->count; i++) { /* a tightly trimmed file shows too little of it to tell */
        el_clear_colour(el_layer_image(&cutter->pictures[i], EL_DIFFUSE), cutter->key);
    }
    el_grid_recognise(sheet, cutter->width, cutter->height, sprite);
    if (!keep_shadows && !cutter->noisy &&
        !el_remove_fringe(cutter->pictures, sheet->count, cutter->key, cutter->all_indexed, error)) {
        return false;
    }
    bool hard_edged = true;
    for (int i = 0; hard_edged && i < sheet->count; i++) {
        hard_edged = el_is_hard_edged(el_layer_image(&cutter->pictures[i], EL_DIFFUSE));
    }
    bool has_palette = hard_edged || cutter->all_indexed;
    if (has_palette) {
        el_palette_gather(&cutter->palette, cutter->pictures, sheet->count);
    }
    if (!el_parallel_for(sheet->count, store_frame, &(Storing){cutter, sprite}, error) ||
        !el_sprite_animate(sprite, &sheet->animations, error)) {
        return false;
    }
    /* Only now, so that the frames were stored as they are. */
    sprite->hard_edged = hard_edged;
    store->palette = has_palette ? cutter->palette : (ElPalette){0};
    store->indexed = cutter->all_indexed;
    return true;
}

ElSprite *el_sheet_read(ElSheet *sheet, bool keep_shadows, ElError *error) {
    Cutter cutter = {.sheet = sheet, .all_indexed = true};
    ElSprite *sprite = NULL;
    if (cut_all(&cutter, error)) {
        drop_absent_frames(&cutter);
        sprite = el_sprite_create(box_side(sheet, 0), box_side(sheet, 1), cutter.layers, sheet->count,
                                  EL_STORE_EXACT, error);
        if (!sprite || !fill_sprite(&cutter, keep_shadows, sprite, error)) {
            el_error_prefix(error, sheet->name);
            el_sprite_free(sprite);
            sprite = NULL;
        }
    }
    for (int i = 0; cutter.pictures && i < sheet->count; i++) {
        el_picture_free(&cutter.pictures[i]);
    }
    free(cutter.pictures);
    el_image_free(&cutter.page.image);
    return sprite;
}
