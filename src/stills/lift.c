/* The stages that turn one frame into a model. */
#include "calibrate/frame_camera.h"
#include "calibrate/levels.h"
#include "calibrate/values.h"
#include "shape/model.h"
#include "stills/debris.h"
#include "stills/extrusion.h"
#include "stills/key_frame.h"
#include "stills/like_frame.h"
#include "stills/mound.h"
#include "stills/relief.h"

/* How far down its picture the foot of a lying thing's axis is, at most. */
static const float LOWEST_FOOT = 0.8F;

typedef struct Lifting {
    const ElSprite *sprite;
    const ElSurvey *survey;
    int frame;
    ElPhysique physique;
    ElPicture picture;
    ElModel *model;
    float *distances; /* the relief */
    ElPool pool;
} Lifting;

/* Makes the model's view of the picture as it now is. */
static bool make_view(const Lifting *lifting, ElError *error) {
    ElViews *views = &lifting->model->views;
    el_views_free(views);
    return el_views_of_still(views, lifting->sprite, lifting->survey, lifting->frame, &lifting->picture,
                             error);
}

/* Leaves the picture with no smoke, no noise that would shimmer, and no depth that cannot be believed. */
static bool keep_body(Lifting *lifting, bool has_depth, ElError *error) {
    ElPicture *picture = &lifting->picture;
    const ElCalibration *calibration = &lifting->survey->calibration;
    ElProjection camera =
        el_frame_camera(lifting->sprite, calibration, &(ElSet){.frames = {lifting->frame}}, 0);
    ElVeil *veil = &lifting->model->veil;
    *veil = (ElVeil){.column = camera.column, .row = camera.row, .tilt = (float)calibration->tilt};
    for (int at = 0; !has_depth && picture->layers[EL_AO_DEPTH] && at < picture->width * picture->height;
         at++) {
        picture->layers[EL_AO_DEPTH][at].a = 0;
    }
    return (!has_depth ||
            el_hold_to_key_frame(lifting->sprite, lifting->survey, lifting->frame, picture, error)) &&
           el_veil_take(veil, picture, has_depth, error);
}

/* What stands upright ends at the foot of its axis. */
static bool reaches_below_foot(const Lifting *lifting) {
    const ElView *view = &lifting->model->views.view[0];
    return view->camera.row - EL_VIEW_MARGIN < LOWEST_FOOT * (float)lifting->picture.height;
}

/* The less a still is like any frame of known shape, the further it has fallen. */
static bool estimate_relief(Lifting *lifting, ElError *error) {
    const ElViews *views = &lifting->model->views;
    const ElView *view = &views->view[0];
    ElLoan loan = {el_view_map(view, sizeof(float), &lifting->pool, error), 0};
    float *fallen = el_view_map(view, sizeof(float), &lifting->pool, error);
    if (lifting->pool.failed ||
        !el_borrow_heights(lifting->sprite, lifting->survey, lifting->frame, view, &loan, error) ||
        !el_complete_relief(views, loan.heights, lifting->distances, error)) {
        return false;
    }
    if (isnan(loan.share) && !(views->layers & EL_LAYER_BIT(EL_NORMAL)) && reaches_below_foot(lifting)) {
        loan.share = 0;
    }
    el_mound(views, lifting->physique.size, fallen);
    for (int at = 0; loan.share < 1 && at < el_view_area(view); at++) {
        lifting->distances[at] = el_lerp(fallen[at], lifting->distances[at], loan.share);
    }
    return true;
}

/* Gives the picture the relief's normals, so that a blank layer is not drawn as if it were a surface's. */
static bool replace_normals(const Lifting *lifting, ElError *error) {
    const ElPicture *picture = &lifting->picture;
    int aside = lifting->model->views.view[0].height;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const float *here = &lifting->distances[(x + EL_VIEW_MARGIN) * aside + y + EL_VIEW_MARGIN];
            ElVector normal = el_normalise((ElVector){here[aside] - here[-aside], here[-1] - here[1], 2});
            picture->layers[EL_NORMAL][y * picture->width + x] =
                (ElPixel){.r = el_to_byte(127.5F * (1 + normal.x)), .a = el_to_byte(127.5F * (1 + normal.y))};
        }
    }
    return make_view(lifting, error);
}

static bool find_relief(Lifting *lifting, ElError *error) {
    ElRelief believed = el_relief_of(&lifting->picture);
    bool has_depth = believed.depth && el_has_depth_scale(&lifting->survey->calibration);
    if (!keep_body(lifting, has_depth, error) || !make_view(lifting, error)) {
        return false;
    }
    ElViews *views = &lifting->model->views;
    bool false_normals = lifting->picture.layers[EL_NORMAL] && !believed.normals;
    views->layers &= false_normals ? ~EL_LAYER_BIT(EL_NORMAL) : EL_ALL_LAYERS;
    lifting->distances = el_view_map(&views->view[0], sizeof(float), &lifting->pool, error);
    return lifting->distances &&
           (has_depth ? el_complete_relief(views, NULL, lifting->distances, error)
                      : estimate_relief(lifting, error)) &&
           (!false_normals || replace_normals(lifting, error));
}

/* A unit that never turns is taken for a building. */
static ElPhysique physique_of(const ElSprite *sprite, const ElSurvey *survey) {
    double area = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        area +=
            (sprite->frames[i].width + 2 * EL_VIEW_MARGIN) * (sprite->frames[i].height + 2 * EL_VIEW_MARGIN);
    }
    bool turns = false;
    for (int i = 0; i < survey->set_count; i++) {
        turns |= survey->sets[i].treatment == EL_CARVE;
    }
    return (ElPhysique){(float)sqrt(area / sprite->frame_count), !turns};
}

static bool lift(Lifting *lifting, ElError *error) {
    ElModel *model = lifting->model;
    bool ok =
        el_sprite_get(lifting->sprite, lifting->frame, EL_ALL_LAYERS, &lifting->picture, error) &&
        find_relief(lifting, error) &&
        el_extrude(&model->solid, &model->views.view[0], lifting->distances, lifting->physique, error) &&
        el_remove_debris(&model->solid, error);
    el_picture_free(&lifting->picture);
    el_pool_free(&lifting->pool);
    return ok;
}

ElModel *el_model_lift(const ElSprite *sprite, const ElSurvey *survey, int frame, ElError *error) {
    if (frame < 0 || frame >= sprite->frame_count) {
        el_error_set(error, EL_ERROR_USAGE, "there is no frame %d: the sprite has %d", frame,
                     sprite->frame_count);
        return NULL;
    }
    if (sprite->frames[frame].width == 0) {
        el_error_set(error, EL_ERROR_USAGE, "frame %d: no picture is left to make its model from", frame);
        return NULL;
    }
    Lifting lifting = {.sprite = el_sprite_bare(sprite), .survey = survey, .frame = frame};
    lifting.physique = physique_of(lifting.sprite, survey);
    lifting.model = el_allocate(1, sizeof *lifting.model, error);
    return el_model_finish(lifting.model, lifting.model && lift(&lifting, error), NULL, error);
}
