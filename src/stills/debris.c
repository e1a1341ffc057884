/* Connected components, filtered by volume and by whether they reach the ground. */
#include "stills/debris.h"

#include "shape/pieces.h"
#include "stills/relief.h"

#include <string.h>

/* One part in this many of the largest piece's volume. A floating crystal or a flying limb is larger. */
enum {
    DEBRIS_SHARE = 3000
};

static void empty_debris(const ElSolid *solid, const ElPieces *pieces) {
    ElRun *runs = pieces->runs;
    int largest = 0;
    for (int i = 0; i < pieces->count; i++) {
        largest = el_max(largest, runs[i].volume);
    }
    /* What stands on the ground counts as large. */
    for (const ElRun *run = runs; run < runs + pieces->count; run++) {
        if (el_cell_centre(solid, run->x, run->y, run->cells.first).z < EL_RELIEF_MARGIN) {
            runs[run->piece].volume = largest;
        }
    }
    for (const ElRun *run = runs; run < runs + pieces->count; run++) {
        if (runs[run->piece].volume < largest / DEBRIS_SHARE) {
            memset(el_column(solid, run->x, run->y) + run->cells.first, el_distance_cell(1),
                   (size_t)(run->cells.end - run->cells.first));
        }
    }
}

bool el_remove_debris(const ElSolid *solid, ElError *error) {
    ElPieces pieces = {0};
    bool ok = el_remove_specks(solid, &pieces, error);
    if (ok && pieces.count > 0) {
        empty_debris(solid, &pieces);
    }
    free(pieces.runs);
    return ok;
}
