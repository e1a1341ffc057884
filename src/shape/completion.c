#include "shape/completion.h"

#include "core/parallel.h"
#include "views/stereo.h"

/* Nodes across a large unit: few enough for the prior to see the whole of a wedge, and enough for beams. */
static const float NODES_ACROSS = 60;

/* Texels. Nodes much wider than this err by more than the band can mend, so past it their spacing grows only
 * with its root. */
static const float WIDE_SPACING = 4;

enum {
    SITES_PER_TASK = 2048,
    CELLS_PER_TILE = 40000,   /* about: so that a tile's values stay in the processor's cache */
    BAND_CELLS_PER_AREA = 13, /* for each texel of a silhouette: four of surface, three cells thick */
    NARROWEST_TILE = 40,      /* columns: a narrower one spends too much of its time on its halo */
};

typedef struct Tiling {
    const ElCompletion *completion;
    const ElSolid *solid;
    int counts[2]; /* along x and y */
} Tiling;

float el_node_spacing(const ElViews *views) {
    float spacing = views->size / NODES_ACROSS;
    return el_maxf(roundf(el_minf(spacing, sqrtf(spacing * WIDE_SPACING))), 2);
}

bool el_shape_evidence_gather(ElShapeEvidence *evidence, const ElViews *views, float node_spacing,
                              ElError *error) {
    *evidence = (ElShapeEvidence){.views = views};
    return EL_DISPATCH(el_hull_nodes)(&evidence->hull, views, node_spacing, error) &&
           el_depth_maps_measure(&evidence->depths, views, error) &&
           el_match_views(views, &evidence->hull.shell, node_spacing, &evidence->depths, error);
}

void el_shape_evidence_free(ElShapeEvidence *evidence) {
    el_hull_nodes_free(&evidence->hull);
    el_depth_maps_free(&evidence->depths);
}

static bool fuse_sites(void *context, int task, ElError *error) {
    (void)error;
    const ElFusion *fusion = context;
    EL_DISPATCH(el_fuse_sites)
    (fusion, task * SITES_PER_TASK, el_min((task + 1) * SITES_PER_TASK, fusion->lattice->count));
    return true;
}

static bool fuse(const ElShapeEvidence *evidence, ElInference *inference, int stage, const float *guesses,
                 ElError *error) {
    ElFusion fusion = {
        evidence->views,        &evidence->depths, &inference->lattices[EL_NETWORK[stage].level],
        evidence->hull.spacing, guesses,           el_stage_allocate(inference, stage, error)};
    return fusion.features && el_parallel_for((fusion.lattice->count + SITES_PER_TASK - 1) / SITES_PER_TASK,
                                              fuse_sites, &fusion, error);
}

static bool create_about_nodes(ElSolid *solid, const ElLattice *nodes, float spacing, ElError *error) {
    return el_solid_create(solid, el_site_point(nodes->low, nodes->spacing),
                           el_site_point(el_cell_add(nodes->low, nodes->size, 1), nodes->spacing), spacing,
                           error);
}

static void set_site(const ElSolid *solid, ElCell site, float distance) {
    ElCell cell = el_cell_add(site, solid->low, -1);
    el_solid_set(solid, cell.at[0], cell.at[1], cell.at[2], distance);
}

bool el_complete_nodes(ElCompletion *completion, ElError *error) {
    const ElHullNodes *hull = &completion->evidence->hull;
    ElInference *inference = &completion->inference;
    ElLattice *nodes = &inference->lattices[EL_NODES];
    bool ok = el_lattice_make(nodes, (const ElCell *)hull->sites.data, el_site_count(&hull->sites),
                              hull->spacing, &completion->pool, error);
    for (ElLattice *fine = nodes; ok && fine + 1 < inference->lattices + EL_LATTICE_COUNT; fine++) {
        ok = el_lattice_coarsen(fine, fine + 1, &completion->pool, error);
    }
    ok = ok && fuse(completion->evidence, inference, EL_NODE_FEATURES, NULL, error) &&
         el_network_run(inference, EL_NODE_FEATURES, EL_NODE_RESULT, error) &&
         create_about_nodes(&completion->coarse, nodes, nodes->spacing, error);
    for (int i = 0; ok && i < nodes->count; i++) {
        set_site(&completion->coarse, nodes->sites[i], el_stage_result(inference, EL_NODE_RESULT, i));
    }
    return ok;
}

