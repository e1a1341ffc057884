/* One file for all of a unit's models, with its animations. */
#include "core/file.h"
#include "export/mesh.h"
#include "eyelevel/rebuild.h"
#include "jobs/export/clips.h"
#include "jobs/export/models.h"

typedef struct Meshing {
    const ElUnit *unit;
    const ElExportOptions *options;
    ElClips clips;
    ElGlbMesh *meshes; /* one for each model */
} Meshing;

static void name_mesh(const ElUnit *unit, int frame, ElGlbMesh *mesh) {
    const ElSet *own = el_set_of_frame(&unit->survey, frame);
    int pose = 0;
    for (const ElSet *set = unit->survey.sets; set < own; set++) {
        pose += el_set_is_pose(unit->sprite, set);
    }
    bool is_pose = el_set_is_pose(unit->sprite, own);
    snprintf(mesh->name, sizeof mesh->name, "%s-%03d", is_pose ? "pose" : "frame", is_pose ? pose : frame);
}

static bool make_mesh(void *context, int index, const ElModel *model, float scale, ElError *error) {
    const Meshing *meshing = context;
    int frame = meshing->clips.frames[index];
    ElGlbMesh *mesh = &meshing->meshes[index];
    bool ok = el_mesh_model(model, scale, el_model_heading(meshing->unit, frame), mesh, error);
    name_mesh(meshing->unit, frame, mesh);
    if (!ok) {
        el_error_prefix(error, mesh->name);
    }
    return ok || el_export_blame(meshing->options, error);
}

static bool make_meshes(Meshing *meshing, ElError *error) {
    ElClips *clips = &meshing->clips;
    if (clips->model_count == 0) {
        el_error_set(error, EL_ERROR_INPUT, "has nothing to make a model of: %s",
                     el_survey_figures(&meshing->unit->survey).reason);
        return el_export_blame(meshing->options, error);
    }
    meshing->meshes = el_pool_allocate(&clips->pool, (size_t)clips->model_count, sizeof(ElGlbMesh), error);
    return meshing->meshes && el_for_each_model(meshing->unit, clips->frames, clips->model_count,
                                                meshing->options, make_mesh, meshing, error);
}

static bool write_scene(const Meshing *meshing, const char *path, ElError *error) {
    const ElClips *clips = &meshing->clips;
    ElBuffer file = {0};
    bool ok = el_glb_encode(
        &(ElGlbScene){clips->model_count, clips->clip_count, meshing->meshes, clips->clips}, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    ok = ok && el_buffer_save(&file, path, error);
    el_buffer_free(&file);
    return ok;
}

bool el_export_animated(const ElUnit *unit, const char *path, const ElExportOptions *options,
                        ElAnimatedStats *stats, ElError *error) {
    if (!el_path_has_extension(path, ".glb")) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: an animated model's name must end in .glb", path);
    }
    if (!unit->sprite) {
        el_error_set(error, EL_ERROR_USAGE, "is one model, with nothing to animate");
        return el_export_blame(options, error);
    }
    Meshing meshing = {.unit = unit, .options = options};
    const ElClips *clips = &meshing.clips;
    bool ok = el_clips_make(&meshing.clips, unit, error) && make_meshes(&meshing, error) &&
              write_scene(&meshing, path, error);
    if (ok && stats) {
        *stats = (ElAnimatedStats){clips->model_count, clips->clip_count, clips->missing};
    }
    for (int i = 0; meshing.meshes && i < clips->model_count; i++) {
        el_glb_mesh_free(&meshing.meshes[i]);
    }
    el_pool_free(&meshing.clips.pool);
    return ok;
}
