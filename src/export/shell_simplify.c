/* meshoptimizer may pinch a thin part, until an edge joins four triangles. So each result is checked, and
 * tried again with the pinched places pinned. */
#include "export/shell.h"

#include <meshoptimizer.h>
#include <string.h>

/* Cells that each round may move the surface. The second, on few triangles, is cheap to repeat. */
static const float TOLERANCES[] = {0.1F, 0.3F};
enum {
    MOST_TRIES = 24
}; /* of a round, after which it is left out */

/* What meshoptimizer allocates for quadrics, tables and edges, with a margin for the allocator. */
enum {
    BYTES_PER_POINT = 128,
    BYTES_PER_INDEX = 32,
};

typedef struct Trial {
    ElShell *shell;
    bool *pinned;     /* for each point */
    uint32_t *loose;  /* the triangles that touch no pinned point */
    uint32_t *result; /* triangles */
    size_t result_count;
    uint32_t *starts, *neighbours; /* for each point, where the edges that leave it end */
} Trial;

static void try_simplifying(Trial *trial, float tolerance) {
    const ElShell *shell = trial->shell;
    size_t kept = 0;
    size_t loose = 0;
    for (const uint32_t *corners = shell->indices; corners < shell->indices + shell->index_count;
         corners += 3) {
        bool pinned = trial->pinned[corners[0]] || trial->pinned[corners[1]] || trial->pinned[corners[2]];
        memcpy(pinned ? trial->result + kept : trial->loose + loose, corners, 3 * sizeof *corners);
        *(pinned ? &kept : &loose) += 3;
    }
    const float *points = &shell->points->x;
    float scale = meshopt_simplifyScale(points, shell->point_count, sizeof(ElVector));
    trial->result_count =
        kept + meshopt_simplify(trial->result + kept, trial->loose, loose, points, shell->point_count,
                                sizeof(ElVector), 0, tolerance / scale, meshopt_SimplifyLockBorder, NULL);
}

static void list_edges(Trial *trial) {
    size_t points = trial->shell->point_count;
    memset(trial->starts, 0, (points + 1) * sizeof *trial->starts);
    for (size_t i = 0; i < trial->result_count; i++) {
        trial->starts[trial->result[i]]++;
    }
    for (size_t point = 0; point < points; point++) {
        trial->starts[point + 1] += trial->starts[point];
    }
    for (size_t i = 0; i < trial->result_count; i++) {
        trial->neighbours[--trial->starts[trial->result[i]]] = trial->result[i % 3 == 2 ? i - 2 : i + 1];
    }
}

/* A point is pinched if an edge leaves it twice, or if it has too few to enclose anything. */
static bool is_pinched(const uint32_t *neighbours, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (neighbours[i] == neighbours[j]) {
                return true;
            }
        }
    }
    return count == 1 || count == 2;
}

/* Whether the result is sound. Pins the places where it is not. */
static bool check(Trial *trial) {
    list_edges(trial);
    bool sound = trial->result_count > 0;
    for (size_t point = 0; point < trial->shell->point_count; point++) {
        const uint32_t *neighbours = trial->neighbours + trial->starts[point];
        uint32_t count = trial->starts[point + 1] - trial->starts[point];
        if (is_pinched(neighbours, count)) {
            for (uint32_t i = 0; trial->pinned[point] && i < count; i++) {
                trial->pinned[neighbours[i]] = true;
            }
            trial->pinned[point] = true;
            sound = false;
        }
    }
    return sound;
}

static void run_round(Trial *trial, float tolerance) {
    ElShell *shell = trial->shell;
    memset(trial->pinned, 0, shell->point_count * sizeof *trial->pinned);
    for (int i = 0; i < MOST_TRIES; i++) {
        try_simplifying(trial, tolerance);
        if (check(trial)) {
            memcpy(shell->indices, trial->result, trial->result_count * sizeof *shell->indices);
            shell->index_count = trial->result_count;
            shell->point_count =
                meshopt_optimizeVertexFetch(shell->points, shell->indices, shell->index_count, shell->points,
                                            shell->point_count, sizeof(ElVector));
            return;
        }
    }
}

/* meshoptimizer throws a C++ exception when memory runs out, which C cannot catch, and its allocator can only
 * be replaced for the whole program. So the most that it needs is asked for first. */
static bool has_room_to_simplify(const ElShell *shell, ElError *error) {
    void *volatile for_points = el_allocate(shell->point_count, BYTES_PER_POINT, error);
    void *volatile for_indices = el_allocate(shell->index_count, BYTES_PER_INDEX, error);
    bool ok = for_points && for_indices;
    free(for_points);
    free(for_indices);
    return ok;
}

bool el_shell_simplify(ElShell *shell, ElError *error) {
    ElPool pool = {0};
    Trial trial = {.shell = shell};
    trial.pinned = el_pool_allocate(&pool, shell->point_count, sizeof *trial.pinned, error);
    trial.starts = el_pool_allocate(&pool, shell->point_count + 1, sizeof *trial.starts, error);
    trial.loose = el_pool_allocate(&pool, shell->index_count, sizeof *trial.loose, error);
    trial.result = el_pool_allocate(&pool, shell->index_count, sizeof *trial.result, error);
    trial.neighbours = trial.loose; /* which is done with by then */
    bool ok =
        trial.pinned && trial.starts && trial.loose && trial.result && has_room_to_simplify(shell, error);
    for (size_t round = 0; ok && round < sizeof TOLERANCES / sizeof *TOLERANCES; round++) {
        run_round(&trial, TOLERANCES[round] * shell->spacing);
    }
    el_pool_free(&pool);
    return ok;
}
