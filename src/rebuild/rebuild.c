#include "core/parallel.h"
#include "core/progress.h"
#include "draw/draw.h"
#include "draw/fit.h"
#include "rebuild/flip.h"
#include "rebuild/memory.h"
#include "rebuild/plan.h"
#include "rebuild/repeats.h"
#include "rebuild/request.h"
#include "shape/model.h"
#include "sprite/store.h"
#include "style/style.h"

typedef struct Rebuilding {
    const ElSprite *source;
    const ElSurvey *survey;
    const ElRebuildOptions *options;
    const ElRebuildRequest *request;
    ElPlan plan;
    const ElStep *reference_step;
    ElModel *reference; /* its model, which is kept until every other pose is carved and drawn */
    ElFit *fits;        /* by step */
    ElSprite *output;
    ElSprite *guessed; /* NULL unless it is wanted */
    ElRebuildStats stats;
    ElTally frames_done;
} Rebuilding;

typedef struct Drawing {
    Rebuilding *rebuilding;
    const ElStep *step;
    const ElModel *model;
} Drawing;

typedef struct Tally {
    Rebuilding *rebuilding;
    ElRebuildStats done;
} Tally;

ElRebuildOptions el_rebuild_defaults(void) {
    return (ElRebuildOptions){.scale = 1, .storage = EL_STORE_EXACT, .memory = EL_WORKING_MEMORY};
}

static void add_tally(void *context) {
    const Tally *tally = context;
    Rebuilding *rebuilding = tally->rebuilding;
    ElRebuildStats *stats = &rebuilding->stats;
    stats->carved += tally->done.carved;
    stats->lifted += tally->done.lifted;
    stats->copied += tally->done.copied;
    stats->top_down += tally->done.top_down;
    stats->texels.covered += tally->done.texels.covered;
    stats->texels.unseen += tally->done.texels.unseen;
    stats->decode_seconds += tally->done.decode_seconds;
    stats->carve_seconds += tally->done.carve_seconds;
    stats->draw_seconds += tally->done.draw_seconds;
    stats->encode_seconds += tally->done.encode_seconds;
}

static void count_work(Rebuilding *rebuilding, ElRebuildStats done) {
    el_one_at_a_time(add_tally, &(Tally){rebuilding, done});
    el_tally_add(&rebuilding->frames_done, done.carved + done.lifted + done.copied);
}

/* The output keeps the source's axis and ground, so the unit stands where it stood, unless it is moved. */
static ElCamera camera_for(const Rebuilding *rebuilding, const ElPlacing *placing) {
    const ElRebuildOptions *options = rebuilding->options;
    ElCamera source = el_source_camera(rebuilding->source, &rebuilding->survey->calibration);
    float zoom = (float)options->scale;
    float texel = (float)rebuilding->source->texel_size;
    float column = source.column + (placing->dx + (float)rebuilding->request->dx) / texel;
    float row = source.row + (float)rebuilding->request->dy / texel;
    float elevation = options->source_elevation ? source.elevation : (float)options->elevation;
    ElCamera camera = el_style_camera(
        rebuilding->output, (ElCamera){placing->heading, elevation, zoom, column * zoom, row * zoom});
    if (placing->mirrored) {
        camera.heading = -camera.heading;
        camera.column = -camera.column;
    }
    return camera;
}

static bool is_wanted(const Rebuilding *rebuilding, const ElPlannedFrame *frames, int count) {
    const ElRebuildRequest *request = rebuilding->request;
    for (const ElPlannedFrame *frame = frames; frame < frames + count; frame++) {
        for (int i = 0; i < request->range_count; i++) {
            if (frame->output >= request->ranges[i].first && frame->output <= request->ranges[i].last) {
                return true;
            }
        }
    }
    return !request->ranges;
}

static bool draw_frame(void *context, int index, ElError *error) {
    const Drawing *drawing = context;
    Rebuilding *rebuilding = drawing->rebuilding;
    const ElPlannedFrame *frame = &drawing->step->frames[index];
    if (!is_wanted(rebuilding, frame, 1)) {
        return true;
    }
    bool carved = drawing->step->treatment == EL_CARVE;
    ElRebuildStats done = {.carved = carved, .lifted = !carved};
    ElCamera camera = camera_for(rebuilding, &frame->placing);
    double start = el_seconds();
    ElProjection projection = el_projection(&camera);
    ElPicture picture = {0};
    ElPicture guessed = {0};
    bool ok = el_draw_through(drawing->model, &projection, &camera, &picture,
                              rebuilding->guessed ? &guessed : NULL, &done.texels, error);
    if (ok && frame->placing.mirrored) {
        el_picture_flip(&picture);
        el_picture_flip(&guessed);
    }
    done.draw_seconds = el_seconds() - start;
    ok = ok && el_style_put(rebuilding->output, frame->output, &picture, error) &&
         (!rebuilding->guessed || el_style_put(rebuilding->guessed, frame->output, &guessed, error));
    el_picture_free(&guessed);
    el_picture_free(&picture);
    done.encode_seconds = el_seconds() - start - done.draw_seconds;
    count_work(rebuilding, done);
    return ok;
}

