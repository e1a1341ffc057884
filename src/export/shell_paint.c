/* Baking a texture: each texel finds its point on the mesh, and asks the model for the colour there. */
#include "export/shell.h"

#include "core/parallel.h"
#include "export/raster.h"
#include "export/surface_paint.h"

/* Texels beyond a triangle that bilinear blending reaches. */
static const float REACH = 1;

typedef struct Painting {
    ElSurfacePainter painter;
    const ElIsland *islands;
    const ElMesh *mesh;
} Painting;

/* A texel of one chart. */
typedef struct Texel {
    ElVector point;
    float claim; /* how far it is within the reach of the triangle that has it; 0 if none does */
    ElPixel paint;
} Texel;

static void place_texels(const ElMesh *mesh, const uint32_t *indices, const ElChart *chart, Texel *texels) {
    const ElVertex *vertices = el_mesh_vertices(mesh);
    ElVector corners[3];
    for (int i = 0; i < 3; i++) {
        const ElVertex *vertex = &vertices[indices[i]];
        corners[i] = (ElVector){vertex->u - (float)chart->left, vertex->v - (float)chart->top, 1};
    }
    ElRaster raster = el_raster(corners);
    ElVector first = vertices[indices[0]].position;
    ElVector ways[3]; /* that a point moves for each texel that it is inside a side */
    for (int i = 1; i < 3; i++) {
        ways[i] = el_scale(el_subtract(vertices[indices[i]].position, first),
                           1 / el_maxf(el_dot(raster.sides[i], corners[i]), 1e-3F));
    }
    ElTexelRange rows = el_raster_rows(&raster, REACH);
    for (int row = el_max(rows.first, 0); row < el_min(rows.end, chart->height); row++) {
        ElTexelRange columns = el_raster_columns(&raster, row, REACH);
        for (int column = el_max(columns.first, 0); column < el_min(columns.end, chart->width); column++) {
            ElVector centre = {(float)column + 0.5F, (float)row + 0.5F, 1};
            float inside[] = {el_dot(raster.sides[0], centre), el_dot(raster.sides[1], centre),
                              el_dot(raster.sides[2], centre)};
            float claim = el_minf(el_minf(inside[0], inside[1]), inside[2]) + REACH;
            Texel *texel = &texels[row * chart->width + column];
            if (claim > texel->claim) {
                texel->point = el_along(el_along(first, ways[1], inside[1]), ways[2], inside[2]);
                texel->claim = claim;
            }
        }
    }
}

static void paint_texels(const Painting *painting, const ElChart *chart, Texel *texels) {
    for (int next = 0; next < chart->width * chart->height;) {
        int places[EL_PAINT_BATCH];
        ElVector points[EL_PAINT_BATCH];
        ElPixel colours[EL_PAINT_BATCH];
        int count = 0;
        for (; count < EL_PAINT_BATCH && next < chart->width * chart->height; next++) {
            if (texels[next].claim > 0) {
                places[count] = next;
                points[count++] = texels[next].point;
            }
        }
        el_surface_paint(&painting->painter, points, count, colours);
        for (int i = 0; i < count; i++) {
            texels[places[i]].paint = colours[i];
        }
    }
}

/* The rest of a chart repeats its paint, for viewers that make mipmaps. Along rows, that packs to nothing. */
static void store_row(const ElMesh *mesh, const ElChart *chart, int row, const Texel *texels) {
    int source = 0;
    while (source + 1 < chart->width && texels[source].claim == 0) {
        source++;
    }
    int at = (chart->top + row) * mesh->texture.width + chart->left;
    for (int column = 0; column < chart->width; column++, at++) {
        source = texels[column].claim > 0 ? column : source;
        ElPixel paint = texels[source].paint;
        mesh->texture.pixels[at] = (ElPixel){paint.r, paint.g, paint.b, UINT8_MAX};
        if (mesh->team_mask) {
            mesh->team_mask[at] = paint.a;
        }
    }
}

static bool paint_island(void *context, int index, ElError *error) {
    const Painting *painting = context;
    const ElIsland *island = &painting->islands[index];
    const ElChart *chart = &island->chart;
    Texel *texels = el_allocate((size_t)chart->width * (size_t)chart->height, sizeof *texels, error);
    if (!texels) {
        return false;
    }
    for (size_t i = island->first; i < island->end; i += 3) {
        place_texels(painting->mesh, el_mesh_indices(painting->mesh) + i, chart, texels);
    }
    paint_texels(painting, chart, texels);
    for (int row = 0; row < chart->height; row++) {
        store_row(painting->mesh, chart, row, texels + row * chart->width);
    }
    free(texels);
    return true;
}

bool el_shell_paint(const ElModel *model, const ElBuffer *islands, ElMesh *mesh, ElError *error) {
    if (model->views.layers & EL_LAYER_BIT(EL_TEAMCOLOR)) {
        mesh->team_mask = el_allocate((size_t)mesh->texture.width, (size_t)mesh->texture.height, error);
        if (!mesh->team_mask) {
            return false;
        }
    }
    Painting painting = {.islands = (const ElIsland *)islands->data, .mesh = mesh};
    bool ok = el_surface_painter_make(&painting.painter, model, error) &&
              el_parallel_for((int)(islands->size / sizeof(ElIsland)), paint_island, &painting, error);
    el_surface_painter_free(&painting.painter);
    return ok;
}
