#include "core/file.h"
#include "eyelevel/files.h"
#include "preview/clip.h"

/* Degrees: three-quarter, side and front views. */
static const float PLAY_HEADINGS[EL_CLIP_PLAYS] = {135, 90, 180};

static void choose_cues(ElClip *clip) {
    const ElShow *show = clip->show;
    ElMotion motion = show->options.motion;
    if (motion != EL_PLAY) {
        el_clip_add_turn(clip);
    }
    bool plays = motion == EL_PLAY || (motion == EL_TURN_THEN_PLAY && show->pose_count > 1);
    for (int i = 0; plays && i < EL_CLIP_PLAYS; i++) {
        el_clip_add_poses(clip, PLAY_HEADINGS[i]);
    }
    if (motion != EL_TURN || show->pose_count == 0) {
        el_clip_add_stills(clip);
    }
}

static bool write_animation(ElShow *show, const char *path, ElError *error) {
    ElClip clip;
    if (!el_clip_start(&clip, show, error)) {
        return false;
    }
    choose_cues(&clip);
    ElWebpAnimation animation;
    ElBuffer webp = {0};
    bool ok = el_clip_finish(&clip, &animation, error) && el_webp_encode(&animation, &webp, error) &&
              el_buffer_save(&webp, path, error);
    el_buffer_free(&webp);
    return ok;
}

bool el_preview_write(const ElSprite *before, const ElSprite *after, const ElPreviewOptions *options,
                      const char *path, ElError *error) {
    if (el_path_has_extension(path, ".webp")) {
        ElShow show;
        bool ok = el_show_open(&show, before, after, options, error) && write_animation(&show, path, error);
        el_show_close(&show);
        return ok;
    }
    if (!el_path_has_extension(path, ".png") && el_path_kind(path) != EL_PATH_STREAM) {
        return EL_FAIL(error, EL_ERROR_USAGE,
                       "%s: a preview must end in .png (a sheet) or .webp (an animation)", path);
    }
    ElImage sheet;
    bool ok = el_preview_draw(before, after, options, &sheet, error) && el_image_write(&sheet, path, error);
    el_image_free(&sheet);
    return ok;
}
