#include "calibrate/probes.h"

#include "core/memory.h"
#include "core/parallel.h"

static const float ENOUGH_TEXELS = 100000; /* covered, over all views, after which no further pose is read */
static const float LEAST_TURN = 30;        /* degrees between two views, for distance to move a texel */
static const float MOST_TURN = 70;         /* degrees, for them still to see the same surface */

static bool read_levels(void *context, int view, ElError *error) {
    ElStudy *study = context;
    return el_levels_read(study->sprite, el_view_frame(study->pose, view),
                          &study->hull.views[view].silhouette, &study->levels[view], error);
}

static bool read_studies(const ElSprite *sprite, const ElPoseFit *poses, int count, ElRig rig,
                         ElProbes *probes, ElError *error) {
    ElLevelCounts counts = {0};
    float texels = 0;
    const ElPoseFit *best[EL_MOST_STUDIES];
    int best_count = el_poses_rank(poses, count, EL_MOST_STUDIES, best);
    while (probes->study_count < best_count && texels < ENOUGH_TEXELS) {
        const ElPoseFit *pose = best[probes->study_count];
        ElStudy *study = &probes->studies[probes->study_count++];
        study->sprite = sprite;
        study->pose = pose;
        if (!el_hull_read(sprite, pose, rig, &study->hull, error) ||
            !el_parallel_for(pose->view_count, read_levels, study, error)) {
            return false;
        }
        for (int view = 0; view < pose->view_count; view++) {
            el_levels_count(&study->levels[view], &counts);
        }
        texels += pose->size * pose->size * (float)pose->view_count;
    }
    probes->clipping = el_levels_clipping(&counts);
    return true;
}

/* A probe, as yet with no texel, into each view at a useful turn from this one, or else into the nearest to
 * that. */
static int list_partners(const ElStudy *study, int view, ElProbe partners[EL_MAX_DIRECTIONS]) {
    int count = 0;
    float least = INFINITY;
    for (int other = 0; other < study->hull.count; other++) {
        float turn = remainderf(study->hull.views[other].heading - study->hull.views[view].heading, 360);
        float shortfall = fabsf(fabsf(turn) - el_clampf(fabsf(turn), LEAST_TURN, MOST_TURN));
        if (other != view && shortfall <= least) {
            count = shortfall < least ? 0 : count;
            least = shortfall;
            partners[count++] = (ElProbe){.sine = sinf(el_radians(turn)),
                                          .cosine = cosf(el_radians(turn)),
                                          .target = &study->levels[other]};
        }
    }
    return count;
}

static void add_probes(const ElStudy *study, int view, int wanted, ElProbes *probes) {
    const ElRaster *levels = &study->levels[view];
    ElProbe partners[EL_MAX_DIRECTIONS];
    int partner_count = list_partners(study, view, partners);
    ElScatter at = el_scatter(levels);
    for (int added = 0; added < wanted && partner_count > 0 && el_scatter_next(&at);) {
        if (at.value == 0 || (probes->clipping.piles_up && at.value >= probes->clipping.linear_below)) {
            continue;
        }
        if (probes->count % EL_PROBES_A_RAY == 0) {
            float entry =
                el_hull_entry(&study->hull, view, (float)at.column, (float)at.row, study->hull.bound);
            probes->ray_levels[probes->ray_count] = at.value;
            probes->ray_entries[probes->ray_count] = entry;
            probes->ray_count += !isnan(entry);
        }
        ElProbe probe = partners[added++ % partner_count];
        probe.right = levels->left + (float)at.column - (float)study->hull.rig.axis;
        probe.down = levels->top + (float)at.row;
        probe.level = at.value;
        probes->items[probes->count++] = probe;
    }
}

ElProbes *el_probes_spread(const ElSprite *sprite, const ElPoseFit *poses, int count, ElRig rig,
                           ElError *error) {
    ElProbes *probes = el_allocate(1, sizeof *probes, error);
    if (!probes || !read_studies(sprite, poses, count, rig, probes, error)) {
        el_probes_free(probes);
        return NULL;
    }
    for (const ElStudy *study = probes->studies; study < probes->studies + probes->study_count; study++) {
        for (int view = 0; view < study->hull.count; view++) {
            add_probes(study, view, EL_MOST_PROBES / probes->study_count / study->hull.count, probes);
        }
    }
    return probes;
}

void el_probes_free(ElProbes *probes) {
    for (int i = 0; probes && i < probes->study_count; i++) {
        el_hull_free(&probes->studies[i].hull);
        for (int view = 0; view < EL_MAX_DIRECTIONS; view++) {
            free(probes->studies[i].levels[view].values);
        }
    }
    free(probes);
}