void el_completion_free(ElCompletion *completion) {
    el_network_release(&completion->inference, 0);
    el_solid_free(&completion->coarse);
    el_pool_free(&completion->pool);
}

bool el_complete_band(const ElCompletion *completion, ElTile tile, const ElSolid *solid, ElBand *band,
                      ElError *error) {
    *band = (ElBand){.inference = completion->inference};
    EL_DISPATCH(el_refine_tile)(&completion->coarse, tile, band, solid);
    ElLattice *cells = &band->inference.lattices[EL_CELLS];
    return el_buffer_check(&band->sites, error) && el_buffer_check(&band->guesses, error) &&
           el_lattice_make(cells, (const ElCell *)band->sites.data, el_site_count(&band->sites), 1,
                           &band->pool, error) &&
           el_lattice_adopt(cells, &band->inference.lattices[EL_NODES], &band->pool, error) &&
           fuse(completion->evidence, &band->inference, EL_CELL_FEATURES, (const float *)band->guesses.data,
                error) &&
           el_network_run(&band->inference, EL_CELL_FEATURES, EL_CELL_RESULT, error);
}

void el_band_free(ElBand *band) {
    el_network_release(&band->inference, EL_CELL_FEATURES);
    el_buffer_free(&band->sites);
    el_buffer_free(&band->guesses);
    el_pool_free(&band->pool);
}

static bool complete_tile(void *context, int index, ElError *error) {
    const Tiling *tiling = context;
    const ElSolid *solid = tiling->solid;
    const ElSolid *coarse = &tiling->completion->coarse;
    const int *counts = tiling->counts;
    const int *low = solid->low.at;
    int x = index / counts[1];
    int y = index % counts[1];
    ElTile tile = {
        {low[0] + solid->size_x * x / counts[0], low[1] + solid->size_y * y / counts[1]},
        {low[0] + solid->size_x * (x + 1) / counts[0], low[1] + solid->size_y * (y + 1) / counts[1]}};
    ElBand band;
    bool ok = el_complete_band(tiling->completion, tile, solid, &band, error);
    const ElLattice *cells = &band.inference.lattices[EL_CELLS];
    const float *guesses = (const float *)band.guesses.data;
    for (int i = 0; ok && i < cells->count; i++) {
        ElCell site = cells->sites[i];
        if (el_tile_holds(tile, site.at[0], site.at[1])) {
            float distance =
                guesses[i] * coarse->spacing + el_stage_result(&band.inference, EL_CELL_RESULT, i);
            set_site(solid, site, el_maxf(distance, -el_site_point(site, 1).z));
        }
    }
    el_band_free(&band);
    return ok;
}

static Tiling plan_tiles(const ElCompletion *completion, const ElSolid *solid) {
    const ElSolid *coarse = &completion->coarse;
    float columns = 0; /* of cells, that the unit stands in */
    for (size_t i = 0; i < el_column_index(coarse, coarse->size_x, 0); i++) {
        columns += coarse->spans[i].first < coarse->spans[i].end ? coarse->spacing * coarse->spacing : 0;
    }
    float size = completion->evidence->views->size;
    float side =
        el_maxf(sqrtf(columns * CELLS_PER_TILE / (BAND_CELLS_PER_AREA * size * size + 1)), NARROWEST_TILE);
    return (Tiling){completion,
                    solid,
                    {el_max((int)roundf((float)solid->size_x / side), 1),
                     el_max((int)roundf((float)solid->size_y / side), 1)}};
}

bool el_complete_shape(const ElShapeEvidence *evidence, ElSolid *solid, ElError *error) {
    int16_t *weights = el_weights_unpack(EL_STORED_WEIGHTS, error);
    ElCompletion completion = {.evidence = evidence, .inference.weights = weights};
    bool ok = weights && el_complete_nodes(&completion, error) &&
              create_about_nodes(solid, &completion.inference.lattices[EL_NODES], 1, error);
    if (ok) {
        Tiling tiling = plan_tiles(&completion, solid);
        ok = el_parallel_for(tiling.counts[0] * tiling.counts[1], complete_tile, &tiling, error);
    }
    el_completion_free(&completion);
    free(weights);
    return ok;
}
