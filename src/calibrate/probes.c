#include "calibrate/probes.h"

#include "core/memory.h"
#include "core/parallel.h"

/* Degrees between two views: enough for distance to move a texel, and few enough to see the same surface. */
static const float BEST_TURN = 45;

static bool read_levels(void *context, int view, ElError *error) {
    ElProbes *probes = context;
    return el_levels_read(probes->hull.sprite, el_view_frame(probes->pose, view),
                          &probes->hull.silhouettes[view], &probes->levels[view], error);
}

/* The other view that is nearest to being `turn` degrees on from this one. */
static int find_partner(const ElPoseFit *pose, int view, float turn) {
    const float *headings = pose->set.headings;
    int partner = 0;
    float least = INFINITY;
    for (int other = 0; other < pose->view_count; other++) {
        float off = fabsf(remainderf(headings[pose->views[other]] - headings[pose->views[view]] - turn, 360));
        if (other != view && off < least) {
            least = off;
            partner = other;
        }
    }
    return partner;
}

static void add_probes(ElProbes *probes, int view, int wanted) {
    int partners[2] = {find_partner(probes->pose, view, -BEST_TURN),
                       find_partner(probes->pose, view, BEST_TURN)};
    ElScatter at = el_scatter(&probes->levels[view]);
    for (int added = 0; added < wanted && el_scatter_next(&at);) {
        if (at.value == 0) {
            continue;
        }
        ElPoint place = el_texel_centre(at.column, at.row);
        bool harmed = probes->clipping.piles_up && at.value >= probes->clipping.linear_below;
        if (probes->count % EL_PROBES_A_RAY == 0 && !harmed) {
            float entry = el_hull_entry(&probes->hull, view, place, probes->hull.bound);
            probes->ray_levels[probes->ray_count] = at.value;
            probes->ray_entries[probes->ray_count] = entry;
            probes->ray_count += !isnan(entry);
        }
        probes->items[probes->count++] = (ElProbe){place, at.value, view, partners[added++ % 2]};
    }
}

ElProbes *el_probes_spread(const ElSprite *sprite, const ElPoseFit *pose, const ElCalibration *camera,
                           ElError *error) {
    ElProbes *probes = el_allocate(1, sizeof *probes, error);
    if (!probes) {
        return NULL;
    }
    probes->pose = pose;
    probes->camera = *camera;
    if (!el_hull_read(sprite, pose, &probes->hull, error) ||
        !el_parallel_for(pose->view_count, read_levels, probes, error)) {
        el_probes_free(probes);
        return NULL;
    }
    el_hull_aim(&probes->hull, camera, pose);
    ElLevelCounts counts = {0};
    for (int view = 0; view < pose->view_count; view++) {
        el_levels_count(&probes->levels[view], &counts);
    }
    probes->clipping = el_levels_clipping(&counts);
    for (int view = 0; view < pose->view_count; view++) {
        add_probes(probes, view, EL_MOST_PROBES / pose->view_count);
    }
    return probes;
}

void el_probes_free(ElProbes *probes) {
    for (int view = 0; probes && view < EL_MAX_DIRECTIONS; view++) {
        free(probes->levels[view].values);
    }
    if (probes) {
        el_hull_free(&probes->hull);
    }
    free(probes);
}
