#include "shape/specks.h"

#include <string.h>

/* Cells. Smaller pieces are what chance leaves between silhouettes; a loose hand or grenade is larger. */
enum {
    LEAST_PIECE = 60
};

/* A tiny sprite is all specks by that measure, so one part in this many of the largest piece stays too. */
enum {
    TINIEST_SHARE = 16
};

/* Half a texel outside: a cell that is drawn at all, however faintly. */
enum {
    DRAWN_CELL = EL_SURFACE_CELL - EL_STEPS_PER_TEXEL / 2
};

/* Drawn cells that follow one another in a column. Runs that touch are joined into a tree. */
typedef struct Run {
    ElSpan cells;
    int parent;
    int solid_cells; /* of the whole piece, at its root */
} Run;

typedef struct Runs {
    Run *runs;
    int count, room;
    int *column_starts;
} Runs;

static int root_of(Run *runs, int run) {
    while (runs[run].parent != run) {
        run = runs[run].parent = runs[runs[run].parent].parent;
    }
    return run;
}

static bool add_column(Runs *all, const uint8_t *cells, ElSpan span, ElError *error) {
    if (!all->runs || all->count + span.end - span.first >= all->room) {
        all->room = 2 * (all->count + span.end - span.first) + 1;
        Run *larger = el_reallocate(all->runs, (size_t)all->room, sizeof *larger, error);
        if (!larger) {
            return false;
        }
        all->runs = larger;
    }
    for (int z = span.first; z < span.end; z++) {
        int first = z;
        int solid_cells = 0;
        for (; cells[z] > DRAWN_CELL; z++) {
            solid_cells += cells[z] >= EL_SURFACE_CELL;
        }
        if (z > first) {
            all->runs[all->count] = (Run){{(int16_t)first, (int16_t)z}, all->count, solid_cells};
            all->count++;
        }
    }
    return true;
}

static void join_columns(const Runs *all, size_t column, size_t neighbour) {
    Run *runs = all->runs;
    for (int a = all->column_starts[column]; a < all->column_starts[column + 1]; a++) {
        for (int b = all->column_starts[neighbour]; b < all->column_starts[neighbour + 1]; b++) {
            if (runs[a].cells.first > runs[b].cells.end || runs[b].cells.first > runs[a].cells.end) {
                continue;
            }
            int joining = root_of(runs, a);
            int root = root_of(runs, b);
            if (joining != root) {
                runs[joining].parent = root;
                runs[root].solid_cells += runs[joining].solid_cells;
            }
        }
    }
}

static void empty_small_pieces(ElSolid *solid, const Runs *all, size_t columns) {
    int largest = 0;
    for (int run = 0; run < all->count; run++) {
        largest = el_max(largest, all->runs[run].solid_cells);
    }

    int least = el_min(LEAST_PIECE, largest / TINIEST_SHARE);
    for (size_t column = 0; column < columns; column++) {
        for (int run = all->column_starts[column]; run < all->column_starts[column + 1]; run++) {
            ElSpan span = all->runs[run].cells;
            if (all->runs[root_of(all->runs, run)].solid_cells < least) {
                uint8_t *cells = solid->cells + column * (size_t)solid->size_z;
                memset(cells + span.first, el_distance_cell(1), (size_t)(span.end - span.first));
            }
        }
    }
}

bool el_remove_specks(ElSolid *solid, ElError *error) {
    size_t columns = el_column_index(solid, solid->size_x, 0);
    Runs all = {.column_starts = el_allocate(columns + 1, sizeof(int), error)};
    bool ok = all.column_starts != NULL;
    for (size_t column = 0; ok && column < columns; column++) {
        ok = add_column(&all, solid->cells + column * (size_t)solid->size_z, solid->spans[column], error);
        all.column_starts[column + 1] = all.count;
        if (all.count > all.column_starts[column]) {
            join_columns(&all, column, column - 1);
            join_columns(&all, column, column - (size_t)solid->size_y);
        }
    }
    if (ok) {
        empty_small_pieces(solid, &all, columns);
    }
    free(all.runs);
    free(all.column_starts);
    return ok;
}
