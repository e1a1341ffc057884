/* The stages that turn a model into a picture. */
#include "draw/blocks.h"
#include "draw/canvas.h"
#include "draw/crumbs.h"

/* Texels round the model's box in a range map: its soft edge, and a point's neighbours. */
static const float RANGE_BORDER = 4;

/* Shows the surface to the camera, a texel to each model unit. */
static bool measure_range(ElRangeMap *range, const ElSurface *surface, ElPool *pool, ElError *error) {
    ElVector middle = el_project(&range->axes, el_scale(el_add(surface->low, surface->high), 0.5F));
    ElVector half = el_scale(el_subtract(surface->high, surface->low), 0.5F);
    ElVector right = range->axes.right;
    ElVector down = range->axes.down;
    float reach_x = el_dot(half, (ElVector){fabsf(right.x), fabsf(right.y), fabsf(right.z)}) + RANGE_BORDER;
    float reach_y = el_dot(half, (ElVector){fabsf(down.x), fabsf(down.y), fabsf(down.z)}) + RANGE_BORDER;
    range->column = reach_x - middle.x;
    range->row = reach_y - middle.y;
    range->width = (int)(2 * reach_x) + 2;
    range->height = (int)(2 * reach_y) + 2;
    size_t room = (size_t)range->width * (size_t)range->height + EL_MAP_SLACK;
    range->nearest = el_pool_allocate(pool, room, sizeof(float), error);
    range->farthest = el_pool_allocate(pool, room, sizeof(float), error);
    if (!range->nearest || !range->farthest) {
        return false;
    }
    EL_DISPATCH(el_surface_range)(surface, range);
    return true;
}

/* Sizes the canvas to what the range map shows, with a texel and a half all round for the soft edge. */
static void fit_canvas(ElCanvas *canvas, const ElRangeMap *range) {
    int first_x = range->width;
    int first_y = range->height;
    int last_x = 0;
    int last_y = 0;
    for (int x = 0; x < range->width; x++) {
        const float *column = range->nearest + (size_t)x * (size_t)range->height;
        for (int y = 0; y < range->height; y++) {
            if (column[y] < EL_FAR) {
                first_x = el_min(first_x, x);
                first_y = el_min(first_y, y);
                last_x = x;
                last_y = el_max(last_y, y);
            }
        }
    }
    ElCamera *camera = &canvas->camera;
    canvas->left = (int)floorf(camera->column + ((float)first_x - 1.5F - range->column) * camera->zoom);
    canvas->top = (int)floorf(camera->row + ((float)first_y - 1.5F - range->row) * camera->zoom);
    canvas->width = (int)((float)(el_max(last_x - first_x, 0) + 3) * camera->zoom) + 2;
    canvas->height = (int)((float)(el_max(last_y - first_y, 0) + 3) * camera->zoom) + 2;
    camera->column -= (float)canvas->left;
    camera->row -= (float)canvas->top;
}

static bool paint(ElCanvas *canvas, const ElModel *model, ElPool *pool, ElError *error) {
    canvas->painted = el_pool_allocate(pool, (size_t)canvas->hit_count, sizeof *canvas->painted, error);
    if (!canvas->painted) {
        return false;
    }
    EL_DISPATCH(el_paint_hits)(canvas, model);
    EL_DISPATCH(el_paint_glows)(canvas, &model->views);
    return EL_DISPATCH(el_fill_unseen)(canvas, error);
}

bool el_model_draw(const ElModel *model, const ElCamera *camera, ElPicture *picture, ElDrawCounts *counts,
                   ElError *error) {
    if (model->voxels) {
        return el_blocks_draw(model->voxels, camera, picture, counts, error);
    }
    ElCanvas canvas = {.camera = *camera, .axes = el_axes(camera->heading, camera->elevation)};
    ElRangeMap range = {.axes = canvas.axes};
    ElPool pool = {0};
    bool ok = measure_range(&range, &model->surface, &pool, error);
    if (ok) {
        fit_canvas(&canvas, &range);
        ok = EL_DISPATCH(el_cast_rays)(&canvas, &model->solid, &range, &pool, error) &&
             el_remove_crumbs(&canvas, model->views.hard_edged, error) &&
             paint(&canvas, model, &pool, error) &&
             el_picture_create(picture, canvas.width, canvas.height, model->views.layers, error);
    }
    if (ok) {
        picture->left = canvas.left;
        picture->top = canvas.top;
        ElDrawCounts drawn = EL_DISPATCH(el_develop)(&canvas, &model->views.depth_scale, picture);
        if (counts) {
            *counts = drawn;
        }
    }
    el_pool_free(&pool);
    return ok;
}

ElPixel el_model_colour(const ElModel *model, ElVector point) {
    return model->voxels ? el_voxels_colour(model->voxels, point) : EL_DISPATCH(el_paint_point)(model, point);
}
