/* Marching tetrahedra: unlike cubes, they have no ambiguous case, so the surface is always closed. */
#include "export/shell.h"

#include "core/vector.h"

#include <meshoptimizer.h>

/* The share of an edge that a point keeps clear of its ends, so that no two points coincide. */
#define CLEARANCE 0.02F

enum {
    CORNERS = 8
};

/* The six right-handed tetrahedra about a cube's diagonal. A corner's bits are its x, y and z. */
static const int TETRAHEDRA[6][4] = {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7},
                                     {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}};

typedef struct Cube {
    ElVector points[CORNERS];
    float distances[CORNERS]; /* not negative */
    bool solid[CORNERS];
} Cube;

/* Every cube that shares the edge gets the same bits, as it always runs from solid to empty. */
static ElVector crossing(const Cube *cube, int solid, int empty) {
    float share =
        cube->distances[solid] / el_maxf(cube->distances[solid] + cube->distances[empty], CLEARANCE);
    return el_along(cube->points[solid], el_subtract(cube->points[empty], cube->points[solid]),
                    el_clampf(share, CLEARANCE, 1 - CLEARANCE));
}

static void add_triangle(ElBuffer *soup, ElVector a, ElVector b, ElVector c, bool mirrored) {
    el_buffer_add(soup, (ElVector[]){a, mirrored ? c : b, mirrored ? b : c}, 3 * sizeof a);
}

static void cut_tetrahedron(const Cube *cube, const int corners[4], ElBuffer *soup) {
    int sorted[4] = {0}; /* the solid corners, then the empty ones */
    int solids = 0;
    bool mirrored = false;
    for (int i = 0; i < 4; i++) {
        int place = i;
        for (; cube->solid[corners[i]] && place > solids; place--) {
            sorted[place] = sorted[place - 1];
            mirrored = !mirrored;
        }
        sorted[place] = corners[i];
        solids += cube->solid[corners[i]];
    }
    int a = sorted[0];
    int b = sorted[1];
    int c = sorted[2];
    int d = sorted[3];
    if (solids == 1) {
        add_triangle(soup, crossing(cube, a, b), crossing(cube, a, c), crossing(cube, a, d), mirrored);
    } else if (solids == 2) {
        add_triangle(soup, crossing(cube, a, c), crossing(cube, a, d), crossing(cube, b, d), mirrored);
        add_triangle(soup, crossing(cube, a, c), crossing(cube, b, d), crossing(cube, b, c), mirrored);
    } else if (solids == 3) {
        add_triangle(soup, crossing(cube, a, d), crossing(cube, b, d), crossing(cube, c, d), mirrored);
    }
}

static ElCell corner_of(ElCell first, int corner) {
    return el_cell_add(first, (ElCell){{corner & 1, corner >> 1 & 1, corner >> 2}}, 1);
}

/* The cube is the one between the centres of eight voxels. */
static void cut_cube(const ElSubject *subject, const ElVoxels *voxels, ElCell first, ElBuffer *soup) {
    Cube cube;
    int solids = 0;
    for (int i = 0; i < CORNERS; i++) {
        cube.solid[i] = el_voxel(voxels, corner_of(first, i))->a != 0;
        solids += cube.solid[i];
    }
    if (solids == 0 || solids == CORNERS) {
        return;
    }
    for (int i = 0; i < CORNERS; i++) {
        cube.points[i] = el_voxel_centre(voxels, corner_of(first, i));
        cube.distances[i] = fabsf(el_subject_distance(subject, cube.points[i]) - EL_SKIN);
    }
    for (size_t i = 0; i < sizeof TETRAHEDRA / sizeof *TETRAHEDRA; i++) {
        cut_tetrahedron(&cube, TETRAHEDRA[i], soup);
    }
}

static bool weld(const ElBuffer *soup, ElShell *shell, ElError *error) {
    size_t count = shell->index_count = soup->size / sizeof(ElVector);
    shell->indices = el_allocate(count, sizeof *shell->indices, error);
    if (!shell->indices) {
        return false;
    }
    shell->point_count =
        meshopt_generateVertexRemap(shell->indices, NULL, count, soup->data, count, sizeof(ElVector));
    shell->points = el_allocate(shell->point_count, sizeof *shell->points, error);
    if (!shell->points) {
        return false;
    }
    meshopt_remapVertexBuffer(shell->points, soup->data, count, sizeof(ElVector), shell->indices);
    return true;
}

bool el_shell_trace(const ElSubject *subject, const ElVoxels *voxels, ElShell *shell, ElError *error) {
    *shell = (ElShell){0};
    ElBuffer soup = {0};
    ElCell cubes = el_cell_add(voxels->size, (ElCell){{1, 1, 1}}, -1);
    ElCell first = {{0}};
    do {
        cut_cube(subject, voxels, first, &soup);
    } while (el_cell_next(&first, cubes));
    bool ok = el_buffer_check(&soup, error) &&
              (soup.size > 0 || EL_FAIL(error, EL_ERROR_INPUT, "the model is empty")) &&
              weld(&soup, shell, error);
    el_buffer_free(&soup);
    return ok;
}

void el_shell_free(ElShell *shell) {
    free(shell->points);
    free(shell->indices);
    *shell = (ElShell){0};
}
