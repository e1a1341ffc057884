/* Each triangle is laid flat on a chart of its own, whose texels ask the model for their colour. */
#include "export/shell.h"

#include "core/parallel.h"
#include "core/vector.h"
#include "export/charts.h"

/* Texels per model unit: twice the source's, so that resampling twice does not blur it. */
#define FINEST 2.0F
/* Texels that all triangles may cover. With the charts' waste, that about fills 4096 x 4096. */
#define MOST_TEXELS 4e6F
/* Texels painted beyond a triangle, since blending reaches that far. */
#define MARGIN 1.5F

typedef struct Facet {
    ElChart chart;
    uint32_t corners[3];        /* the longest edge first */
    ElVector u_way, v_way;      /* unit vectors along that edge, and towards the third corner */
    float base, apex_u, apex_v; /* texels */
} Facet;

typedef struct Painting {
    const ElShell *shell;
    const ElSubject *subject;
    const ElVoxels *voxels;
    Facet *facets;
    float density; /* texels per voxel */
    ElMesh *mesh;
} Painting;

static ElVector edge(const ElShell *shell, const uint32_t *corners, int from) {
    return el_subtract(shell->points[corners[(from + 1) % 3]], shell->points[corners[from]]);
}

/* Its length is twice the triangle's area. */
static ElVector facing(const ElShell *shell, const uint32_t *corners) {
    return el_cross(edge(shell, corners, 0), edge(shell, corners, 1));
}

static float choose_density(const ElShell *shell, float voxel_size) {
    float area = 0;
    for (size_t i = 0; i < shell->index_count; i += 3) {
        area += el_length(facing(shell, shell->indices + i)) / 2;
    }
    return el_minf(FINEST * voxel_size, sqrtf(MOST_TEXELS / area));
}

static Facet lay_flat(const ElShell *shell, const uint32_t *corners, float density) {
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = el_length(edge(shell, corners, i)) > el_length(edge(shell, corners, longest)) ? i : longest;
    }
    Facet facet = {.corners = {corners[longest], corners[(longest + 1) % 3], corners[(longest + 2) % 3]}};
    ElVector base = edge(shell, facet.corners, 0);
    ElVector apex = el_scale(edge(shell, facet.corners, 2), -1);
    facet.u_way = el_normalise(base);
    ElVector rise = el_along(apex, facet.u_way, -el_dot(apex, facet.u_way));
    facet.v_way = el_normalise(rise);
    facet.base = el_length(base) * density;
    facet.apex_u = el_dot(apex, facet.u_way) * density;
    facet.apex_v = el_length(rise) * density;
    facet.chart = (ElChart){.width = (int)ceilf(facet.base + 2 * MARGIN),
                            .height = (int)ceilf(facet.apex_v + 2 * MARGIN)};
    return facet;
}

static ElPixel colour_at(const Painting *painting, const Facet *facet, float u, float v) {
    ElVector point =
        el_along(painting->shell->points[facet->corners[0]], facet->u_way, u / painting->density);
    point = el_along(point, facet->v_way, v / painting->density);
    ElPixel colour = el_colour_near(painting->subject, point);
    colour = colour.a ? colour : el_voxels_colour(painting->voxels, point);
    colour.a = UINT8_MAX;
    return colour;
}

/* Along a row, texels past the triangle's reach repeat the last one within it. */
static bool paint_facet(void *context, int index, ElError *error) {
    (void)error;
    const Painting *painting = context;
    const Facet *facet = &painting->facets[index];
    const ElImage *texture = &painting->mesh->texture;
    for (int row = 0; row < facet->chart.height; row++) {
        float v = (float)row + 0.5F - MARGIN;
        float share = v > 1 ? el_minf((v - 1) / el_maxf(facet->apex_v, 1), 1) : 0;
        int last =
            el_min((int)(el_lerp(facet->base, facet->apex_u, share) + 2 * MARGIN), facet->chart.width - 1);
        int first = el_clamp((int)(facet->apex_u * share), 0, last);
        ElPixel *texels = &texture->pixels[(facet->chart.top + row) * texture->width + facet->chart.left];
        for (int column = first; column <= last; column++) {
            texels[column] = colour_at(painting, facet, (float)column + 0.5F - MARGIN, v);
        }
        for (int column = 0; column < facet->chart.width; column++) {
            texels[column] = texels[el_clamp(column, first, last)];
        }
    }
    return true;
}

/* A unit faces +y, and a mesh's front is at -y. */
static ElVector turned_about(ElVector vector) {
    return (ElVector){-vector.x, -vector.y, vector.z};
}

/* `normals` starts zeroed. */
static void add_vertices(const Painting *painting, ElVector *normals) {
    const ElShell *shell = painting->shell;
    for (size_t i = 0; i < shell->index_count; i++) {
        normals[shell->indices[i]] =
            el_add(normals[shell->indices[i]], facing(shell, shell->indices + i / 3 * 3));
    }
    for (uint32_t i = 0; i < shell->index_count; i++) {
        const Facet *facet = &painting->facets[i / 3];
        uint32_t point = facet->corners[i % 3];
        float u[] = {0, facet->base, facet->apex_u};
        float v[] = {0, 0, facet->apex_v};
        ElVertex vertex = {
            el_scale(turned_about(shell->points[point]), painting->subject->voxel_size),
            el_length(normals[point]) > 0 ? el_normalise(turned_about(normals[point])) : (ElVector){0, 0, 1},
            (float)facet->chart.left + MARGIN + u[i % 3], (float)facet->chart.top + MARGIN + v[i % 3]};
        el_buffer_add(&painting->mesh->vertices, &vertex, sizeof vertex);
        el_buffer_add(&painting->mesh->indices, &i, sizeof i);
    }
}

bool el_shell_paint(const ElShell *shell, const ElSubject *subject, const ElVoxels *voxels, ElMesh *mesh,
                    ElError *error) {
    *mesh = (ElMesh){0};
    size_t count = shell->index_count / 3;
    Facet *facets = el_allocate(count, sizeof *facets, error);
    ElVector *normals = el_allocate(shell->point_count, sizeof *normals, error);
    Painting painting = {shell, subject, voxels, facets, choose_density(shell, subject->voxel_size), mesh};
    bool ok = facets && normals;
    for (size_t i = 0; ok && i < count; i++) {
        facets[i] = lay_flat(shell, shell->indices + 3 * i, painting.density);
    }
    ok = ok && el_charts_pack(&facets->chart, count, sizeof *facets, &mesh->texture, error) &&
         el_parallel_for((int)count, paint_facet, &painting, error);
    if (ok) {
        add_vertices(&painting, normals);
    }
    free(facets);
    free(normals);
    return ok && el_buffer_check(&mesh->vertices, error) && el_buffer_check(&mesh->indices, error);
}
