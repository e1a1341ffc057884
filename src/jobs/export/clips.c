#include "jobs/export/clips.h"

#include "export/mesh.h"
#include "eyelevel/rebuild.h"
#include "jobs/export/models.h"
#include "sprite/animations.h"
#include "sprite/cycle.h"

#include <math.h>

enum {
    NOTHING = -1, /* the mesh of an empty frame */
    NO_MODEL = -2,
};

typedef struct Casting {
    const ElUnit *unit;
    ElClips *clips;
    int *numbers;  /* by frame: 1 more than the number of the model made from it, or 0 */
    bool *missing; /* by frame */
} Casting;

float el_model_heading(const ElUnit *unit, int frame) {
    const ElFrame *frames = unit->sprite->frames;
    const ElSet *set = el_set_of_frame(&unit->survey, frame);
    if (set->treatment == EL_CARVE || frames[frame].pose == EL_NO_POSE) {
        return set->treatment == EL_CARVE ? 0 : EL_FACING_THE_VIEWER;
    }
    return unit->survey.reversed ? 2 * frames[set->frames[0]].heading - frames[frame].heading
                                 : frames[frame].heading;
}

static float turn_from_front(const ElUnit *unit, int frame) {
    return unit->sprite->frames[frame].width > 0
               ? fabsf(remainderf(el_model_heading(unit, frame) - EL_FACING_THE_VIEWER, 360))
               : INFINITY;
}

/* One frame stands for all the directions of a pose: if it is lifted, the one that shows its front. */
static int chosen_frame(const ElUnit *unit, const ElSet *set, int frame) {
    if (!el_set_is_pose(unit->sprite, set)) {
        return frame;
    }
    int best = set->frames[0];
    for (int i = 1; i < set->count; i++) {
        best = turn_from_front(unit, set->frames[i]) < turn_from_front(unit, best) ? set->frames[i] : best;
    }
    return best;
}

static int mesh_for(const Casting *casting, int frame) {
    ElClips *clips = casting->clips;
    const ElSet *set = el_set_of_frame(&casting->unit->survey, frame);
    frame = chosen_frame(casting->unit, set, frame);
    if (casting->unit->sprite->frames[frame].width == 0) {
        return NOTHING;
    }
    if (set->treatment == EL_COPY) {
        clips->missing += !casting->missing[frame];
        casting->missing[frame] = true;
        return NO_MODEL;
    }
    if (casting->numbers[frame] == 0) {
        clips->frames[clips->model_count] = frame;
        casting->numbers[frame] = ++clips->model_count;
    }
    return casting->numbers[frame] - 1;
}

/* A step with no model keeps its time, and shows the model before it. */
static bool add_clip(const Casting *casting, const ElAnimation *animation, ElError *error) {
    int count = el_cycle_length(animation);
    ElGlbKey *keys = el_pool_allocate(&casting->clips->pool, (size_t)count, sizeof *keys, error);
    if (!keys) {
        return false;
    }
    int shown = NO_MODEL;
    for (int i = 0; i < count; i++) {
        const ElAnimationStep *step = el_cycle_step(animation, i);
        keys[i] = (ElGlbKey){mesh_for(casting, step->frame), step->seconds};
        shown = shown < 0 ? keys[i].mesh : shown;
    }
    if (shown >= 0) {
        casting->clips->clips[casting->clips->clip_count++] =
            (ElGlbClip){animation->name, animation->loop != EL_LOOP_ONCE, count, keys};
    }
    for (int i = 0; i < count; i++) {
        shown = keys[i].mesh = keys[i].mesh == NO_MODEL ? shown : keys[i].mesh;
    }
    return true;
}

static bool add_usual_clips(const Casting *casting, ElError *error) {
    const ElUnit *unit = casting->unit;
    ElPool *pool = &casting->clips->pool;
    size_t most = (size_t)unit->sprite->frame_count;
    ElAnimation poses = {"poses", EL_LOOP_REPEAT, 0,
                         el_pool_allocate(pool, most, sizeof(ElAnimationStep), error)};
    ElAnimation stills = {"stills", EL_LOOP_ONCE, 0,
                          el_pool_allocate(pool, most, sizeof(ElAnimationStep), error)};
    for (int i = 0; !pool->failed && i < unit->survey.set_count; i++) {
        const ElSet *set = &unit->survey.sets[i];
        bool is_pose = el_set_is_pose(unit->sprite, set);
        ElAnimation *animation = is_pose ? &poses : &stills;
        for (int step = 0; step < (is_pose ? 1 : set->count); step++) {
            animation->steps[animation->step_count++] =
                (ElAnimationStep){.frame = set->frames[step], .seconds = EL_USUAL_STEP / 1000.0};
        }
    }
    stills.loop = poses.step_count > 0 ? EL_LOOP_ONCE : EL_LOOP_REPEAT; /* a death, or a building at work */
    return !pool->failed && add_clip(casting, &poses, error) && add_clip(casting, &stills, error);
}

bool el_clips_make(ElClips *clips, const ElUnit *unit, ElError *error) {
    *clips = (ElClips){0};
    int count = 0;
    const ElAnimation *animations = el_sprite_animations(unit->sprite, &count);
    size_t frames = (size_t)unit->sprite->frame_count;
    Casting casting = {unit, clips, el_pool_allocate(&clips->pool, frames, sizeof(int), error),
                       el_pool_allocate(&clips->pool, frames, sizeof(bool), error)};
    clips->frames = el_pool_allocate(&clips->pool, frames, sizeof(int), error);
    clips->clips = el_pool_allocate(&clips->pool, count > 0 ? (size_t)count : 2, sizeof(ElGlbClip), error);
    bool ok = !clips->pool.failed && (count > 0 || add_usual_clips(&casting, error));
    for (int i = 0; ok && i < count; i++) {
        ok = add_clip(&casting, &animations[i], error);
    }
    return ok;
}
