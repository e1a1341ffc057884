#include "core/parallel.h"
#include "core/progress.h"
#include "synth/render.h"

enum {
    STOCK_FRAME_FLAGS = 1, /* as the game's own units have */
};

typedef struct Job {
    const ElScene *scene;
    const ElSynthOptions *options;
    ElSprite *sprite;
    ElTally tally;
} Job;

typedef struct PoseJob {
    Job *job;
    int index;
    ElShot shot;
} PoseJob;

static float heading_of(const ElScene *scene, const ElPose *pose, int direction) {
    if (pose->frame_count == 1) {
        return pose->from->heading;
    }
    return (float)direction *
           (scene->half_turn ? 180.0F / (float)(scene->directions - 1) : 360.0F / (float)scene->directions);
}

static bool draw_direction(void *context, int direction, ElError *error) {
    const PoseJob *pose_job = context;
    Job *job = pose_job->job;
    const ElPose *pose = &job->scene->poses[pose_job->index];
    ElShot shot = pose_job->shot;
    shot.heading = heading_of(job->scene, pose, shot.flaws.paired_views ? direction / 2 * 2 : direction);
    ElPicture picture = {0};
    bool drawn = el_render(&shot, &picture, error) &&
                 el_sprite_put(job->sprite, pose->first_frame + direction, &picture, error);
    el_picture_free(&picture);
    el_tally_add(&job->tally, 1);
    return drawn;
}

static bool draw_pose(void *context, int index, ElError *error) {
    Job *job = context;
    const ElScene *scene = job->scene;
    ElPool pool = {0};
    ElConvex *solids = el_pool_allocate(&pool, scene->solid_count, sizeof *solids, error);
    if (!solids) {
        return false;
    }
    el_scene_pose(scene, &scene->poses[index], solids);
    ElSky sky;
    PoseJob pose_job = {job, index, {scene, solids, &sky, 0, scene->camera.tilt, scene->flaws}};
    if (!isnan(job->options->elevation)) {
        pose_job.shot.elevation = job->options->elevation;
        pose_job.shot.flaws = (ElFlaws){.depth_clip = EL_UNCLIPPED};
    }
    bool drawn = el_sky_cast(&sky, solids, scene->solid_count, &pool, error) &&
                 el_parallel_for(scene->poses[index].frame_count, draw_direction, &pose_job, error);
    el_pool_free(&pool);
    return drawn;
}

static void label_frames(const ElScene *scene, ElSprite *sprite) {
    int turntables = 0;
    for (const ElPose *pose = scene->poses; pose < scene->poses + scene->pose_count; pose++) {
        int number = pose->frame_count > 1 ? turntables++ : EL_NO_POSE;
        for (int direction = 0; direction < pose->frame_count; direction++) {
            ElFrame *frame = &sprite->frames[pose->first_frame + direction];
            frame->flags = STOCK_FRAME_FLAGS;
            frame->pose = number;
            frame->heading = heading_of(scene, pose, direction);
        }
    }
}

ElSynthOptions el_synth_defaults(void) {
    return (ElSynthOptions){.elevation = NAN, .storage = EL_STORE_EXACT};
}

ElSprite *el_synth(const ElScene *scene, const ElSynthOptions *options, ElError *error) {
    if (fabs(options->elevation) > 90) {
        el_error_set(error, EL_ERROR_USAGE, "the elevation must be from -90 to 90 degrees, not %g",
                     options->elevation);
        return NULL;
    }
    ElSprite *sprite = el_sprite_create(scene->box_width, scene->box_height, scene->layers,
                                        scene->frame_count, options->storage, error);
    if (!sprite) {
        return NULL;
    }
    sprite->texel_size = scene->texel_size;
    label_frames(scene, sprite);
    Job job = {scene, options, sprite, {.progress = options->progress, .total = scene->frame_count}};
    if (!el_parallel_for(scene->pose_count, draw_pose, &job, error)) {
        el_sprite_free(sprite);
        return NULL;
    }
    return sprite;
}