static ElModel *make_model(Rebuilding *rebuilding, const ElStep *step, ElError *error) {
    const ElSprite *source = rebuilding->source;
    double start = el_seconds();
    ElModel *model = step->treatment == EL_CARVE
                         ? el_model_carve_beside(rebuilding->reference, source, rebuilding->survey, step->set,
                                                 &rebuilding->options->model, error)
                         : el_model_lift(source, rebuilding->survey, step->frames->source, error);
    if (model && step->treatment == EL_CARVE &&
        !el_model_fit(model, step->set->frames[0], &rebuilding->fits[step - rebuilding->plan.steps], error)) {
        el_model_free(model);
        return NULL;
    }
    if (model) {
        count_work(rebuilding,
                   (ElRebuildStats){.decode_seconds = model->decode_seconds,
                                    .carve_seconds = el_seconds() - start - model->decode_seconds});
    }
    return model;
}

/* The first pose is carved before the rest, and lends them its light and steadies them. */
static bool carve_reference(Rebuilding *rebuilding, ElError *error) {
    const ElPlan *plan = &rebuilding->plan;
    for (const ElStep *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        if (step->treatment == EL_CARVE) {
            rebuilding->reference_step = step;
            rebuilding->reference = make_model(rebuilding, step, error);
            return rebuilding->reference != NULL;
        }
    }
    return true;
}

/* A framing needs the frame's texels stored anew. */
static bool copy_frame(const Rebuilding *rebuilding, const ElPlannedFrame *frame, ElError *error) {
    const ElRebuildRequest *request = rebuilding->request;
    if (!request->framing.centred && !request->framing.floored) {
        return el_sprite_copy(rebuilding->output, frame->output, rebuilding->source, frame->source, error);
    }
    ElSprite *copy =
        el_sprite_create_like(rebuilding->source, 1, rebuilding->options->scale, EL_STORE_EXACT, error);
    ElPicture picture = {0};
    bool ok = copy && el_sprite_copy(copy, 0, rebuilding->source, frame->source, error) &&
              el_sprite_get(copy, 0, EL_ALL_LAYERS, &picture, error);
    picture.top += request->copies_dy;
    ok = ok && el_sprite_put(rebuilding->output, frame->output, &picture, error);
    el_picture_free(&picture);
    el_sprite_free(copy);
    return ok;
}

static bool run_step(void *context, int index, ElError *error) {
    Rebuilding *rebuilding = context;
    const ElStep *step = &rebuilding->plan.steps[index];
    if (!is_wanted(rebuilding, step->frames, step->count)) {
        return true;
    }
    if (step->treatment == EL_COPY) {
        double start = el_seconds();
        bool ok = copy_frame(rebuilding, step->frames, error);
        rebuilding->output->store->frames[step->frames->output].copied = true;
        count_work(rebuilding,
                   (ElRebuildStats){.copied = 1,
                                    .top_down = rebuilding->source->frames[step->frames->source].width > 0,
                                    .encode_seconds = el_seconds() - start});
        return ok;
    }
    ElModel *own = step == rebuilding->reference_step ? NULL : make_model(rebuilding, step, error);
    Drawing drawing = {rebuilding, step, step == rebuilding->reference_step ? rebuilding->reference : own};
    bool ok = drawing.model && el_parallel_for(step->count, draw_frame, &drawing, error);
    el_model_free(own);
    return ok;
}

static bool check_options(const ElRebuildOptions *options, ElError *error) {
    if (options->scale < 1 || options->scale > EL_MAX_SCALE) {
        return EL_FAIL(error, EL_ERROR_USAGE, "the scale must be from 1 to %d, not %d", EL_MAX_SCALE,
                       options->scale);
    }
    if (options->directions < 0 || options->directions > EL_MAX_DIRECTIONS) {
        return EL_FAIL(error, EL_ERROR_USAGE, "there can be at most %d directions, not %d", EL_MAX_DIRECTIONS,
                       options->directions);
    }
    return el_elevation_check(options->elevation, error);
}

static bool check_sizes(const ElSprite *sprite, int scale, ElError *error) {
    for (int i = 0; i < sprite->frame_count; i++) {
        if (el_max(sprite->frames[i].width, sprite->frames[i].height) * scale > EL_MAX_FRAME_SIDE) {
            return EL_FAIL(error, EL_ERROR_INPUT,
                           "frame %d: at a scale of %d it would be past the limit of %d texels a side", i,
                           scale, EL_MAX_FRAME_SIDE);
        }
    }
    return true;
}

static bool check_ranges(const ElRebuildRequest *request, int frame_count, ElError *error) {
    for (const ElFrameRange *range = request->ranges; range && range < request->ranges + request->range_count;
         range++) {
        if (range->first < 0 || range->last >= frame_count) {
            return EL_FAIL_AT(error, "frames", EL_ERROR_USAGE, "there is no frame %d; the frames are 0 to %d",
                              range->first < 0 ? range->first : range->last, frame_count - 1);
        }
    }
    return true;
}

