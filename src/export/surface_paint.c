/* What no direction sees takes the colour of its surroundings, by pull-push interpolation (Gortler et al.,
 * 1996) in three dimensions: seen paint is averaged into ever coarser grids, which fill the finer ones' gaps.
 */
#include "export/surface_paint.h"

/* Texels to a cell of the finest grid, and its cells along the model's longest side, at most. Fine enough
 * that a limb keeps its own colour. */
static const float FINEST_SPACING = 3;
static const float MOST_CELLS_ACROSS = 64;

/* Samples of the surface to the area of a cell's face. */
static const float SAMPLES_PER_CELL = 3;

/* The confidence from which a view's colour stands alone. Even a glance beats the surroundings' blur. */
static const float SEEN_ENOUGH = 0.2F;

/* For a model that nothing sees. */
static const ElPointPaint GREY = {{128, 128, 128, 0}, 1};

enum {
    CHANNELS = EL_CHANNEL_TEAM + 1,
    CORNERS = 8,
    MOST_LEVELS = 8, /* halvings that bring MOST_CELLS_ACROSS down to one cell */
};

/* While a grid is filled, a cell's channels are sums and its confidence is their weight. */
static void add_paint(ElPointPaint *sum, const ElPointPaint *paint, float weight) {
    for (int i = 0; i < CHANNELS; i++) {
        sum->channels[i] += paint->channels[i] * weight;
    }
    sum->confidence += weight;
}

static float trust_in(const ElPointPaint *paint) {
    return el_ramp(paint->confidence, 0, SEEN_ENOUGH);
}

static ElVector place_in(const ElPaintGrid *grid, ElVector point) {
    return el_scale(el_subtract(point, grid->low), 1 / grid->spacing);
}

static ElPointPaint *cell_at(const ElPaintGrid *grid, ElVector point) {
    ElVector place = place_in(grid, point);
    return &grid->cells[el_cell_index((ElCell){{(int)place.x, (int)place.y, (int)place.z}}, grid->size)];
}

static ElVector cell_centre(const ElPaintGrid *grid, ElCell cell) {
    ElVector place = {(float)cell.at[0] + 0.5F, (float)cell.at[1] + 0.5F, (float)cell.at[2] + 0.5F};
    return el_along(grid->low, place, grid->spacing);
}

/* Trilinear. */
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
    for (int i = 0; i < CORNERS; i++) {
        ElCell cell = {{ends[0][i & 1], ends[1][i >> 1 & 1], ends[2][i >> 2]}};
        add_paint(&sum, &grid->cells[el_cell_index(cell, grid->size)],
                  shares[0][i & 1] * shares[1][i >> 1 & 1] * shares[2][i >> 2]);
    }
    return sum;
}

static void add_seen_paint(const ElPaintGrid *grid, const ElModel *model) {
    const ElPoints *surface = &model->surface;
    int stride = (int)(grid->spacing * grid->spacing / SAMPLES_PER_CELL);
    for (int next = 0; next < surface->count;) {
        ElVector points[EL_PAINT_BATCH];
        ElPointPaint paints[EL_PAINT_BATCH];
        int count = 0;
        for (; count < EL_PAINT_BATCH && next < surface->count; next += stride) {
            points[count++] = (ElVector){surface->x[next], surface->y[next], surface->z[next]};
        }
        EL_DISPATCH(el_paint_points)(model, points, count, paints);
        for (int i = 0; i < count; i++) {
            add_paint(cell_at(grid, points[i]), &paints[i], trust_in(&paints[i]));
        }
    }
}

/* Turns sums into means. */
static void normalise(const ElPaintGrid *grid) {
    for (ElPointPaint *cell = grid->cells; cell < grid->cells + el_cell_total(grid->size); cell++) {
        for (int i = 0; i < CHANNELS && cell->confidence > 0; i++) {
            cell->channels[i] /= cell->confidence;
        }
        cell->confidence = el_minf(cell->confidence, 1);
    }
}

static void pull(const ElPaintGrid *fine, const ElPaintGrid *coarse) {
    ElCell cell = {{0}};
    do {
        const ElPointPaint *paint = &fine->cells[el_cell_index(cell, fine->size)];
        add_paint(cell_at(coarse, cell_centre(fine, cell)), paint, paint->confidence);
    } while (el_cell_next(&cell, fine->size));
    normalise(coarse);
}

static ElPointPaint backed_by(const ElPointPaint *paint, float trust, const ElPaintGrid *grid,
                              ElVector point) {
    ElPointPaint sum = {0};
    add_paint(&sum, paint, trust);
    if (trust < 1) {
        ElPointPaint backing = interpolate(grid, point);
        add_paint(&sum, &backing, 1 - trust);
    }
    return sum;
}

static void push(const ElPaintGrid *coarse, const ElPaintGrid *fine) {
    ElCell cell = {{0}};
    do {
        ElPointPaint *paint = &fine->cells[el_cell_index(cell, fine->size)];
        *paint = backed_by(paint, paint->confidence, coarse, cell_centre(fine, cell));
    } while (el_cell_next(&cell, fine->size));
}

static bool fill_gaps(const ElPaintGrid *finest, ElError *error) {
    ElPaintGrid levels[MOST_LEVELS] = {*finest};
    ElPool pool = {0};
    int top = 0;
    for (; el_cell_total(levels[top].size) > 1; top++) {
        ElCell size = el_cell_blocks(levels[top].size, 2);
        levels[top + 1] =
            (ElPaintGrid){finest->low, 2 * levels[top].spacing, size,
                          el_pool_allocate(&pool, el_cell_total(size), sizeof(ElPointPaint), error)};
    }
    bool ok = !pool.failed;
    for (int level = 0; ok && level < top; level++) {
        pull(&levels[level], &levels[level + 1]);
    }
    if (ok && levels[top].cells->confidence == 0) {
        *levels[top].cells = GREY;
    }
    for (int level = top; ok && level > 0; level--) {
        push(&levels[level], &levels[level - 1]);
    }
    el_pool_free(&pool);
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
    normalise(grid);
    return fill_gaps(grid, error);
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
        ElPointPaint paint = backed_by(&paints[i], trust_in(&paints[i]), &painter->surroundings, points[i]);
        colours[i] = (ElPixel){el_to_byte(paint.channels[0]), el_to_byte(paint.channels[1]),
                               el_to_byte(paint.channels[2]), el_to_byte(paint.channels[EL_CHANNEL_TEAM])};
    }
}
