#include "calibrate/probes.h"

#include "core/memory.h"
#include "core/parallel.h"

static const float ENOUGH_TEXELS = 100000; /* covered, over all views, after which no further pose is read */
static const float LEAST_TURN = 30;        /* degrees between two views, for distance to move a texel */
static const float MOST_TURN = 70;         /* degrees, for them still to see the same surface */

static bool read_levels(void *context, int view, ElError *error) {
    ElStudy *study = context;
    return el_levels_read(study->hull.sprite, el_view_frame(study->pose, view),
                          &study->hull.silhouettes[view], &study->levels[view], error);
}

static bool read_studies(const ElSprite *sprite, const ElPoseFit *poses, int count,
                         const ElCalibration *camera, ElProbes *probes, ElError *error) {
    ElLevelCounts counts = {0};
    float texels = 0;
    const ElPoseFit *best[EL_MOST_STUDIES];
    int best_count = el_poses_rank(poses, count, EL_MOST_STUDIES, best);
    while (probes->study_count < best_count && texels < ENOUGH_TEXELS) {
        const ElPoseFit *pose = best[probes->study_count];
        ElStudy *study = &probes->studies[probes->study_count++];
        study->pose = pose;
        if (!el_hull_read(sprite, pose, &study->hull, error) ||
            !el_parallel_for(pose->view_count, read_levels, study, error)) {
            return false;
        }
        el_hull_aim(&study->hull, camera, pose);
        for (int view = 0; view < pose->view_count; view++) {
            el_levels_count(&study->levels[view], &counts);
        }
        texels += pose->size * pose->size * (float)pose->view_count;
    }
    probes->camera = *camera;
    probes->clipping = el_levels_clipping(&counts);
    return true;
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

static void add_probes(ElProbes *probes, int index, int view, int wanted) {
    const ElStudy *study = &probes->studies[index];
    uint8_t partners[EL_MAX_DIRECTIONS];
    int partner_count = list_partners(study->pose, view, partners);
    ElScatter at = el_scatter(&study->levels[view]);
    for (int added = 0; added < wanted && partner_count > 0 && el_scatter_next(&at);) {
        if (at.value == 0 || (probes->clipping.piles_up && at.value >= probes->clipping.linear_below)) {
            continue;
        }
        ElPoint place = el_texel_centre(at.column, at.row);
        if (probes->count % EL_PROBES_A_RAY == 0) {
            float entry = el_hull_entry(&study->hull, view, place, study->hull.bound);
            probes->ray_levels[probes->ray_count] = at.value;
            probes->ray_entries[probes->ray_count] = entry;
            probes->ray_count += !isnan(entry);
        }
        probes->items[probes->count++] =
            (ElProbe){place, at.value, (uint8_t)index, (uint8_t)view, partners[added++ % partner_count]};
    }
}

ElProbes *el_probes_spread(const ElSprite *sprite, const ElPoseFit *poses, int count,
                           const ElCalibration *camera, ElError *error) {
    ElProbes *probes = el_allocate(1, sizeof *probes, error);
    if (!probes || !read_studies(sprite, poses, count, camera, probes, error)) {
        el_probes_free(probes);
        return NULL;
    }
    for (int i = 0; i < probes->study_count; i++) {
        int views = probes->studies[i].hull.count;
        for (int view = 0; view < views; view++) {
            add_probes(probes, i, view, EL_MOST_PROBES / probes->study_count / views);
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
