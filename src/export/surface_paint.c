/* What no direction sees takes the colour of its surroundings: seen paint is averaged on a coarse grid, and
 * spreads from there breadth first. It goes through the solid and not the air, so a limb keeps its own. */
#include "export/surface_paint.h"

/* Texels to a cell of the grid, at least, and its cells along the model's longest side, at most. */
static const float FINEST_SPACING = 2;
static const float MOST_CELLS_ACROSS = 100;

/* Samples of the surface to the area of a cell's face. */
static const float SAMPLES_PER_CELL = 4;

/* The confidence from which a view's colour stands alone; below it the surroundings' fades in. */
static const float SEEN_ENOUGH = 0.5F;

/* The least at which it is lent to them: a glance may show something in front, and would carry that far. */
static const float WORTH_SPREADING = 0.25F;

/* For a part that nothing sees, with a weight that any paint outdoes. */
static const ElPointPaint GREY = {{128, 128, 128, 0}, 1};
static const float GREY_WEIGHT = 1e-6F;

enum {
    CHANNELS = EL_CHANNEL_TEAM + 1,
    CORNERS = 8,
};

typedef enum Reach {
    IN_THE_AIR,
    WAITING,
    QUEUED,
} Reach;

/* A sum's confidence is its weight. */
static void add_paint(ElPointPaint *sum, const ElPointPaint *paint, float weight) {
    for (int i = 0; i < CHANNELS; i++) {
        sum->channels[i] += paint->channels[i] * weight;
    }
    sum->confidence += weight;
}

/* Its confidence is 1, or 0 if nothing was added. */
static ElPointPaint mean_of(const ElPointPaint *sum) {
    ElPointPaint mean = {.confidence = sum->confidence > 0 ? 1 : 0};
    for (int i = 0; i < CHANNELS && sum->confidence > 0; i++) {
        mean.channels[i] = sum->channels[i] / sum->confidence;
    }
    return mean;
}

static ElVector place_in(const ElPaintGrid *grid, ElVector point) {
    return el_scale(el_subtract(point, grid->low), 1 / grid->spacing);
}

static size_t index_at(const ElPaintGrid *grid, ElVector point) {
    ElVector place = place_in(grid, point);
    return el_cell_index((ElCell){{(int)place.x, (int)place.y, (int)place.z}}, grid->size);
}

static ElVector surface_point(const ElModel *model, int index) {
    return (ElVector){model->surface.x[index], model->surface.y[index], model->surface.z[index]};
}

/* Trilinear, among the cells that have paint. */
static ElPointPaint interpolate(const ElPaintGrid *grid, ElVector point) {
    ElVector place = place_in(grid, point);
    int ends[3][2];
    float shares[3][2];
    for (int axis = 0; axis < 3; axis++) {
        int last = grid->size.at[axis] - 1;
        float at = el_clampf((float[]){place.x, place.y, place.z}[axis] - 0.5F, 0, (float)last);
        ends[axis][0] = (int)at;
        ends[axis][1] = el_min((int)at + 1, last);
        shares[axis][1] = at - (float)(int)at;
        shares[axis][0] = 1 - shares[axis][1];
    }
    ElPointPaint sum = {0};
    add_paint(&sum, &GREY, GREY_WEIGHT);
    for (int i = 0; i < CORNERS; i++) {
        ElCell cell = {{ends[0][i & 1], ends[1][i >> 1 & 1], ends[2][i >> 2]}};
        const ElPointPaint *paint = &grid->cells[el_cell_index(cell, grid->size)];
        add_paint(&sum, paint,
                  paint->confidence * shares[0][i & 1] * shares[1][i >> 1 & 1] * shares[2][i >> 2]);
    }
    return mean_of(&sum);
}

static void add_seen_paint(const ElPaintGrid *grid, const ElModel *model) {
    /* Odd, because the points come in pairs: a column's underside, then its top. */
    int stride = (int)(grid->spacing * grid->spacing / SAMPLES_PER_CELL) | 1;
    for (int next = 0; next < model->surface.count;) {
        ElVector points[EL_PAINT_BATCH];
        ElPointPaint paints[EL_PAINT_BATCH];
        int count = 0;
        for (; count < EL_PAINT_BATCH && next < model->surface.count; next += stride) {
            points[count++] = surface_point(model, next);
        }
        EL_DISPATCH(el_paint_points)(model, points, count, paints);
        for (int i = 0; i < count; i++) {
            add_paint(&grid->cells[index_at(grid, points[i])], &paints[i],
                      paints[i].confidence < WORTH_SPREADING ? 0 : paints[i].confidence);
        }
    }
}

