#include "preview/show.h"

#include "core/vector.h"
#include "eyelevel/files.h"
#include "eyelevel/rebuild.h"
#include "formats/png.h"
#include "preview/look.h"
#include "rebuild/plan.h"
#include "sprite/poses.h"

enum {
    COMFORTABLE_SIDE = 160, /* pixels that a chosen zoom may bring a frame up to */
    MOST_CHOSEN_ZOOM = 4,
    MARGIN = 4, /* pixels around a cell */
};

static const float SAME_HEADING = 0.5F; /* degrees */

ElPreviewOptions el_preview_defaults(void) {
    return (ElPreviewOptions){
        .team = {240, 56, 40, 255}, .background = {96, 104, 116, 255}, .pose = EL_NO_POSE, .labels = true};
}

static bool is_empty(const ElSprite *sprite, int frame) {
    return sprite->frames[frame].width == 0 || sprite->frames[frame].height == 0;
}

static void add_still(ElSide *side, int frame) {
    if (!is_empty(side->sprite, frame)) {
        side->stills[side->still_count++] = frame;
    }
}

/* A game picks frames by their labels, whatever headings the survey found their pictures to have. */
static ElSet as_labelled(const ElSprite *sprite, const ElSurvey *survey, ElSet set) {
    for (int direction = 0; direction < set.count; direction++) {
        set.headings[direction] = el_wanted_heading(sprite, survey, &set, direction);
    }
    return set;
}

static void sort_by_survey(ElSide *side, const ElSurvey *survey) {
    for (const ElSet *set = survey->sets; set < survey->sets + survey->set_count; set++) {
        bool is_pose = el_set_is_pose(side->sprite, set);
        if (is_pose) {
            side->poses[side->pose_count++] = as_labelled(side->sprite, survey, *set);
        }
        for (int i = 0; i < set->count && !is_pose; i++) {
            add_still(side, set->frames[i]);
        }
    }
}

static void sort_by_order(ElSide *side, bool *taken) {
    for (int frame = 0; frame < side->sprite->frame_count; frame++) {
        if (taken[frame]) {
            continue;
        }
        ElSet set = el_pose_in_file_order(side->sprite, frame);
        if (set.count < 2) {
            add_still(side, frame);
            continue;
        }
        side->poses[side->pose_count++] = set;
        for (int i = 0; i < set.count; i++) {
            taken[set.frames[i]] = true;
        }
    }
}

static bool sort_frames(ElSide *side, const ElSprite *sprite, const ElSurvey *survey, ElPool *pool,
                        ElError *error) {
    size_t frames = (size_t)sprite->frame_count;
    *side = (ElSide){.sprite = sprite,
                     .poses = el_pool_allocate(pool, survey ? (size_t)survey->set_count : frames / 2,
                                               sizeof(ElSet), error),
                     .stills = el_pool_allocate(pool, frames, sizeof(int), error)};
    bool *taken = el_pool_allocate(pool, frames, sizeof *taken, error);
    if (!side->poses || !side->stills || !taken) {
        return false;
    }
    if (survey) {
        sort_by_survey(side, survey);
    } else {
        sort_by_order(side, taken);
    }
    return true;
}

/* How many times as fine as `other` a sprite is: an HD twin, or one drawn to a larger scale. Else 1. */
static int fineness_over(const ElSprite *sprite, const ElSprite *other) {
    int times = sprite->box_width / el_max(other->box_width, 1);
    bool grown =
        sprite->box_width == times * other->box_width && sprite->box_height == times * other->box_height;
    return el_clamp((grown ? times : 1) * other->texel_size / sprite->texel_size, 1, EL_MAX_PREVIEW_ZOOM);
}

static void choose_zooms(ElShow *show) {
    ElSide *before = &show->sides[0];
    ElSide *after = &show->sides[show->side_count - 1];
    before->zoom = fineness_over(after->sprite, before->sprite);
    after->zoom = before->zoom > 1 ? 1 : fineness_over(before->sprite, after->sprite);
    int longest = 1;
    const ElSet *pose = before->pose_count > 0 ? &before->poses[0] : NULL;
    for (int i = 0; i < (pose ? pose->count : before->still_count); i++) {
        const ElFrame *frame = &before->sprite->frames[pose ? pose->frames[i] : before->stills[i]];
        longest = el_max(longest, before->zoom * el_max(frame->width, frame->height));
    }
    int zoom = show->options.zoom;
    for (int i = 0; i < show->side_count; i++) {
        show->sides[i].zoom *= zoom > 0 ? zoom : el_clamp(COMFORTABLE_SIDE / longest, 1, MOST_CHOSEN_ZOOM);
    }
}