static bool create_output(Rebuilding *rebuilding, ElError *error) {
    const ElPlan *plan = &rebuilding->plan;
    const ElRebuildOptions *options = rebuilding->options;
    ElSprite *output =
        el_sprite_create_like(rebuilding->source, plan->frame_count, options->scale, options->storage, error);
    if (!output) {
        return false;
    }
    for (const ElPlannedFrame *planned = plan->frames; planned < plan->frames + plan->frame_count;
         planned++) {
        ElFrame *frame = &output->frames[planned->output];
        frame->flags = rebuilding->source->frames[planned->source].flags;
        frame->pose = planned->pose;
        frame->heading = planned->heading;
        output->store->frames[planned->output].source = planned->source;
    }
    output->turn_unknown = false;
    output->store->framing = rebuilding->request->framing;
    output->store->form.renumbered |= options->directions > 0;
    const ElCalibration *camera = &rebuilding->survey->calibration;
    double growth = (double)output->box_width / rebuilding->source->box_width;
    for (int i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].treatment != EL_COPY) {
            output->store->origin.eye_level = !options->source_elevation && options->elevation < EL_MIN_TILT;
            output->store->ground[0] = growth * (camera->axis_dx + rebuilding->request->dx);
            output->store->ground[1] = growth * (camera->ground_dy + rebuilding->request->dy);
        }
    }
    rebuilding->frames_done.progress = options->progress;
    rebuilding->frames_done.total = plan->frame_count;
    rebuilding->output = output;
    rebuilding->fits = el_allocate(plan->step_count, sizeof(ElFit), error);
    return rebuilding->fits && el_sprite_animate_like(output, rebuilding->source, error);
}

/* The mask's texels are enlarged as the output's are, and take nothing else of its style. */
static bool create_mask(Rebuilding *rebuilding, ElError *error) {
    const ElSprite *output = rebuilding->output;
    ElSprite *mask = el_sprite_create(output->box_width, output->box_height, 0, output->frame_count,
                                      EL_STORE_EXACT, error);
    if (mask) {
        mask->texel_size = output->texel_size;
        mask->store->framing = output->store->framing;
        mask->store->framing.centred = false;
        mask->store->style.enlargement = output->store->style.enlargement;
    }
    rebuilding->guessed = mask;
    return mask != NULL;
}

/* Threads work on different stages at once, so each stage gets its share of the wall time. */
static ElRebuildStats shared_out(ElRebuildStats stats, double wall_seconds) {
    double busy = stats.decode_seconds + stats.carve_seconds + stats.draw_seconds + stats.encode_seconds;
    double share = busy > 0 ? wall_seconds / busy : 0;
    stats.decode_seconds *= share;
    stats.carve_seconds *= share;
    stats.draw_seconds *= share;
    stats.encode_seconds *= share;
    return stats;
}

ElSprite *el_rebuild_as(const ElSprite *sprite, const ElSurvey *survey, const ElRebuildOptions *options,
                        const ElRebuildRequest *request, ElRebuildStats *stats, ElError *error) {
    double start = el_seconds();
    Rebuilding rebuilding = {.source = sprite, .survey = survey, .options = options, .request = request};
    ElSprite **guessed = request->guessed;
    bool ok = check_options(options, error) && check_sizes(sprite, options->scale, error) &&
              el_plan_make(&rebuilding.plan, sprite, survey, options, error) &&
              el_plan_merge_repeats(&rebuilding.plan, sprite, error) &&
              check_ranges(request, rebuilding.plan.frame_count, error) &&
              create_output(&rebuilding, error) && (!guessed || create_mask(&rebuilding, error)) &&
              carve_reference(&rebuilding, error) &&
              el_parallel_for_at_most(el_poses_that_fit(sprite, options->memory), rebuilding.plan.step_count,
                                      run_step, &rebuilding, error);
    for (int i = 0; ok && i < rebuilding.plan.step_count; i++) {
        el_fit_merge(&rebuilding.stats.fit, &rebuilding.fits[i]);
    }
    free(rebuilding.fits);
    el_model_free(rebuilding.reference);
    el_plan_free(&rebuilding.plan);
    if (guessed) {
        *guessed = ok ? rebuilding.guessed : NULL;
    }
    if (!ok) {
        el_sprite_free(rebuilding.output);
        el_sprite_free(rebuilding.guessed);
        return NULL;
    }
    if (stats) {
        *stats = shared_out(rebuilding.stats, el_seconds() - start);
    }
    return rebuilding.output;
}

ElSprite *el_rebuild_with_guesses(const ElSprite *sprite, const ElSurvey *survey,
                                  const ElRebuildOptions *options, ElRebuildStats *stats, ElSprite **guessed,
                                  ElError *error) {
    return el_rebuild_as(sprite, survey, options, &(ElRebuildRequest){.guessed = guessed}, stats, error);
}

ElSprite *el_rebuild(const ElSprite *sprite, const ElSurvey *survey, const ElRebuildOptions *options,
                     ElRebuildStats *stats, ElError *error) {
    return el_rebuild_with_guesses(sprite, survey, options, stats, NULL, error);
}
