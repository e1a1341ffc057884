#include "formats/sprites/shots.h"

#include "core/memory.h"

#include <math.h>
#include <stdio.h>

static const float SAME_HEADING = 0.05F; /* degrees: what a name with one decimal cannot tell apart */

typedef struct Link {
    int next; /* the pose's next frame, or EL_NO_FRAME */
    bool leads, shown;
} Link;

typedef struct Lister {
    const ElSprite *sprite;
    ElShots *shots;
    Link *links;
    int first_turning; /* frame */
} Lister;

static bool link_poses(Lister *lister, ElError *error) {
    const ElSprite *sprite = lister->sprite;
    int *leaders = el_allocate(EL_MAX_FRAMES, sizeof *leaders, error); /* each is one more than its frame */
    for (int i = sprite->frame_count - 1; leaders && i >= 0; i--) {
        int pose = sprite->frames[i].pose;
        bool turns = pose >= 0 && pose < EL_MAX_FRAMES;
        int next = turns ? leaders[pose] - 1 : EL_NO_FRAME;
        lister->links[i] = (Link){next, .leads = true};
        if (next != EL_NO_FRAME) {
            lister->links[next].leads = false;
        }
        if (turns) {
            leaders[pose] = i + 1;
            lister->first_turning = i;
        }
    }
    bool ok = leaders != NULL;
    free(leaders);
    return ok && (lister->first_turning != EL_NO_FRAME ||
                  EL_FAIL_AT(error, "out_directions", EL_ERROR_USAGE,
                             "this form names each frame by its heading, and the sprite's frames have none"));
}

static bool list_animations(const Lister *lister, const char *rest, ElError *error) {
    const ElSprite *sprite = lister->sprite;
    const ElAnimations *own = &sprite->store->animations;
    ElAnimations *list = &lister->shots->animations;
    for (int i = 0; rest && i < own->count; i++) {
        const ElAnimation *model = &own->items[i];
        ElAnimation *copy = el_animations_add(list, model->name, model->loop, model->step_count, error);
        if (!copy) {
            return false;
        }
        for (int step = 0; step < model->step_count; step++) {
            copy->steps[step] = model->steps[step];
            lister->links[model->steps[step].frame].shown = true;
        }
    }
    int left = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        left += lister->links[i].leads && !lister->links[i].shown;
    }
    ElAnimation *others =
        left > 0 ? el_animations_add(list, rest ? rest : "", EL_LOOP_REPEAT, left, error) : NULL;
    for (int i = 0, step = 0; others && i < sprite->frame_count; i++) {
        if (lister->links[i].leads && !lister->links[i].shown) {
            others->steps[step++] = (ElAnimationStep){sprite->frames[i].pose, i, EL_USUAL_STEP / 1000.0};
        }
    }
    return left == 0 || others;
}

static bool add_step(const Lister *lister, int animation, int step, ElError *error) {
    ElShots *shots = lister->shots;
    const ElFrame *frames = lister->sprite->frames;
    int own = shots->animations.items[animation].steps[step].frame;
    bool turns = frames[own].pose != EL_NO_POSE;
    int first = shots->count;
    for (int i = turns ? own : lister->first_turning; i != EL_NO_FRAME; i = lister->links[i].next) {
        if (shots->count == EL_MAX_FRAMES) {
            return EL_FAIL(error, EL_ERROR_INPUT, "its animations show more than the limit of %d frames",
                           EL_MAX_FRAMES);
        }
        float heading = fmodf(roundf(frames[i].heading / SAME_HEADING) * SAME_HEADING + 720, 360);
        for (const ElShot *other = shots->items + first; other < shots->items + shots->count; other++) {
            if (other->heading == heading) {
                return EL_FAIL(error, EL_ERROR_INPUT, "frame %d has the heading of another in its pose", i);
            }
        }
        shots->items[shots->count++] = (ElShot){animation, step, turns ? i : own, heading};
        shots->on_compass &= el_compass_point(heading) >= 0;
    }
    return true;
}

bool el_shots_list(const ElSprite *sprite, const char *sole_name, ElShots *shots, ElError *error) {
    const char *rest = sole_name && sprite->store->animations.count > 0 ? "other" : sole_name;
    *shots = (ElShots){.items = el_allocate(EL_MAX_FRAMES, sizeof(ElShot), error), .on_compass = true};
    Lister lister = {sprite, shots, el_allocate((size_t)sprite->frame_count, sizeof(Link), error),
                     EL_NO_FRAME};
    bool ok =
        shots->items && lister.links && link_poses(&lister, error) && list_animations(&lister, rest, error);
    for (int i = 0; ok && i < shots->animations.count; i++) {
        for (int step = 0; ok && step < shots->animations.items[i].step_count; step++) {
            ok = add_step(&lister, i, step, error);
        }
    }
    free(lister.links);
    return ok;
}

void el_shots_free(ElShots *shots) {
    el_animations_free(&shots->animations);
    free(shots->items);
    *shots = (ElShots){0};
}

static int by_heading(const void *first, const void *second) {
    const ElShot *a = first;
    const ElShot *b = second;
    int order = a->animation - b->animation;
    order = order != 0 ? order : (a->heading > b->heading) - (a->heading < b->heading);
    return order != 0 ? order : a->step - b->step;
}

void el_shots_sort_by_heading(ElShots *shots) {
    qsort(shots->items, (size_t)shots->count, sizeof *shots->items, by_heading);
}

int el_shots_run_length(const ElShots *shots, int first) {
    const ElShot *start = &shots->items[first];
    int length = 1;
    while (first + length < shots->count && start[length].animation == start->animation &&
           start[length].heading == start->heading) {
        length++;
    }
    return length;
}

int el_compass_point(float heading) {
    return fabsf(remainderf(heading, 45)) <= SAME_HEADING ? (int)lroundf(heading / 45) % 8 : -1;
}

void el_shot_name_heading(const ElShots *shots, const ElShot *shot, ElLabel *label) {
    static const char *const POINTS[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw"};
    int point = el_compass_point(shot->heading);
    if (shots->on_compass && point >= 0) {
        snprintf(label->heading, sizeof label->heading, "%s", POINTS[point]);
    } else {
        snprintf(label->heading, sizeof label->heading, "%g", round(10.0 * shot->heading) / 10);
    }
}
