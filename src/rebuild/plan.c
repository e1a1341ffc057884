#include "rebuild/plan.h"

#include "core/functions.h"
#include "core/memory.h"
#include "core/vector.h"
#include "sprite/meaning.h"

#include <math.h>

bool el_elevation_check(double elevation, ElError *error) {
    return (elevation >= EL_MIN_ELEVATION && elevation <= EL_MAX_ELEVATION) ||
           EL_FAIL(error, EL_ERROR_USAGE, "the elevation must be from %g to %g for a sprite, not %g",
                   EL_MIN_ELEVATION, EL_MAX_ELEVATION, elevation);
}

double el_ground_drop(double below, double tilt, double elevation) {
    return below * (1 - el_cos(el_radians(elevation)) / el_cos(el_radians(tilt)));
}

float el_wanted_heading(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, int direction) {
    const ElFrame *frame = &sprite->frames[set->frames[direction]];
    if (frame->pose == EL_NO_POSE) {
        return el_run_heading(sprite, direction);
    }
    return survey->reversed ? 2 * sprite->frames[set->frames[0]].heading - frame->heading : frame->heading;
}

/* An even count goes right round, from the source's first heading and the same way. An odd count is for games
 * that mirror the other half: it runs from facing away to facing the viewer, by the right. */
static float new_heading(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, int direction,
                         int directions) {
    float first = el_wanted_heading(sprite, survey, set, 0);
    if (directions % 2 == 1 && directions > 1) {
        return 180 * (float)direction / (float)(directions - 1);
    }
    float way = remainderf(el_wanted_heading(sprite, survey, set, 1) - first, 360);
    return fmodf(first + copysignf(360 * (float)direction / (float)directions, way) + 720, 360);
}

static int nearest_direction(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                             float heading) {
    int nearest = 0;
    float least = INFINITY;
    for (int direction = 0; direction < set->count; direction++) {
        float apart = fabsf(remainderf(el_wanted_heading(sprite, survey, set, direction) - heading, 360));
        if (apart < least) {
            least = apart;
            nearest = direction;
        }
    }
    return nearest;
}

bool el_set_is_pose(const ElSprite *sprite, const ElSet *set) {
    int pose = sprite->frames[set->frames[0]].pose;
    return set->count > 1 &&
           (set->treatment == EL_CARVE ||
            (pose != EL_NO_POSE && pose == sprite->frames[set->frames[set->count - 1]].pose));
}

/* A repeated picture is replaced by the view that it stood in for, a step further round. */
static ElPlacing own_placing(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                             int direction) {
    float heading = set->headings[direction];
    if (set->repeats >> direction & 1) {
        heading = el_wanted_heading(sprite, survey, set, direction) +
                  remainderf(heading - el_wanted_heading(sprite, survey, set, direction - 1), 360);
    }
    bool mirrored = set->mirrors >> direction & 1;
    /* Negated, this is the very number that the original is drawn at. */
    return (ElPlacing){mirrored && heading > 0 ? heading - 360 : heading, set->dx[direction], mirrored};
}

static void plan_frames(ElPlan *plan, const ElSprite *sprite, const ElSurvey *survey, int index,
                        int directions) {
    const ElSet *set = &survey->sets[index];
    if (directions > 0 && el_set_is_pose(sprite, set)) {
        for (int direction = 0; direction < directions; direction++, plan->frame_count++) {
            float heading = new_heading(sprite, survey, set, direction, directions);
            int nearest = nearest_direction(sprite, survey, set, heading);
            plan->frames[plan->frame_count] =
                (ElPlannedFrame){set->frames[nearest], plan->frame_count, index, heading,
                                 (ElPlacing){heading, 0, set->mirrors >> nearest & 1}};
        }
        return;
    }
    for (int direction = 0; direction < set->count; direction++, plan->frame_count++) {
        int frame = set->frames[direction];
        float heading = el_set_is_pose(sprite, set) ? el_wanted_heading(sprite, survey, set, direction)
                                                    : sprite->frames[frame].heading;
        ElPlacing placing = own_placing(sprite, survey, set, direction);
        plan->frames[plan->frame_count] =
            directions > 0 ? (ElPlannedFrame){frame, plan->frame_count, EL_NO_POSE, 0, placing}
                           : (ElPlannedFrame){frame, frame, sprite->frames[frame].pose, heading, placing};
    }
}

static void plan_steps(ElPlan *plan, const ElSprite *sprite, const ElSet *set, int first, bool stills) {
    if (set->treatment == EL_CARVE && !stills) {
        plan->steps[plan->step_count++] =
            (ElStep){EL_CARVE, set, &plan->frames[first], plan->frame_count - first};
        return;
    }
    bool has_relief = sprite->layers & (EL_LAYER_BIT(EL_AO_DEPTH) | EL_LAYER_BIT(EL_NORMAL));
    bool liftable = set->treatment == EL_LIFT || (set->treatment == EL_CARVE && has_relief);
    for (int i = first; i < plan->frame_count; i++) {
        bool lifted = liftable && sprite->frames[plan->frames[i].source].width > 0;
        plan->frames[i].placing = (ElPlacing){0};
        plan->steps[plan->step_count++] = (ElStep){lifted ? EL_LIFT : EL_COPY, set, &plan->frames[i], 1};
    }
}

bool el_plan_make(ElPlan *plan, const ElSprite *sprite, const ElSurvey *survey,
                  const ElRebuildOptions *options, ElError *error) {
    size_t most = (size_t)sprite->frame_count + (size_t)survey->set_count * (size_t)options->directions;
    *plan = (ElPlan){.steps = el_allocate(most, sizeof(ElStep), error),
                     .frames = el_allocate(most, sizeof(ElPlannedFrame), error)};
    if (!plan->steps || !plan->frames) {
        return false;
    }
    for (int index = 0; index < survey->set_count; index++) {
        int first = plan->frame_count;
        plan_frames(plan, sprite, survey, index, options->directions);
        plan_steps(plan, sprite, &survey->sets[index], first, options->stills);
    }
    return true;
}

void el_plan_free(ElPlan *plan) {
    free(plan->steps);
    free(plan->frames);
    *plan = (ElPlan){0};
}
