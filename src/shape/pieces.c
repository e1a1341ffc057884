#include "shape/pieces.h"

#include <string.h>

enum {
    /* Cells. Smaller pieces are what chance leaves between silhouettes; a loose hand or grenade is larger. */
    LEAST_PIECE = 60,
    /* A tiny sprite is all specks by that measure, so one part in this many of the largest piece stays too.
     */
    TINIEST_SHARE = 100,
    /* A quarter of a texel outside: fainter cells do not read as joining two parts. */
    DRAWN_CELL = EL_SURFACE_CELL - EL_STEPS_PER_CELL / 4,
};

/* While they are being found, runs that touch are joined into a tree through `piece`. */
typedef struct Finding {
    ElPieces *pieces;
    int room;
    int *column_starts;
} Finding;

static int root_of(ElRun *runs, int run) {
    while (runs[run].piece != run) {
        run = runs[run].piece = runs[runs[run].piece].piece;
    }
    return run;
}

static bool add_column(Finding *finding, const ElSolid *solid, int x, int y, ElError *error) {
    ElPieces *pieces = finding->pieces;
    ElSpan span = solid->spans[el_column_index(solid, x, y)];
    if (pieces->count + span.end - span.first >= finding->room) {
        finding->room = 2 * (pieces->count + span.end - span.first) + 1;
        ElRun *larger = el_reallocate(pieces->runs, (size_t)finding->room, sizeof *larger, error);
        if (!larger) {
            return false;
        }
        pieces->runs = larger;
    }
    const uint8_t *cells = el_column(solid, x, y);
    for (int z = span.first; z < span.end; z++) {
        int first = z;
        int volume = 0;
        for (; cells[z] > DRAWN_CELL; z++) {
            volume += cells[z] >= EL_SURFACE_CELL;
        }
        if (z > first) {
            pieces->runs[pieces->count] =
                (ElRun){(int16_t)x, (int16_t)y, {(int16_t)first, (int16_t)z}, pieces->count, volume};
            pieces->count++;
        }
    }
    return true;
}

static void join_columns(const Finding *finding, size_t column, size_t neighbour) {
    ElRun *runs = finding->pieces->runs;
    const int *starts = finding->column_starts;
    for (int a = starts[column]; a < starts[column + 1]; a++) {
        for (int b = starts[neighbour]; b < starts[neighbour + 1]; b++) {
            if (runs[a].cells.first > runs[b].cells.end || runs[b].cells.first > runs[a].cells.end) {
                continue;
            }
            int joining = root_of(runs, a);
            int root = root_of(runs, b);
            if (joining != root) {
                runs[joining].piece = root;
                runs[root].volume += runs[joining].volume;
            }
        }
    }
}

static void empty_small_pieces(const ElSolid *solid, const ElPieces *pieces) {
    ElRun *runs = pieces->runs;
    int largest = 0;
    for (int run = 0; run < pieces->count; run++) {
        runs[run].piece = root_of(runs, run);
        largest = el_max(largest, runs[run].volume);
    }
    int least = el_min(LEAST_PIECE, largest / TINIEST_SHARE);
    for (const ElRun *run = runs; run < runs + pieces->count; run++) {
        if (runs[run->piece].volume < least) {
            runs[run->piece].volume = 0;
            memset(el_column(solid, run->x, run->y) + run->cells.first, el_distance_cell(1),
                   (size_t)(run->cells.end - run->cells.first));
        }
    }
}

bool el_remove_specks(const ElSolid *solid, ElPieces *pieces, ElError *error) {
    *pieces = (ElPieces){0};
    size_t columns = el_column_index(solid, solid->size_x, 0);
    Finding finding = {pieces, 0, el_allocate(columns + 1, sizeof(int), error)};
    bool ok = finding.column_starts != NULL;
    for (size_t column = 0; ok && column < columns; column++) {
        ok = add_column(&finding, solid, (int)column / solid->size_y, (int)column % solid->size_y, error);
        finding.column_starts[column + 1] = pieces->count;
        if (pieces->count > finding.column_starts[column]) {
            join_columns(&finding, column, column - 1);
            join_columns(&finding, column, column - (size_t)solid->size_y);
        }
    }
    if (ok && pieces->count > 0) {
        empty_small_pieces(solid, pieces);
    }
    free(finding.column_starts);
    return ok;
}
