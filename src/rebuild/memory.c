#include "rebuild/memory.h"

#include "core/vector.h"
#include "sprite/poses.h"

/* Bytes, rounded from the peak memory of builds of units from 100 to 300 texels across. */
static const double PER_VIEW_TEXEL = 80; /* the decoded layers, and the maps that are made of them */
static const double PER_SOLID_CELL = 4;  /* the solid, and what completing it needs */

size_t el_pose_memory(const ElSprite *sprite) {
    sprite = el_sprite_bare(sprite);
    int width = 1;
    int height = 1;
    for (const ElFrame *frame = sprite->frames; frame < sprite->frames + sprite->frame_count; frame++) {
        width = el_max(width, frame->width);
        height = el_max(height, frame->height);
    }
    int directions = sprite->frame_count > 0 ? el_max(el_pose_in_file_order(sprite, 0).count, 1) : 1;
    double bytes = (double)width * height * (PER_VIEW_TEXEL * directions + PER_SOLID_CELL * width);
    return (size_t)fmin(bytes, (double)(SIZE_MAX / 4));
}

int el_poses_that_fit(const ElSprite *sprite, size_t memory) {
    size_t count = memory / el_pose_memory(sprite);
    return count < EL_MAX_THREADS ? el_max((int)count, 1) : EL_MAX_THREADS;
}
