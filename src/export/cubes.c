#include "export/cubes.h"

#include "core/vector.h"
#include "export/charts.h"

enum {
    MARGIN = 1
}; /* texels repeated round a chart, for viewers that blend them regardless */

/* A rectangle of voxel faces. Its u and v are the two axes that follow the face's own. */
typedef struct Panel {
    ElChart chart;
    ElCell first; /* its lowest voxel */
    int face;
    int across, along; /* voxels in u and in v */
} Panel;

typedef struct Mesher {
    const ElVoxels *voxels;
    uint8_t *taken;  /* for each cell, a bit for each face that is in a panel */
    ElCell lattice;  /* how many cell corners there are, each way */
    bool *is_corner; /* for each of them, whether a panel has a corner there */
    ElBuffer panels;
    ElMesh *mesh;
} Mesher;

static ElCell cell_of(const Panel *panel, int u, int v) {
    int axis = panel->face / 2;
    return el_cell_step(el_cell_step(panel->first, (axis + 1) % 3, u), (axis + 2) % 3, v);
}

static ElCell corner_of(const Panel *panel, int u, int v) {
    return el_cell_step(cell_of(panel, u, v), panel->face / 2, panel->face % 2);
}

static bool is_free(const Mesher *mesher, ElCell cell, int face) {
    return el_voxel_is_solid(mesher->voxels, cell) &&
           !el_voxel_is_solid(mesher->voxels, el_cell_neighbour(cell, face)) &&
           !(mesher->taken[el_cell_index(cell, mesher->voxels->size)] >> face & 1);
}

static bool is_row_free(const Mesher *mesher, const Panel *panel, int v) {
    for (int u = 0; u < panel->across; u++) {
        if (!is_free(mesher, cell_of(panel, u, v), panel->face)) {
            return false;
        }
    }
    return true;
}

static void grow_panel(Mesher *mesher, ElCell first, int face) {
    Panel panel = {.first = first, .face = face};
    while (is_free(mesher, cell_of(&panel, panel.across, 0), face)) {
        panel.across++;
    }
    while (is_row_free(mesher, &panel, panel.along)) {
        panel.along++;
    }
    for (int i = 0; i < panel.across * panel.along; i++) {
        ElCell cell = cell_of(&panel, i % panel.across, i / panel.across);
        mesher->taken[el_cell_index(cell, mesher->voxels->size)] |= (uint8_t)(1 << face);
    }
    for (int i = 0; i < 4; i++) {
        ElCell corner = corner_of(&panel, i % 2 * panel.across, i / 2 * panel.along);
        mesher->is_corner[el_cell_index(corner, mesher->lattice)] = true;
    }
    panel.chart = (ElChart){.width = panel.across + 2 * MARGIN, .height = panel.along + 2 * MARGIN};
    el_buffer_add(&mesher->panels, &panel, sizeof panel);
}

static void paint_panel(const Mesher *mesher, const Panel *panel) {
    const ElImage *texture = &mesher->mesh->texture;
    for (int v = 0; v < panel->chart.height; v++) {
        for (int u = 0; u < panel->chart.width; u++) {
            ElCell cell = cell_of(panel, el_clamp(u - MARGIN, 0, panel->across - 1),
                                  el_clamp(v - MARGIN, 0, panel->along - 1));
            texture->pixels[(panel->chart.top + v) * texture->width + panel->chart.left + u] =
                *el_voxel(mesher->voxels, cell);
        }
    }
}

static ElVertex vertex_at(const Mesher *mesher, const Panel *panel, int u, int v) {
    ElCell out = el_cell_neighbour((ElCell){{0}}, panel->face);
    return (ElVertex){el_voxel_corner(mesher->voxels, corner_of(panel, u, v)),
                      {(float)out.at[0], (float)out.at[1], (float)out.at[2]},
                      (float)(panel->chart.left + MARGIN + u),
                      (float)(panel->chart.top + MARGIN + v)};
}

/* Adds a vertex wherever any panel has a corner on this one's border, so that no crack can open there. */
static uint32_t add_border(const Mesher *mesher, const Panel *panel) {
    uint32_t count = 0;
    int u = 0;
    int v = 0;
    do {
        if (mesher->is_corner[el_cell_index(corner_of(panel, u, v), mesher->lattice)]) {
            ElVertex vertex = vertex_at(mesher, panel, u, v);
            el_buffer_add(&mesher->mesh->vertices, &vertex, sizeof vertex);
            count++;
        }
        if (v == 0 && u < panel->across) {
            u++;
        } else if (u == panel->across && v < panel->along) {
            v++;
        } else if (u > 0) {
            u--;
        } else {
            v--;
        }
    } while (u > 0 || v > 0);
    return count;
}

/* A plain rectangle is two triangles. One with more on its border is a fan about its centre. */
static void add_panel(const Mesher *mesher, const Panel *panel) {
    ElMesh *mesh = mesher->mesh;
    uint32_t first = (uint32_t)(mesh->vertices.size / sizeof(ElVertex));
    uint32_t count = add_border(mesher, panel);
    bool plain = count == 4;
    if (!plain) {
        ElVertex low = vertex_at(mesher, panel, 0, 0);
        ElVertex high = vertex_at(mesher, panel, panel->across, panel->along);
        ElVertex centre = {el_scale(el_add(low.position, high.position), 0.5F), low.normal,
                           (low.u + high.u) / 2, (low.v + high.v) / 2};
        el_buffer_add(&mesh->vertices, &centre, sizeof centre);
    }
    for (uint32_t i = plain; i < count - plain; i++) {
        uint32_t from = first + i;
        uint32_t to = first + (i + 1) % count;
        bool forward = panel->face % 2;
        uint32_t triangle[] = {plain ? first : first + count, forward ? from : to, forward ? to : from};
        el_buffer_add(&mesh->indices, triangle, sizeof triangle);
    }
}

static bool build(Mesher *mesher, ElError *error) {
    ElCell cell = {{0}};
    do {
        for (int face = 0; face < EL_CELL_FACES; face++) {
            if (is_free(mesher, cell, face)) {
                grow_panel(mesher, cell, face);
            }
        }
    } while (el_cell_next(&cell, mesher->voxels->size));
    Panel *panels = (Panel *)mesher->panels.data;
    size_t count = mesher->panels.size / sizeof *panels;
    if (!el_buffer_check(&mesher->panels, error) ||
        !el_charts_pack(&panels->chart, count, sizeof *panels, &mesher->mesh->texture, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        paint_panel(mesher, &panels[i]);
        add_panel(mesher, &panels[i]);
    }
    return el_buffer_check(&mesher->mesh->vertices, error) && el_buffer_check(&mesher->mesh->indices, error);
}

bool el_mesh_cubes(const ElVoxels *voxels, ElMesh *mesh, ElError *error) {
    *mesh = (ElMesh){.crisp = true};
    Mesher mesher = {
        .voxels = voxels, .lattice = el_cell_add(voxels->size, (ElCell){{1, 1, 1}}, 1), .mesh = mesh};
    mesher.taken = el_allocate(el_cell_total(voxels->size), sizeof *mesher.taken, error);
    mesher.is_corner = el_allocate(el_cell_total(mesher.lattice), sizeof *mesher.is_corner, error);
    bool ok = mesher.taken && mesher.is_corner && build(&mesher, error);
    free(mesher.taken);
    free(mesher.is_corner);
    el_buffer_free(&mesher.panels);
    return ok;
}
