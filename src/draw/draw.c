/* The stages that turn a model into a picture. */
#include "draw/blocks.h"
#include "draw/canvas.h"

#include <string.h>

enum {
    RANGE_BORDER =
        4 /* texels round the model's box in a range map: its soft edge, and a point's neighbours */
};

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

/* Sizes the canvas to what the range map shows, and gives its corner in the camera's texels. */
static void fit_canvas(ElCanvas *canvas, const ElRangeMap *range, int *left, int *top) {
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
    *left = (int)floorf(camera->column + ((float)first_x - 1.5F - range->column) * camera->zoom);
    *top = (int)floorf(camera->row + ((float)first_y - 1.5F - range->row) * camera->zoom);
    canvas->width = (int)((float)(el_max(last_x - first_x, 0) + 3) * camera->zoom) + 2;
    canvas->height = (int)((float)(el_max(last_y - first_y, 0) + 3) * camera->zoom) + 2;
    camera->column -= (float)*left;
    camera->row -= (float)*top;
}

static bool allocate_canvas(ElCanvas *canvas, ElPool *pool, ElError *error) {
    size_t room = (size_t)canvas->width * (size_t)canvas->height + EL_MAP_SLACK;
    float **maps[] = {&canvas->hits.x,   &canvas->hits.y,   &canvas->hits.z,
                      &canvas->coverage, &canvas->distance, &canvas->confidence};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        *maps[i] = el_pool_allocate(pool, room, sizeof(float), error);
        if (!*maps[i]) {
            return false;
        }
    }
    canvas->hits.texel = el_pool_allocate(pool, room, sizeof(int), error);
    canvas->paint = el_pool_allocate(pool, room, sizeof(ElPaint), error);
    return canvas->hits.texel && canvas->paint;
}

static ElPixel colour_at(const uint8_t *channels, uint8_t alpha) {
    return (ElPixel){channels[0], channels[1], channels[2], alpha};
}

static void write_texel(const ElCanvas *canvas, const ElDepthScale *scale, int at, ElPicture *picture) {
    const float *paint = canvas->paint[at].channels;
    uint8_t bytes[EL_CHANNEL_COUNT];
    for (int channel = 0; channel < EL_CHANNEL_COUNT; channel++) {
        bytes[channel] = el_to_byte(paint[channel]);
    }
    uint8_t alpha = el_to_byte(canvas->coverage[at] * 255);
    uint8_t team = bytes[EL_CHANNEL_TEAM] >= 128 ? 255 : 0;
    uint8_t depth = el_to_byte(el_maxf(scale->at_origin + scale->per_texel * canvas->distance[at], 1));
    const ElPixel layers[EL_LAYER_COUNT] = {
        [EL_DIFFUSE] = colour_at(bytes + EL_CHANNEL_DIFFUSE, alpha),
        [EL_BRIGHT] = colour_at(bytes + EL_CHANNEL_BRIGHT, alpha),
        [EL_TEAMCOLOR] = {team, team, team, team},
        [EL_EMISSIVE] = colour_at(bytes + EL_CHANNEL_EMISSIVE, 255),
        [EL_NORMAL] = {el_to_byte(127.5F * (paint[EL_CHANNEL_NORMAL_RIGHT] + 1)), 0, 0,
                       el_to_byte(127.5F * (paint[EL_CHANNEL_NORMAL_UP] + 1))},
        [EL_SPECULAR] = colour_at(bytes + EL_CHANNEL_SPECULAR, 255),
        [EL_AO_DEPTH] = {0, bytes[EL_CHANNEL_OPENNESS], 0, depth},
    };
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (picture->layers[layer]) {
            picture->layers[layer][at] = layers[layer];
        }
    }
}

static ElDrawCounts write_picture(const ElCanvas *canvas, const ElDepthScale *scale, ElPicture *picture) {
    ElDrawCounts counts = {0};
    for (int at = 0; at < canvas->width * canvas->height; at++) {
        if (canvas->coverage[at] > 0.5F / 255) {
            write_texel(canvas, scale, at, picture);
            counts.covered += canvas->coverage[at] >= 0.5F;
            counts.unseen += canvas->coverage[at] >= 0.5F && canvas->confidence[at] == 0;
        }
    }
    return counts;
}

bool el_model_draw(const ElModel *model, const ElCamera *camera, ElPicture *picture, ElDrawCounts *counts,
                   ElError *error) {
    if (model->voxels) {
        return el_blocks_draw(model->voxels, camera, picture, counts, error);
    }
    ElCanvas canvas = {.camera = *camera, .axes = el_axes(camera->heading, camera->elevation)};
    ElRangeMap range = {.axes = canvas.axes};
    ElPool pool = {0};
    int left = 0;
    int top = 0;
    bool ok = measure_range(&range, &model->surface, &pool, error);
    if (ok) {
        fit_canvas(&canvas, &range, &left, &top);
        ok = allocate_canvas(&canvas, &pool, error);
    }
    if (ok) {
        EL_DISPATCH(el_cast_rays)(&canvas, &model->solid, &range);
        EL_DISPATCH(el_paint_hits)(&canvas, model);
        ok = EL_DISPATCH(el_fill_unseen)(&canvas, error) &&
             el_picture_create(picture, canvas.width, canvas.height, model->views.layers, error);
    }
    if (ok) {
        picture->left = left;
        picture->top = top;
        ElDrawCounts drawn = write_picture(&canvas, &model->views.depth_scale, picture);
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
