/* The stages that turn a model into a picture. */
#include "draw/draw.h"

#include "draw/blocks.h"
#include "draw/canvas.h"
#include "draw/crumbs.h"

/* The range map has a border, so this holds the whole soft edge. */
static void fit_canvas(ElCanvas *canvas, const ElRangeMap *range) {
    int first_x = range->width;
    int first_y = range->height;
    int end_x = 0;
    int end_y = 0;
    for (int x = 0, at = 0; x < range->width; x++) {
        for (int y = 0; y < range->height; y++, at++) {
            if (range->intervals[at].nearest < EL_FAR) {
                first_x = el_min(first_x, x);
                first_y = el_min(first_y, y);
                end_x = x + 1;
                end_y = el_max(end_y, y + 1);
            }
        }
    }
    const ElProjection *camera = &canvas->camera;
    canvas->left = (int)floorf(camera->column + ((float)first_x - range->camera.column) * camera->zoom);
    canvas->top = (int)floorf(camera->row + ((float)first_y - range->camera.row) * camera->zoom);
    canvas->width = (int)((float)el_max(end_x - first_x, 0) * camera->zoom) + 2;
    canvas->height = (int)((float)el_max(end_y - first_y, 0) * camera->zoom) + 2;
    canvas->camera = el_projection_from(*camera, (float)canvas->left, (float)canvas->top);
}

static bool find_hits(ElCanvas *canvas, const ElModel *model, ElError *error) {
    ElRangeMap range;
    if (!EL_DISPATCH(el_range_map)(&range, &model->surface, &canvas->camera, 1, error)) {
        return false;
    }
    fit_canvas(canvas, &range);
    bool ok = EL_DISPATCH(el_cast_hits)(canvas, &model->solid, &range, NULL, error);
    free(range.intervals);
    return ok;
}

static bool paint(ElCanvas *canvas, const ElModel *model, ElError *error) {
    canvas->painted = el_reallocate(NULL, (size_t)canvas->hit_count, sizeof *canvas->painted, error);
    if (!canvas->painted) {
        return false;
    }
    EL_DISPATCH(el_paint_hits)(canvas, model);
    EL_DISPATCH(el_paint_glows)(canvas, model);
    if (!EL_DISPATCH(el_fill_unseen)(canvas, error)) {
        return false;
    }
    EL_DISPATCH(el_antialias)(canvas, model);
    return true;
}

static bool create_picture(const ElCanvas *canvas, ElLayerSet layers, ElPicture *picture, ElError *error) {
    if (!el_picture_create(picture, canvas->width, canvas->height, layers, error)) {
        return false;
    }
    picture->left = canvas->left;
    picture->top = canvas->top;
    return true;
}

bool el_draw_through(const ElModel *model, const ElProjection *projection, const ElCamera *camera,
                     ElPicture *picture, ElPicture *guessed, ElDrawCounts *counts, ElError *error) {
    ElCanvas canvas = {.camera = *projection, .heading = camera->heading, .elevation = camera->elevation};
    bool ok = find_hits(&canvas, model, error) && el_remove_crumbs(&canvas, model->views.hard_edged, error) &&
              paint(&canvas, model, error) &&
              (!guessed || create_picture(&canvas, EL_LAYER_BIT(EL_DIFFUSE), guessed, error)) &&
              create_picture(&canvas, model->views.layers, picture, error);
    if (ok) {
        ElDrawCounts drawn = EL_DISPATCH(el_resolve)(&canvas, &model->views.depth_scale, picture, guessed);
        if (counts) {
            *counts = drawn;
        }
    }
    free(canvas.hits);
    free(canvas.painted);
    return ok && el_veil_draw(&model->veil, projection, camera->elevation, picture, error);
}

bool el_model_draw(const ElModel *model, const ElCamera *camera, ElPicture *picture, ElDrawCounts *counts,
                   ElError *error) {
    if (!(camera->zoom > 0) ||
        !isfinite(camera->zoom + camera->heading + camera->elevation + camera->column + camera->row)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "a camera needs finite numbers, and a zoom above 0");
    }
    ElProjection projection = el_projection(camera);
    return model->voxels ? el_blocks_draw(model->voxels, camera, picture, counts, error)
                         : el_draw_through(model, &projection, camera, picture, NULL, counts, error);
}

ElPixel el_model_colour(const ElModel *model, ElVector point) {
    if (model->voxels) {
        return el_voxels_colour(model->voxels, point);
    }
    ElPointPaint paint;
    EL_DISPATCH(el_paint_points)(model, &point, 1, &paint);
    const float *colour = paint.channels;
    return paint.confidence < 0.5F
               ? (ElPixel){0}
               : (ElPixel){el_to_byte(colour[0]), el_to_byte(colour[1]), el_to_byte(colour[2]), UINT8_MAX};
}
