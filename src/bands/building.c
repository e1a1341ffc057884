#include "bands/building.h"

#include "bands/panes.h"
#include "bands/table.h"
#include "core/memory.h"
#include "core/vector.h"

static void (*const BUILDERS[EL_BAND_KIND_COUNT])(const ElSite *) = {
    [EL_BAND_WALL] = el_raise_wall, [EL_BAND_LEDGE] = el_raise_ledge, [EL_BAND_ROOF] = el_raise_roof,
    [EL_BAND_TRAY] = el_raise_tray, [EL_BAND_ROUND] = el_raise_round, [EL_BAND_THIN] = el_raise_thin,
};

/* Room for the deepest band, and for every band to stand as tall as a roof of its rows could. */
static ElCell room_needed(const ElImage *image, const ElBandTable *table, const ElArtMeasures *measures) {
    int depth = table->depth + 2 * el_max(EL_MOST_OVERHANG, EL_MAX_THICKNESS / 2);
    for (int i = 0; i < table->count; i++) {
        if (table->bands[i].kind == EL_BAND_ROUND) {
            depth = el_max(depth, measures->bands[i].width);
        }
    }
    return (ElCell){{image->width, depth, image->height + table->count * EL_ROOF_THICKNESS}};
}

/* Carries a chimney, say, down to the slope that it stands on. */
static void found_on_roof(const ElSite *site, int roof_height) {
    ElVoxels *voxels = site->voxels;
    ElCell layer = {{voxels->size.at[0], voxels->size.at[1], 1}};
    ElCell place = {{0}};
    do {
        ElCell foot = el_cell_step(place, 2, site->base);
        int air = 0;
        while (air < roof_height && !el_voxel_is_solid(voxels, el_cell_step(foot, 2, -air - 1))) {
            air++;
        }
        for (int down = 1; air < roof_height && down <= air; down++) {
            *el_voxel(voxels, el_cell_step(foot, 2, -down)) = *el_voxel(voxels, foot);
        }
    } while (el_cell_next(&place, layer));
}

static void stack_bands(ElSite site, const ElBandTable *table, ElArtMeasures *measures) {
    int height_below = 0;
    for (int row = site.sketch->image->height - 1; row >= 0; row = site.band->first - 1) {
        int index = el_band_at(table, row);
        site.below = site.band;
        site.band = &table->bands[index];
        site.base += height_below;
        site.measures = &measures->bands[index];
        BUILDERS[site.band->kind](&site);
        if (site.below && site.below->kind == EL_BAND_ROOF) {
            found_on_roof(&site, height_below);
        }
        height_below = site.measures->height;
    }
}

static void measure_whole(const ElVoxels *voxels, ElArtMeasures *measures) {
    measures->width = voxels->size.at[0];
    measures->depth = voxels->size.at[1];
    measures->height = voxels->size.at[2];
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        measures->voxels += voxels->cells[i].a != 0;
    }
}

ElVoxels *el_raise_building(const ElArt *art, const ElBandTable *table, ElArtMeasures *measures,
                            ElError *error) {
    *measures = (ElArtMeasures){0};
    if (!el_band_table_check(table, art->image.height, error)) {
        return NULL;
    }
    ElSketch sketch = el_sketch(&art->image);
    for (int i = 0; i < table->count; i++) {
        measures->bands[i].width =
            el_stretch_length(el_sketch_columns(&sketch, el_band_rows(&table->bands[i])));
    }
    bool *panes = el_find_panes(&sketch, table, measures, error);
    ElVoxels *room = panes ? el_voxels_create(room_needed(&art->image, table, measures), error) : NULL;
    ElVoxels *building = NULL;
    if (room) {
        stack_bands((ElSite){.sketch = &sketch, .panes = panes, .voxels = room, .depth = table->depth}, table,
                    measures);
        building = el_voxels_trim(room, error);
    }
    if (building) {
        measure_whole(building, measures);
    }
    el_voxels_free(room);
    free(panes);
    return building;
}
