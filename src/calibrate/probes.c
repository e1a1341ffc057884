#include "calibrate/probes.h"

#include "core/memory.h"
#include "core/parallel.h"

static const float LEAST_TURN = 30; /* degrees between two views, for distance to move a texel */
static const float MOST_TURN = 70;  /* degrees, for them still to see the same surface */

static bool read_levels(void *context, int view, ElError *error) {
    ElProbes *probes = context;
    return el_levels_read(probes->hull.sprite, el_view_frame(probes->pose, view),
                          &probes->hull.silhouettes[view], &probes->levels[view], error);
}

/* Each view at a useful turn from this one, or else the nearest to that. */
static int list_partners(const ElPoseFit *pose, int view, uint8_t partners[EL_MAX_DIRECTIONS]) {
    const float *headings = pose->set.headings;
    int count = 0;
    float least = INFINITY;
    for (int other = 0; other < pose->view_count; other++) {
        float turn = fabsf(remainderf(headings[pose->views[other]] - headings[pose->views[view]], 360));
        float shortfall = fabsf(turn - el_clampf(turn, LEAST_TURN, MOST_TURN));
        if (other != view && shortfall <= least) {
            count = shortfall < least ? 0 : count;
            least = shortfall;
            partners[count++] = (uint8_t)other;
        }
    }
    return count;
}

static void add_probes(ElProbes *probes, int view, int wanted) {
    uint8_t partners[EL_MAX_DIRECTIONS];
    int partner_count = list_partners(probes->pose, view, partners);
    ElScatter at = el_scatter(&probes->levels[view]);
    for (int added = 0; added < wanted && partner_count > 0 && el_scatter_next(&at);) {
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
        probes->items[probes->count++] = (ElProbe){place, at.value, view, partners[added++ % partner_count]};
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
