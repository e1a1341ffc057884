#include "rebuild/repeats.h"

#include "core/memory.h"
#include "sprite/store.h"

#include <string.h>
#include <xxhash.h>

/* A step's place among those that make the same model. */
typedef struct Entry {
    uint64_t key;
    int step, leader; /* the first of them */
} Entry;

static uint64_t hash_frame(const ElSprite *sprite, int index, uint64_t hash) {
    const ElFrame *frame = &sprite->frames[index];
    for (ElLayer layer = 0; layer < EL_LAYER_COUNT; layer++) {
        ElTexels texels = sprite->store->frames[index].layers[layer];
        const int place[] = {frame->left, frame->top, frame->width, frame->height, texels.x, texels.y};
        hash = XXH3_64bits_withSeed(place, sizeof place, hash);
        size_t rows = texels.cells ? el_cells_across(texels.encoding, texels.y + frame->height) : 0;
        size_t row_size = el_texture_size(texels.encoding, texels.x + frame->width, 1);
        for (size_t row = 0; row < rows; row++) {
            hash = XXH3_64bits_withSeed(texels.cells + row * texels.stride, row_size, hash);
        }
    }
    return hash;
}

/* Of all that el_views_load reads. */
static uint64_t hash_pose(const ElSprite *sprite, const ElSet *set) {
    const uint64_t marks[] = {set->repeats, set->mirrors, set->depthless};
    uint64_t hash = XXH3_64bits_withSeed(set->cut_off, sizeof set->cut_off, XXH3_64bits(marks, sizeof marks));
    for (int direction = 0; direction < set->count; direction++) {
        const float camera[] = {set->headings[direction], set->dx[direction], set->dy[direction]};
        hash = hash_frame(sprite, set->frames[direction], XXH3_64bits_withSeed(camera, sizeof camera, hash));
    }
    return hash;
}

static int by_key(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->step - b->step;
}

static int by_leader(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    return a->leader != b->leader ? a->leader - b->leader : a->step - b->step;
}

static void group_steps(const ElPlan *plan, const ElSprite *sprite, Entry *entries) {
    for (int i = 0; i < plan->step_count; i++) {
        const ElStep *step = &plan->steps[i];
        entries[i] = (Entry){step->treatment == EL_CARVE ? hash_pose(sprite, step->set) : (uint64_t)i, i, i};
    }
    qsort(entries, (size_t)plan->step_count, sizeof *entries, by_key);
    for (int i = 1; i < plan->step_count; i++) {
        entries[i].leader = entries[i].key == entries[i - 1].key ? entries[i - 1].leader : entries[i].step;
    }
    qsort(entries, (size_t)plan->step_count, sizeof *entries, by_leader);
}

bool el_plan_merge_repeats(ElPlan *plan, const ElSprite *sprite, ElError *error) {
    Entry *entries = el_allocate(plan->step_count, sizeof *entries, error);
    ElPlan merged = {.steps = el_allocate(plan->step_count, sizeof(ElStep), error),
                     .frames = el_allocate(plan->frame_count, sizeof(ElPlannedFrame), error)};
    bool ok = entries && merged.steps && merged.frames;
    if (ok) {
        group_steps(plan, el_sprite_bare(sprite), entries);
    }
    for (int i = 0; ok && i < plan->step_count; i++) {
        const ElStep *step = &plan->steps[entries[i].step];
        ElPlannedFrame *frames = merged.frames + merged.frame_count;
        if (entries[i].leader == entries[i].step) {
            merged.steps[merged.step_count++] = (ElStep){step->treatment, step->set, frames, 0};
        }
        memcpy(frames, step->frames, (size_t)step->count * sizeof *frames);
        merged.steps[merged.step_count - 1].count += step->count;
        merged.frame_count += step->count;
    }
    free(entries);
    el_plan_free(plan);
    *plan = merged;
    return ok;
}
