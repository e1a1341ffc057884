/* The stages that turn a model into a picture. */
#include "draw/draw.h"

#include "draw/blocks.h"
#include "draw/canvas.h"
#include "draw/crumbs.h"
#include "draw/guesses.h"

static bool paint(ElCanvas *canvas, const ElModel *model, ElPool *pool, ElError *error) {
    canvas->painted = el_pool_allocate(pool, (size_t)canvas->hit_count, sizeof *canvas->painted, error);
    if (!canvas->painted) {
        return false;
    }
    EL_DISPATCH(el_paint_hits)(canvas, model);
    EL_DISPATCH(el_paint_glows)(canvas, model);
    return EL_DISPATCH(el_fill_unseen)(canvas, error);
}

bool el_draw_through(const ElModel *model, const ElProjection *projection, const ElCamera *camera,
                     ElPicture *picture, ElPicture *guessed, ElDrawCounts *counts, ElError *error) {
    ElCanvas canvas = {.camera = *projection, .heading = camera->heading, .elevation = camera->elevation};
    ElPool pool = {0};
    bool ok = el_find_hits(&canvas, model, &pool, error) &&
              el_remove_crumbs(&canvas, model->views.hard_edged, error) &&
              paint(&canvas, model, &pool, error) && (!guessed || el_mark_guesses(&canvas, guessed, error)) &&
              el_picture_create(picture, canvas.width, canvas.height, model->views.layers, error);
    if (ok) {
        picture->left = canvas.left;
        picture->top = canvas.top;
        ElDrawCounts drawn = EL_DISPATCH(el_resolve)(&canvas, &model->views.depth_scale, picture);
        if (counts) {
            *counts = drawn;
        }
    }
    el_pool_free(&pool);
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
