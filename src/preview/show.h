/* One or two sprites, matched frame for frame and brought to one scale, for sheets and animations to show. */
#ifndef EL_PREVIEW_SHOW_H
#define EL_PREVIEW_SHOW_H

#include "core/memory.h"
#include "eyelevel/preview.h"

/* A sprite's frames, sorted into turntables and the rest. */
typedef struct ElSide {
    const ElSprite *sprite;
    int zoom; /* pixels per texel */
    int pose_count, still_count;
    ElSet *poses;
    int *stills; /* empty frames are left out */
} ElSide;

typedef struct ElShow {
    ElPool pool;
    ElPreviewOptions options;
    int side_count;
    ElSide sides[2];
    int first_pose, pose_count, still_count; /* what the options ask to see */
} ElShow;

/* What to show: each side has at most one frame for it. */
typedef struct ElCue {
    int pose; /* EL_NO_POSE for a still */
    int step; /* which still; or which direction, going on into the mirrored ones of a half turn */
} ElCue;

enum {
    EL_NO_FRAME = -1
};

/* One side's frame for a cue. */
typedef struct ElPick {
    int frame; /* EL_NO_FRAME if there is none, or it is empty */
    bool mirrored;
} ElPick;

/* Pixels from the box's centre. */
typedef struct ElBounds {
    int left, top, width, height;
} ElBounds;

/* Fails on options out of range. Release the show with el_show_close, after a failure too. */
bool el_show_open(ElShow *show, const ElSprite *before, const ElSprite *after,
                  const ElPreviewOptions *options, ElError *error);
void el_show_close(ElShow *show);

/* A pose's stored directions, and its steps round a whole turn. */
int el_show_directions(const ElShow *show, int pose);
int el_show_steps(const ElShow *show, int pose);
int el_show_step_at(const ElShow *show, int pose, float heading);

/* The heading that a game shows a pose's cue for, in degrees of either sign. */
float el_show_heading(const ElShow *show, ElCue cue);

ElPick el_show_pick(const ElShow *show, int side, ElCue cue);

/* A cell that holds all the cues of both sides, with a margin. */
ElBounds el_show_cell(const ElShow *show, const ElCue *cues, int count);

/* Makes an image of the background colour. Free it with el_image_free. */
bool el_show_backdrop(const ElShow *show, int64_t width, int64_t height, ElImage *image, ElError *error);

/* Draws a cue with the box's centre at (x, y). The image must hold the cue's cell there. */
bool el_show_draw(const ElShow *show, int side, ElCue cue, ElImage *image, int x, int y, ElError *error);

#endif