static bool check_options(const ElPreviewOptions *options, ElLayerSet layers, ElError *error) {
    if (options->zoom < 0 || options->zoom > EL_MAX_PREVIEW_ZOOM) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the zoom must be from 1 to %d", EL_MAX_PREVIEW_ZOOM);
    }
    if (options->columns < 0 || options->columns > EL_MAX_DIRECTIONS) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the columns must be from 1 to %d", EL_MAX_DIRECTIONS);
    }
    if ((unsigned)options->layer >= EL_LAYER_COUNT || (unsigned)options->motion > EL_PLAY) {
        return EL_FAIL(error, EL_ERROR_USAGE, "no such layer or motion");
    }
    return (layers & EL_LAYER_BIT(options->layer)) ||
           EL_FAIL(error, EL_ERROR_INPUT, "there is no %s layer to show", el_layer_name(options->layer));
}

static bool choose_poses(ElShow *show, ElError *error) {
    const ElSide *last = &show->sides[show->side_count - 1];
    int count = el_max(show->sides[0].pose_count, last->pose_count);
    int pose = show->options.pose;
    if (pose == EL_NO_POSE) {
        show->pose_count = count;
        show->still_count = el_max(show->sides[0].still_count, last->still_count);
        /* A sprite of empty frames shows as one blank cell. */
        show->still_count += count + show->still_count == 0;
        return true;
    }
    show->first_pose = pose;
    show->pose_count = 1;
    return (pose >= 0 && pose < count) ||
           EL_FAIL(error, EL_ERROR_USAGE, "there is no pose %d: %d turn, counted from 0", pose, count);
}

bool el_show_open(ElShow *show, const ElSprite *before, const ElSprite *after,
                  const ElPreviewOptions *options, ElError *error) {
    *show = (ElShow){.options = *options, .side_count = after ? 2 : 1};
    if (!check_options(options, before->layers | (after ? after->layers : 0), error) ||
        !sort_frames(&show->sides[0], before, options->survey, &show->pool, error)) {
        return false;
    }
    if (after && after->frame_count == before->frame_count) {
        show->sides[1] = show->sides[0];
        show->sides[1].sprite = after;
    } else if (after && !sort_frames(&show->sides[1], after, NULL, &show->pool, error)) {
        return false;
    }
    choose_zooms(show);
    return choose_poses(show, error);
}

void el_show_close(ElShow *show) {
    el_pool_free(&show->pool);
}

static float degrees_apart(float a, float b) {
    return fabsf(remainderf(a - b, 360));
}

/* As in the game, the half of a turn that is not stored is the other half mirrored. */
static int steps_of(const ElSet *set) {
    bool mirrors = degrees_apart(set->headings[0], set->headings[set->count - 1]) > 180 - SAME_HEADING &&
                   degrees_apart(2 * set->headings[0], 0) < SAME_HEADING;
    return mirrors ? 2 * (set->count - 1) : set->count;
}

static float heading_of(const ElSet *set, int step) {
    return step < set->count ? set->headings[step] : -set->headings[steps_of(set) - step];
}

static int step_at(const ElSet *set, float heading) {
    int best = 0;
    for (int step = 1; step < steps_of(set); step++) {
        if (degrees_apart(heading_of(set, step), heading) < degrees_apart(heading_of(set, best), heading)) {
            best = step;
        }
    }
    return best;
}

/* Cues count the steps of whichever side has more. */
static const ElSet *leading_set(const ElShow *show, int pose) {
    const ElSide *first = &show->sides[0];
    const ElSide *last = &show->sides[show->side_count - 1];
    bool first_leads = pose >= last->pose_count ||
                       (pose < first->pose_count && first->poses[pose].count >= last->poses[pose].count);
    return first_leads ? &first->poses[pose] : &last->poses[pose];
}

