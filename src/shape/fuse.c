#include "shape/fuse.h"

#include "core/parallel.h"

typedef struct Pass {
    ElSolid *solid;
    const ElViews *views;
    bool keys;
} Pass;

static bool fuse_slice(void *context, int x, ElError *error) {
    (void)error;
    const Pass *pass = context;
    EL_DISPATCH(el_fuse_slice)(pass->solid, pass->views, x, pass->keys);
    return true;
}

bool el_fuse(ElSolid *solid, const ElViews *views, ElError *error) {
    return el_parallel_for(solid->size_x, fuse_slice, &(Pass){solid, views, true}, error) &&
           el_parallel_for(solid->size_x, fuse_slice, &(Pass){solid, views, false}, error);
}
