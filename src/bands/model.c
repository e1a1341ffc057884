#include "shape/model.h"
#include "bands/building.h"

ElModel *el_model_from_bands(const ElArt *art, const ElBandTable *table, ElArtMeasures *measures,
                             ElError *error) {
    ElArtMeasures unwanted;
    return el_model_from_voxels(el_raise_building(art, table, measures ? measures : &unwanted, error), error);
}
