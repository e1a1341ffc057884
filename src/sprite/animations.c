#include "sprite/animations.h"

#include "core/memory.h"
#include "sprite/store.h"

ElAnimation *el_animations_add(ElAnimations *list, const char *name, ElLoop loop, int step_count,
                               ElError *error) {
    if (list->count == EL_MAX_ANIMATIONS || step_count > EL_MAX_STEPS - list->step_total) {
        el_error_set(error, EL_ERROR_INPUT, "is past the limit of %d animations, with %d steps in all",
                     EL_MAX_ANIMATIONS, EL_MAX_STEPS);
        return NULL;
    }
    ElAnimation *items = el_reallocate(list->items, (size_t)list->count + 1, sizeof *items, error);
    if (!items) {
        return NULL;
    }
    list->items = items;
    list->step_total += step_count;
    ElAnimation *added = &items[list->count++];
    *added = (ElAnimation){el_utf8_copy(name, error), loop, step_count,
                           el_allocate((size_t)step_count, sizeof *added->steps, error)};
    return added->name && added->steps ? added : NULL;
}

void el_animations_free(ElAnimations *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].steps);
    }
    free(list->items);
    *list = (ElAnimations){0};
}

const ElAnimation *el_sprite_animations(const ElSprite *sprite, int *count) {
    *count = sprite->store->animations.count;
    return sprite->store->animations.items;
}

/* A table with a place for each pose, and after those for each frame that does not turn. */
static int *new_table(ElError *error) {
    int *table = el_allocate(2 * (size_t)EL_MAX_FRAMES, sizeof *table, error);
    for (int i = 0; table && i < 2 * EL_MAX_FRAMES; i++) {
        table[i] = EL_NO_FRAME;
    }
    return table;
}

static int place_of(const ElSprite *sprite, int frame) {
    int pose = sprite->frames[frame].pose;
    return pose >= 0 && pose < EL_MAX_FRAMES ? pose : EL_MAX_FRAMES + frame;
}

/* `firsts` gives the frame of `sprite` that stands for each place of `source`. */
static bool copy_animation(ElSprite *sprite, const ElSprite *source, const int *firsts,
                           const ElAnimation *model, ElError *error) {
    ElAnimation *copy =
        el_animations_add(&sprite->store->animations, model->name, model->loop, model->step_count, error);
    for (int i = 0; copy && i < model->step_count; i++) {
        ElAnimationStep step = model->steps[i];
        bool by_pose = step.frame == EL_NO_FRAME;
        int frame = by_pose                            ? firsts[step.pose]
                    : step.frame < source->frame_count ? firsts[place_of(source, step.frame)]
                                                       : EL_NO_FRAME;
        if (frame == EL_NO_FRAME) {
            return EL_FAIL(error, EL_ERROR_INPUT, "animation \"%s\" shows %s %d, but there is none",
                           model->name, by_pose ? "pose" : "frame", by_pose ? step.pose : step.frame);
        }
        copy->steps[i] = (ElAnimationStep){sprite->frames[frame].pose, frame, step.seconds};
    }
    return copy != NULL;
}

static bool copy_list(ElSprite *sprite, const ElSprite *source, const ElAnimations *list, ElError *error) {
    el_animations_free(&sprite->store->animations);
    if (list->count == 0) {
        return true;
    }
    int *firsts = new_table(error);
    bool ok = firsts != NULL;
    for (int i = sprite->frame_count - 1; ok && i >= 0; i--) {
        firsts[place_of(source, source == sprite ? i : sprite->store->frames[i].source)] = i;
    }
    /* With fewer directions, a frame of a pose that only the survey knew may be gone: its neighbour serves.
     */
    for (int i = EL_MAX_FRAMES + 1; ok && i < EL_MAX_FRAMES + source->frame_count; i++) {
        firsts[i] = firsts[i] != EL_NO_FRAME ? firsts[i] : firsts[i - 1];
    }
    for (int i = 0; ok && i < list->count; i++) {
        ok = copy_animation(sprite, source, firsts, &list->items[i], error);
    }
    free(firsts);
    return ok;
}

bool el_sprite_animate(ElSprite *sprite, const ElAnimations *list, ElError *error) {
    return copy_list(sprite, sprite, list, error);
}

bool el_sprite_animate_like(ElSprite *sprite, const ElSprite *source, ElError *error) {
    return copy_list(sprite, source, &source->store->animations, error);
}
