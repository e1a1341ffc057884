#include "jobs/redraw.h"

#include "core/error.h"
#include "core/vector.h"
#include "jobs/eye_level.h"
#include "rebuild/plan.h"
#include "sprite/store.h"
#include "starcraft/first_person.h"

/* Games join a turret to its hull by their boxes' centres. Seen from another elevation, the point of the axis
 * that was drawn on the centre row is this many box pixels lower. */
static double centre_drop(const ElCalibration *camera, const ElRebuildOptions *options) {
    double elevation = options->source_elevation ? camera->tilt : options->elevation;
    return el_ground_drop(camera->ground_dy, camera->tilt, elevation);
}

/* The output's box pixels to one of the source's. */
static int growth_of(const ElSprite *sprite, int scale) {
    return sprite->texel_size % scale == 0 ? 1 : scale;
}

static bool check_poses(const ElUnit *unit, ElError *error) {
    for (const ElSet *set = unit->survey.sets; set < unit->survey.sets + unit->survey.set_count; set++) {
        if (el_set_is_pose(unit->sprite, set) && set->count != EL_GAME_DIRECTIONS) {
            return EL_FAIL_AT(error, "target", EL_ERROR_INPUT,
                              "has poses of %d directions, and the first-person mod reads them as %d",
                              set->count, EL_GAME_DIRECTIONS);
        }
    }
    return true;
}

/* The mod mirrors a frame about its own middle, and so turns a unit about the box's centre. It stands the
 * median bottom edge on a floor that hides what is lower, and hangs a turret from its hull. Frames that stay
 * top-down stand as it would have stood them. */
static bool suit_first_person(const ElSprite *sprite, const ElFooting *footing, ElRedrawing *redrawing,
                              ElError *error) {
    int top_down_floor = 0;
    if (!el_first_person_floor(sprite, &top_down_floor, error)) {
        return false;
    }
    redrawing->options.scale = el_scale_to_hd(sprite);
    int growth = growth_of(sprite, redrawing->options.scale);
    double ground = footing->redrawn ? sprite->box_height / 2.0 + footing->camera.ground_dy : top_down_floor;
    ElRebuildRequest *request = &redrawing->request;
    request->dx = footing->redrawn ? -footing->camera.axis_dx : 0;
    request->framing.centred = true;
    if (!footing->is_turret) {
        request->framing.floored = true;
        request->framing.floor = (int)lround(ground * growth);
        request->copies_dy = request->framing.floor - top_down_floor * growth;
    }
    return true;
}

bool el_redrawing_plan(const ElUnit *unit, const ElBuildOptions *options, ElRedrawing *redrawing,
                       ElError *error) {
    const ElSprite *sprite = unit->sprite;
    const ElFooting *footing = &unit->footing;
    const ElCalibration *camera = &unit->survey.calibration;
    *redrawing = (ElRedrawing){.options = options->rebuild};
    bool trusted = !isnan(options->unit.survey.given.tilt);
    if ((!trusted && !el_check_seen_from_above(sprite, &unit->survey, error)) ||
        (options->target == EL_TARGET_FIRST_PERSON &&
         !(check_poses(unit, error) && suit_first_person(sprite, footing, redrawing, error)))) {
        return false;
    }
    const ElRebuildOptions *rebuild = &redrawing->options;
    double drop = footing->redrawn ? centre_drop(&footing->camera, rebuild) : 0;
    redrawing->request.dy = footing->is_turret ? drop - centre_drop(camera, rebuild) : 0;
    double zoom = (double)rebuild->scale / sprite->texel_size;
    redrawing->vantage = (ElVantage){
        .tilt = camera->tilt,
        .axis_dx = camera->axis_dx,
        .ground_dy = camera->ground_dy,
        .elevation = rebuild->source_elevation ? camera->tilt : rebuild->elevation,
        .zoom = zoom,
        .column = (sprite->box_width / 2.0 + camera->axis_dx + redrawing->request.dx) * zoom,
        .row = (sprite->box_height / 2.0 + drop) * zoom,
    };
    return true;
}

ElSprite *el_redraw(const ElUnit *unit, const ElRedrawing *redrawing, ElRebuildStats *stats, ElError *error) {
    return el_rebuild_as(unit->sprite, &unit->survey, &redrawing->options, &redrawing->request, stats, error);
}
