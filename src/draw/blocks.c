#include "draw/blocks.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/vector.h"

/* Below this, a ray's step along an axis is only the rounding of a right angle. */
#define LEAST_STEP 1e-6F
/* Texels by which rays miss texel centres, so that none runs exactly along the cubes' edges. */
#define EDGE_NUDGE 0.004F

typedef struct Drawing {
    const ElVoxels *voxels;
    const ElCamera *camera;
    ElAxes axes;
    ElPicture *picture;
} Drawing;

/* In the grid's own coordinates. */
typedef struct Ray {
    float start[3], step[3];
} Ray;

/* Where a ray enters the grid. False if it never does. */
static bool enter(const ElVoxels *voxels, const Ray *ray, ElCell *cell) {
    float entry = -INFINITY;
    float exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float size = (float)voxels->size.at[axis];
        if (fabsf(ray->step[axis]) >= LEAST_STEP) {
            float at_low = -ray->start[axis] / ray->step[axis];
            float at_high = (size - ray->start[axis]) / ray->step[axis];
            entry = el_maxf(entry, el_minf(at_low, at_high));
            exit = el_minf(exit, el_maxf(at_low, at_high));
        } else if (ray->start[axis] < 0 || ray->start[axis] >= size) {
            return false;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        int index = (int)floorf(ray->start[axis] + ray->step[axis] * entry);
        cell->at[axis] = el_clamp(index, 0, voxels->size.at[axis] - 1);
    }
    return entry < exit;
}

/* How far along the ray it leaves layer `index` of an axis. */
static float leaving(const Ray *ray, int axis, int index) {
    float step = ray->step[axis];
    return fabsf(step) < LEAST_STEP ? INFINITY : ((float)(index + (step > 0)) - ray->start[axis]) / step;
}

static ElPixel first_hit(const ElVoxels *voxels, const Ray *ray) {
    ElCell cell;
    if (!enter(voxels, ray, &cell)) {
        return (ElPixel){0};
    }
    float next[3];
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = leaving(ray, axis, cell.at[axis]);
    }
    while (el_cell_fits(cell, voxels->size)) {
        if (el_voxel(voxels, cell)->a) {
            return *el_voxel(voxels, cell);
        }
        int axis = next[0] < next[1] ? 0 : 1;
        axis = next[axis] < next[2] ? axis : 2;
        cell.at[axis] += ray->step[axis] > 0 ? 1 : -1;
        next[axis] = leaving(ray, axis, cell.at[axis]);
    }
    return (ElPixel){0};
}

static bool draw_row(void *context, int row, ElError *error) {
    (void)error;
    const Drawing *drawing = context;
    const ElCamera *camera = drawing->camera;
    const ElPicture *picture = drawing->picture;
    ElVector away = drawing->axes.away;
    float down = ((float)(picture->top + row) + 0.5F + EDGE_NUDGE - camera->row) / camera->zoom;
    for (int column = 0; column < picture->width; column++) {
        float right = ((float)(picture->left + column) + 0.5F + EDGE_NUDGE - camera->column) / camera->zoom;
        ElVector start = el_unproject(&drawing->axes, (ElVector){right, down, 0});
        start = el_subtract(start, drawing->voxels->origin);
        Ray ray = {{start.x, start.y, start.z}, {away.x, away.y, away.z}};
        picture->layers[EL_DIFFUSE][row * picture->width + column] = first_hit(drawing->voxels, &ray);
    }
    return true;
}

/* Half the extent of a box along a direction. */
static float reach(ElVector half, ElVector direction) {
    return fabsf(half.x * direction.x) + fabsf(half.y * direction.y) + fabsf(half.z * direction.z);
}

/* Makes the picture that holds the whole grid. */
static bool frame(const Drawing *drawing, ElError *error) {
    const ElCamera *camera = drawing->camera;
    ElVector low;
    ElVector high;
    el_voxels_bounds(drawing->voxels, &low, &high);
    ElVector half = el_scale(el_subtract(high, low), camera->zoom / 2);
    ElVector centre = el_project(&drawing->axes, el_scale(el_add(low, high), camera->zoom / 2));
    float across = reach(half, drawing->axes.right);
    float along = reach(half, drawing->axes.down);
    int left = (int)floorf(camera->column + centre.x - across);
    int top = (int)floorf(camera->row + centre.y - along);
    int width = (int)ceilf(camera->column + centre.x + across) - left;
    int height = (int)ceilf(camera->row + centre.y + along) - top;
    if (!el_picture_create(drawing->picture, width, height, EL_LAYER_BIT(EL_DIFFUSE), error)) {
        return false;
    }
    drawing->picture->left = left;
    drawing->picture->top = top;
    return true;
}

bool el_blocks_draw(const ElVoxels *voxels, const ElCamera *camera, ElPicture *picture, ElDrawCounts *counts,
                    ElError *error) {
    Drawing drawing = {voxels, camera, el_axes(camera->heading, camera->elevation), picture};
    if (!frame(&drawing, error)) {
        return false;
    }
    if (!el_parallel_for(picture->height, draw_row, &drawing, error)) {
        el_picture_free(picture);
        return false;
    }
    if (counts) {
        *counts = (ElDrawCounts){0};
        for (int i = 0; i < picture->width * picture->height; i++) {
            counts->covered += picture->layers[EL_DIFFUSE][i].a != 0;
        }
    }
    return true;
}
