#include "export/voxelise.h"

#include "core/parallel.h"
#include "export/skin.h"
#include "export/surface_paint.h"
#include "sprite/palette.h"

typedef struct Painting {
    ElSurfacePainter painter;
    const ElVoxelList *list;
} Painting;

static ElVoxelRun *last_run(const ElBuffer *runs) {
    return (ElVoxelRun *)(runs->data + runs->size) - 1;
}

static void list_own_column(const ElVoxels *voxels, int x, int y, ElBuffer *runs) {
    ElPixel above = {0};
    for (ElCell cell = {{x, y, voxels->size.at[2] - 1}}; cell.at[2] >= 0 && !runs->failed; cell.at[2]--) {
        ElVoxelRun run = {cell, *el_voxel(voxels, cell), 1, el_voxel_is_exposed(voxels, cell), 0};
        if (run.colour.a && !run.exposed && el_same_pixel(run.colour, above) &&
            last_run(runs)->length < UINT16_MAX) {
            last_run(runs)->length++;
        } else if (run.colour.a) {
            el_buffer_add(runs, &run, sizeof run);
        }
        above = run.colour;
    }
}

/* A hidden cell joins the run above it, and so adds no colour. */
static void list_carved_column(const ElSolid *solid, int x, int y, ElBuffer *runs) {
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    ptrdiff_t along_y = solid->size_z;
    ptrdiff_t along_x = along_y * solid->size_y;
    for (int z = span.end - 1; z >= span.first && !runs->failed; z--) {
        const uint8_t *cell = el_column(solid, x, y) + z;
        if (*cell < EL_FAINTEST_SOLID) {
            continue;
        }
        int emptiest = el_min(el_min(el_min(cell[-1], cell[1]), el_min(cell[-along_y], cell[along_y])),
                              el_min(cell[-along_x], cell[along_x]));
        if (emptiest < EL_FAINTEST_SOLID) {
            el_buffer_add(runs, &(ElVoxelRun){.top = {{x, y, z}}, .length = 1, .exposed = true},
                          sizeof(ElVoxelRun));
        } else {
            last_run(runs)->length++;
        }
    }
}

/* The runs count from the corner of the model's own grid. */
static bool list_runs(const ElModel *model, ElVoxelList *list, ElError *error) {
    const ElVoxels *voxels = model->voxels;
    const ElSolid *solid = &model->solid;
    ElBuffer runs = {0};
    for (int x = 0; x < (voxels ? voxels->size.at[0] : solid->size_x); x++) {
        for (int y = 0; y < (voxels ? voxels->size.at[1] : solid->size_y); y++) {
            if (voxels) {
                list_own_column(voxels, x, y, &runs);
            } else {
                list_carved_column(solid, x, y, &runs);
            }
        }
    }
    list->runs = (ElVoxelRun *)runs.data;
    list->run_count = runs.size / sizeof *list->runs;
    list->corner = voxels ? (ElCell){{(int)ceilf(voxels->origin.x), (int)ceilf(voxels->origin.y),
                                      (int)ceilf(voxels->origin.z)}}
                          : solid->low;
    return el_buffer_check(&runs, error);
}

static bool trim(ElVoxelList *list, ElError *error) {
    if (list->run_count == 0) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the model is empty");
    }
    ElCell low = list->runs->top;
    ElCell end = {{0}};
    size_t total = 0;
    for (const ElVoxelRun *run = list->runs; run < list->runs + list->run_count; run++) {
        ElCell bottom = el_cell_step(run->top, 2, 1 - run->length);
        for (int axis = 0; axis < 3; axis++) {
            low.at[axis] = el_min(low.at[axis], bottom.at[axis]);
            end.at[axis] = el_max(end.at[axis], run->top.at[axis] + 1);
        }
        total += run->length;
    }
    for (size_t i = 0; i < list->run_count; i++) {
        list->runs[i].top = el_cell_add(list->runs[i].top, low, -1);
    }
    list->size = el_cell_add(end, low, -1);
    list->corner = el_cell_add(list->corner, low, 1);
    return total <= EL_MAX_VOXELS ||
           EL_FAIL(error, EL_ERROR_INPUT, "a model of %.0f voxels is past the limit of %d", (double)total,
                   EL_MAX_VOXELS);
}

static bool paint_batch(void *context, int index, ElError *error) {
    (void)error;
    const Painting *painting = context;
    const ElVoxelList *list = painting->list;
    ElVoxelRun *runs = list->runs + (size_t)index * EL_PAINT_BATCH;
    int count = el_min((int)(list->runs + list->run_count - runs), EL_PAINT_BATCH);
    ElVector points[EL_PAINT_BATCH];
    ElPixel colours[EL_PAINT_BATCH];
    for (int i = 0; i < count; i++) {
        ElCell cell = el_cell_add(runs[i].top, list->corner, 1);
        points[i] = (ElVector){(float)cell.at[0] + 0.5F, (float)cell.at[1] + 0.5F, (float)cell.at[2] + 0.5F};
    }
    el_surface_paint(&painting->painter, points, count, colours);
    for (int i = 0; i < count; i++) {
        runs[i].colour = (ElPixel){colours[i].r, colours[i].g, colours[i].b, UINT8_MAX};
    }
    return true;
}

static bool paint(const ElModel *model, const ElVoxelList *list, ElError *error) {
    Painting painting = {.list = list};
    int batches = (int)((list->run_count + EL_PAINT_BATCH - 1) / EL_PAINT_BATCH);
    bool ok = el_surface_painter_make(&painting.painter, model, error) &&
              el_parallel_for(batches, paint_batch, &painting, error);
    el_surface_painter_free(&painting.painter);
    return ok;
}

bool el_voxelise(const ElModel *model, ElVoxelList *list, ElError *error) {
    *list = (ElVoxelList){0};
    return list_runs(model, list, error) && trim(list, error) && (model->voxels || paint(model, list, error));
}
