#include "preview/clip.h"

#include "core/vector.h"

enum {
    FRAME_MILLISECONDS = 100
};

/* Degrees. A viewer that shows no motion shows the first frame, and a three-quarter view is the best picture.
 */
static const float FIRST_HEADING = 135;

bool el_clip_start(ElClip *clip, ElShow *show, ElError *error) {
    size_t room =
        2 * (size_t)EL_MAX_DIRECTIONS + EL_CLIP_PLAYS * (size_t)show->pose_count + show->still_count;
    *clip = (ElClip){.show = show,
                     .columns = show->pose_count > 0 ? el_max(show->options.columns, 1) : 1,
                     .cues = el_pool_allocate(&show->pool, room, sizeof(ElCue), error)};
    return clip->cues != NULL;
}

void el_clip_add_turn(ElClip *clip) {
    const ElShow *show = clip->show;
    if (show->pose_count == 0) {
        return;
    }
    int first = el_show_step_at(show, show->first_pose, FIRST_HEADING);
    int steps = el_show_steps(show, show->first_pose);
    for (int i = 0; i < steps; i++) {
        clip->cues[clip->count++] = (ElCue){show->first_pose, (first + i) % steps};
    }
}

void el_clip_add_poses(ElClip *clip, float heading) {
    const ElShow *show = clip->show;
    for (int pose = show->first_pose; pose < show->first_pose + show->pose_count; pose++) {
        clip->cues[clip->count++] = (ElCue){pose, el_show_step_at(show, pose, heading)};
    }
}

void el_clip_add_stills(ElClip *clip) {
    for (int i = 0; i < clip->show->still_count; i++) {
        clip->cues[clip->count++] = (ElCue){EL_NO_POSE, i};
    }
}

static ElCue cue_at(const ElClip *clip, int frame, int column) {
    ElCue cue = clip->cues[frame];
    if (cue.pose != EL_NO_POSE) {
        int steps = el_show_steps(clip->show, cue.pose);
        cue.step = (cue.step + column * steps / clip->columns) % steps;
    }
    return cue;
}

static int cells_across(const ElClip *clip) {
    return clip->columns > 1 ? clip->columns : clip->show->side_count;
}

static int cells_down(const ElClip *clip) {
    return clip->columns > 1 ? clip->show->side_count : 1;
}

static bool draw_frame(const void *context, int frame, ElImage *image, ElError *error) {
    const ElClip *clip = context;
    ElBounds cell = clip->cell;
    int across = cells_across(clip);
    bool ok = el_show_backdrop(clip->show, (int64_t)across * cell.width,
                               (int64_t)cells_down(clip) * cell.height, image, error);
    for (int i = 0; ok && i < across * cells_down(clip); i++) {
        ok = el_show_draw(clip->show, i / clip->columns, cue_at(clip, frame, i % clip->columns), image,
                          i % across * cell.width - cell.left, i / across * cell.height - cell.top, error);
    }
    return ok;
}

bool el_clip_finish(ElClip *clip, ElWebpAnimation *animation, ElError *error) {
    int count = clip->count * clip->columns;
    ElCue *shown = el_allocate(count, sizeof *shown, error);
    if (!shown) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        shown[i] = cue_at(clip, i / clip->columns, i % clip->columns);
    }
    clip->cell = el_show_cell(clip->show, shown, count);
    free(shown);
    *animation = (ElWebpAnimation){.frame_count = clip->count,
                                   .milliseconds = FRAME_MILLISECONDS,
                                   .width = cells_across(clip) * clip->cell.width,
                                   .height = cells_down(clip) * clip->cell.height,
                                   .draw = draw_frame,
                                   .context = clip};
    return true;
}