int el_show_directions(const ElShow *show, int pose) {
    return leading_set(show, pose)->count;
}

int el_show_steps(const ElShow *show, int pose) {
    return steps_of(leading_set(show, pose));
}

int el_show_step_at(const ElShow *show, int pose, float heading) {
    return step_at(leading_set(show, pose), heading);
}

float el_show_heading(const ElShow *show, ElCue cue) {
    return heading_of(leading_set(show, cue.pose), cue.step);
}

ElPick el_show_pick(const ElShow *show, int side_index, ElCue cue) {
    const ElSide *side = &show->sides[side_index];
    ElPick pick = {EL_NO_FRAME, false};
    if (cue.pose == EL_NO_POSE && cue.step < side->still_count) {
        pick.frame = side->stills[cue.step];
    } else if (cue.pose != EL_NO_POSE && cue.pose < side->pose_count) {
        const ElSet *set = &side->poses[cue.pose];
        const ElSet *leader = leading_set(show, cue.pose);
        int step = set == leader ? cue.step : step_at(set, heading_of(leader, cue.step));
        pick.mirrored = step >= set->count;
        pick.frame = set->frames[pick.mirrored ? steps_of(set) - step : step];
    }
    return pick.frame == EL_NO_FRAME || is_empty(side->sprite, pick.frame) ? (ElPick){EL_NO_FRAME, false}
                                                                           : pick;
}

static ElBounds bounds_of(const ElSide *side, ElPick pick) {
    const ElSprite *sprite = side->sprite;
    const ElFrame *frame = &sprite->frames[pick.frame];
    double scale = (double)side->zoom / sprite->texel_size;
    int left = (int)floor((frame->left - sprite->box_width / 2.0) * scale);
    int top = (int)floor((frame->top - sprite->box_height / 2.0) * scale);
    int width = frame->width * side->zoom;
    return (ElBounds){pick.mirrored ? -left - width : left, top, width, frame->height * side->zoom};
}

static ElBounds joined(ElBounds a, ElBounds b) {
    int left = el_min(a.left, b.left);
    int top = el_min(a.top, b.top);
    return (ElBounds){left, top, el_max(a.left + a.width, b.left + b.width) - left,
                      el_max(a.top + a.height, b.top + b.height) - top};
}

ElBounds el_show_cell(const ElShow *show, const ElCue *cues, int count) {
    ElBounds all = {0};
    for (int i = 0; i < count * show->side_count; i++) {
        const ElSide *side = &show->sides[i % show->side_count];
        ElPick pick = el_show_pick(show, i % show->side_count, cues[i / show->side_count]);
        if (pick.frame != EL_NO_FRAME) {
            all = all.width > 0 ? joined(all, bounds_of(side, pick)) : bounds_of(side, pick);
        }
    }
    return (ElBounds){all.left - MARGIN, all.top - MARGIN, all.width + 2 * MARGIN, all.height + 2 * MARGIN};
}

bool el_show_backdrop(const ElShow *show, int64_t width, int64_t height, ElImage *image, ElError *error) {
    if (width * height > EL_MAX_IMAGE_PIXELS) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "the preview would be %.0f x %.0f pixels; show one pose, fewer columns or less zoom",
                       (double)width, (double)height);
    }
    if (!el_image_create(image, (int)width, (int)height, error)) {
        return false;
    }
    for (int64_t i = 0; i < width * height; i++) {
        image->pixels[i] = show->options.background;
    }
    return true;
}

bool el_show_draw(const ElShow *show, int side_index, ElCue cue, ElImage *image, int x, int y,
                  ElError *error) {
    const ElSide *side = &show->sides[side_index];
    ElPick pick = el_show_pick(show, side_index, cue);
    if (pick.frame == EL_NO_FRAME || !(side->sprite->layers & EL_LAYER_BIT(show->options.layer))) {
        return true;
    }
    ElImage look = {0};
    if (!el_look(side->sprite, pick.frame, pick.mirrored, &show->options, &look, error)) {
        return false;
    }
    ElBounds bounds = bounds_of(side, pick);
    el_lay_over(&look, side->zoom, image, x + bounds.left, y + bounds.top);
    el_image_free(&look);
    return true;
}
