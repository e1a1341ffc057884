/* The stages that turn one frame into a model. */
#include "shape/model.h"
#include "shape/pieces.h"
#include "stills/extrusion.h"

static bool lift(ElModel *model, ElError *error) {
    ElPieces pieces = {0};
    bool ok =
        el_lift_solid(&model->solid, &model->views, error) && el_remove_specks(&model->solid, &pieces, error);
    free(pieces.runs);
    return ok;
}

ElModel *el_model_lift(const ElSprite *sprite, const ElSurvey *survey, int frame, ElError *error) {
    if (frame < 0 || frame >= sprite->frame_count) {
        el_error_set(error, EL_ERROR_USAGE, "there is no frame %d: the sprite has %d", frame,
                     sprite->frame_count);
        return NULL;
    }
    ElModel *model =
        el_model_load(el_sprite_bare(sprite), survey, &(ElSet){.count = 1, .frames = {frame}}, 0, error);
    return el_model_finish(model, model && lift(model, error), NULL, error);
}
