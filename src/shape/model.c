#include "shape/model.h"

ElModel *el_model_from_voxels(ElVoxels *voxels, ElError *error) {
    ElModel *model = voxels ? el_allocate(1, sizeof *model, error) : NULL;
    if (!model) {
        el_voxels_free(voxels);
        return NULL;
    }
    model->voxels = voxels;
    return model;
}

void el_model_free(ElModel *model) {
    if (model) {
        el_voxels_free(model->voxels);
        for (int i = 0; i < model->views.count; i++) {
            free(model->sources[i].sight);
        }
        el_views_free(&model->views);
        el_picture_free(&model->veil.picture);
        el_solid_free(&model->solid);
        el_points_free(&model->surface);
        free(model);
    }
}

void el_model_bounds(const ElModel *model, ElVector *low, ElVector *high) {
    if (model->voxels) {
        el_voxels_bounds(model->voxels, low, high);
        return;
    }
    ElVector between_points = {1, 1, 1};
    *low = el_subtract(model->surface.low, between_points);
    *high = el_add(model->surface.high, between_points);
    el_veil_widen(&model->veil, low, high);
}

float el_model_distance(const ElModel *model, ElVector point) {
    return model->voxels ? el_voxels_distance(model->voxels, point)
                         : EL_DISPATCH(el_solid_distance)(&model->solid, point);
}
