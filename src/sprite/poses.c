#include "sprite/poses.h"

#include "sprite/meaning.h"

ElSet el_pose_in_file_order(const ElSprite *sprite, int first) {
    ElSet set = {0};
    int pose = sprite->frames[first].pose;
    for (int i = first; i < sprite->frame_count && set.count < EL_MAX_DIRECTIONS; i++) {
        if (pose == EL_NO_POSE && (sprite->frames[i].pose != pose || set.count >= sprite->run_length)) {
            break;
        }
        if (sprite->frames[i].pose == pose) {
            set.frames[set.count] = i;
            set.headings[set.count] =
                pose != EL_NO_POSE ? sprite->frames[i].heading : el_run_heading(sprite, set.count);
            set.count++;
        }
    }
    set.count = pose == EL_NO_POSE && set.count < sprite->run_length ? 0 : set.count;
    return set;
}