static bool has_solid_centre(const ElPaintGrid *grid, ElCell cell, const ElSolid *solid) {
    ElVector place = {(float)cell.at[0] + 0.5F, (float)cell.at[1] + 0.5F, (float)cell.at[2] + 0.5F};
    ElVector at = el_to_cells(solid, el_along(grid->low, place, grid->spacing));
    ElCell nearest = {{(int)(at.x + 0.5F), (int)(at.y + 0.5F), (int)(at.z + 0.5F)}};
    return el_cell_fits(nearest, (ElCell){{solid->size_x, solid->size_y, solid->size_z}}) &&
           el_column(solid, nearest.at[0], nearest.at[1])[nearest.at[2]] >= EL_SURFACE_CELL;
}

/* Queues the cells that have paint, and marks those that are to get some. */
static void start_spreading(const ElPaintGrid *grid, const ElModel *model, uint8_t *reach, ElBuffer *queue) {
    for (int i = 0; i < model->surface.count; i++) {
        reach[index_at(grid, surface_point(model, i))] = WAITING;
    }
    ElCell cell = {{0}};
    do {
        size_t index = el_cell_index(cell, grid->size);
        if (grid->cells[index].confidence > 0) {
            grid->cells[index] = mean_of(&grid->cells[index]);
            reach[index] = QUEUED;
            el_buffer_add(queue, &cell, sizeof cell);
        } else if (has_solid_centre(grid, cell, &model->solid)) {
            reach[index] = WAITING;
        }
    } while (el_cell_next(&cell, grid->size));
}

/* Blends its painted neighbours unless it has paint, and queues the others. */
static void visit(const ElPaintGrid *grid, ElCell cell, uint8_t *reach, ElBuffer *queue) {
    ElPointPaint sum = {0};
    for (int face = 0; face < EL_CELL_FACES; face++) {
        ElCell next = el_cell_neighbour(cell, face);
        if (!el_cell_fits(next, grid->size)) {
            continue;
        }
        size_t index = el_cell_index(next, grid->size);
        add_paint(&sum, &grid->cells[index], grid->cells[index].confidence);
        if (reach[index] == WAITING) {
            reach[index] = QUEUED;
            el_buffer_add(queue, &next, sizeof next);
        }
    }
    ElPointPaint *paint = &grid->cells[el_cell_index(cell, grid->size)];
    *paint = paint->confidence > 0 ? *paint : mean_of(&sum);
}

static bool spread_paint(const ElPaintGrid *grid, const ElModel *model, ElError *error) {
    uint8_t *reach = el_allocate(el_cell_total(grid->size), sizeof *reach, error);
    if (!reach) {
        return false;
    }
    ElBuffer queue = {0};
    start_spreading(grid, model, reach, &queue);
    for (size_t done = 0; done < queue.size / sizeof(ElCell); done++) {
        visit(grid, ((const ElCell *)queue.data)[done], reach, &queue);
    }
    bool ok = el_buffer_check(&queue, error);
    el_buffer_free(&queue);
    free(reach);
    return ok;
}

bool el_surface_painter_make(ElSurfacePainter *painter, const ElModel *model, ElError *error) {
    *painter = (ElSurfacePainter){.model = model};
    if (model->surface.count == 0) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the model is empty");
    }
    ElPaintGrid *grid = &painter->surroundings;
    ElVector extent = el_subtract(model->surface.high, model->surface.low);
    grid->low = model->surface.low;
    grid->spacing =
        el_maxf(el_maxf(el_maxf(extent.x, extent.y), extent.z) / MOST_CELLS_ACROSS, FINEST_SPACING);
    ElVector last = place_in(grid, model->surface.high);
    grid->size = (ElCell){{(int)last.x + 1, (int)last.y + 1, (int)last.z + 1}};
    grid->cells = el_allocate(el_cell_total(grid->size), sizeof *grid->cells, error);
    if (!grid->cells) {
        return false;
    }
    add_seen_paint(grid, model);
    return spread_paint(grid, model, error);
}

void el_surface_painter_free(ElSurfacePainter *painter) {
    free(painter->surroundings.cells);
    *painter = (ElSurfacePainter){0};
}

void el_surface_paint(const ElSurfacePainter *painter, ElVector *points, int count, ElPixel *colours) {
    ElPointPaint paints[EL_PAINT_BATCH];
    EL_DISPATCH(el_move_to_surface)(&painter->model->solid, points, count);
    EL_DISPATCH(el_paint_points)(painter->model, points, count, paints);
    for (int i = 0; i < count; i++) {
        ElPointPaint paint = {0};
        float trust = el_ramp(paints[i].confidence, 0, SEEN_ENOUGH);
        add_paint(&paint, &paints[i], trust);
        if (trust < 1) {
            ElPointPaint around = interpolate(&painter->surroundings, points[i]);
            add_paint(&paint, &around, 1 - trust);
        }
        colours[i] = (ElPixel){el_to_byte(paint.channels[0]), el_to_byte(paint.channels[1]),
                               el_to_byte(paint.channels[2]), el_to_byte(paint.channels[EL_CHANNEL_TEAM])};
    }
}
