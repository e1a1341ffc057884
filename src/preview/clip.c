#include "preview/clip.h"

#include "core/vector.h"

enum {
    FRAME_MILLISECONDS = 100
};

bool el_clip_start(ElClip *clip, ElStage *stage, ElError *error) {
    size_t room =
        2 * (size_t)EL_MAX_DIRECTIONS + EL_CLIP_PLAYS * (size_t)stage->pose_count + stage->still_count;
    *clip = (ElClip){.stage = stage,
                     .columns = stage->pose_count > 0 ? el_max(stage->options.columns, 1) : 1,
                     .cues = el_pool_allocate(&stage->pool, room, sizeof(ElCue), error)};
    return clip->cues != NULL;
}

void el_clip_add_turn(ElClip *clip) {
    const ElStage *stage = clip->stage;
    if (stage->pose_count == 0) {
        return;
    }
    /* Starting face on gives a viewer that shows no motion the best picture. */
    int first = el_stage_step_at(stage, stage->first_pose, 135);
    int steps = el_stage_steps(stage, stage->first_pose);
    for (int i = 0; i < steps; i++) {
        clip->cues[clip->count++] = (ElCue){stage->first_pose, (first + i) % steps};
    }
}

void el_clip_add_poses(ElClip *clip, float heading, int most) {
    const ElStage *stage = clip->stage;
    int count = el_min(stage->pose_count, most);
    for (int i = 0; i < count; i++) {
        int pose = stage->first_pose + (int)((int64_t)i * stage->pose_count / count);
        clip->cues[clip->count++] = (ElCue){pose, el_stage_step_at(stage, pose, heading)};
    }
}

void el_clip_add_stills(ElClip *clip, int most) {
    int count = el_min(clip->stage->still_count, most);
    for (int i = 0; i < count; i++) {
        clip->cues[clip->count++] = (ElCue){EL_NO_POSE, (int)((int64_t)i * clip->stage->still_count / count)};
    }
}

static ElCue cue_at(const ElClip *clip, int frame, int column) {
    ElCue cue = clip->cues[frame];
    if (cue.pose != EL_NO_POSE) {
        int steps = el_stage_steps(clip->stage, cue.pose);
        cue.step = (cue.step + column * steps / clip->columns) % steps;
    }
    return cue;
}

static int cells_across(const ElClip *clip) {
    return clip->columns > 1 ? clip->columns : clip->stage->side_count;
}

static int cells_down(const ElClip *clip) {
    return clip->columns > 1 ? clip->stage->side_count : 1;
}

static bool draw_frame(const void *context, int frame, ElImage *image, ElError *error) {
    const ElClip *clip = context;
    ElBounds cell = clip->cell;
    int across = cells_across(clip);
    bool ok = el_stage_backdrop(clip->stage, (int64_t)across * cell.width,
                                (int64_t)cells_down(clip) * cell.height, image, error);
    for (int i = 0; ok && i < across * cells_down(clip); i++) {
        ok = el_stage_draw(clip->stage, i / clip->columns, cue_at(clip, frame, i % clip->columns), image,
                           i % across * cell.width - cell.left, i / across * cell.height - cell.top, error);
    }
    return ok;
}

bool el_clip_finish(ElClip *clip, ElAnimation *animation, ElError *error) {
    int count = clip->count * clip->columns;
    ElCue *shown = el_allocate(count, sizeof *shown, error);
    if (!shown) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        shown[i] = cue_at(clip, i / clip->columns, i % clip->columns);
    }
    clip->cell = el_stage_cell(clip->stage, shown, count);
    free(shown);
    *animation = (ElAnimation){.frame_count = clip->count,
                               .milliseconds = FRAME_MILLISECONDS,
                               .width = cells_across(clip) * clip->cell.width,
                               .height = cells_down(clip) * clip->cell.height,
                               .draw = draw_frame,
                               .context = clip};
    return true;
}
