/* Two-pass labelling of runs, with union-find. */
#include "style/patches.h"

/* A run's parent is always an earlier run. */
static int root_of(int *parents, int run) {
    while (parents[run] != run) {
        run = parents[run] = parents[parents[run]];
    }
    return run;
}

static void unite(int *parents, int a, int b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Numbers the texels by their runs, and returns how many those are. */
static int link_runs(const ElPatches *patches, int *parents) {
    int stride = el_patch_stride(patches);
    int *end = patches->numbers + el_patch_area(patches);
    int runs = 0;
    for (int *texel = patches->numbers; texel < end; texel++) {
        if (*texel == 0) {
            continue;
        }
        const int *above = texel - stride - 1;
        runs++;
        parents[runs] = runs;
        while (*texel != 0) {
            *texel++ = runs;
        }
        for (int last = 0; above <= texel - stride; last = *above++) {
            if (*above != last && *above != 0) {
                unite(parents, *above, runs);
            }
        }
    }
    return runs;
}

bool el_patches_label(ElPatches *patches, ElError *error) {
    size_t area = el_patch_area(patches);
    int *parents = el_reallocate(NULL, area / 2 + 1, sizeof *parents, error);
    if (!parents) {
        return false;
    }
    int runs = link_runs(patches, parents);
    int *number_of = parents; /* each entry is replaced after its parent's */
    number_of[0] = patches->count = 0;
    for (int run = 1; run <= runs; run++) {
        number_of[run] = parents[run] == run ? ++patches->count : number_of[parents[run]];
    }
    for (size_t i = 0; i < area; i++) {
        patches->numbers[i] = number_of[patches->numbers[i]];
    }
    free(parents);
    return true;
}
