#include "export/model_file.h"

#include "export/mesh.h"
#include "export/palette.h"
#include "export/voxelise.h"
#include "formats/models/vox.h"
#include "formats/models/voxel_png.h"
#include "formats/png.h"

typedef bool Encoder(const ElModel *model, float scale, ElBuffer *file, ElError *error);

static bool encode_vox(const ElModel *model, float scale, ElBuffer *file, ElError *error) {
    (void)scale;
    ElVoxelList list;
    bool ok = el_voxelise(model, &list, error) && el_voxels_index(&list, EL_VOX_COLOURS, error) &&
              el_vox_encode(&list, file, error);
    free(list.runs);
    return ok;
}

static bool encode_png(const ElModel *model, float scale, ElBuffer *file, ElError *error) {
    (void)scale;
    ElVoxelList list;
    bool ok = el_voxelise(model, &list, error) && el_voxels_index(&list, EL_VOXEL_PNG_COLOURS, error) &&
              el_voxel_png_encode(&list, file, error);
    free(list.runs);
    return ok;
}

static bool encode_glb(const ElModel *model, float scale, ElBuffer *file, ElError *error) {
    ElGlbMesh mesh;
    float heading = model->views.count == 1 ? EL_FACING_THE_VIEWER : 0;
    bool ok = el_mesh_model(model, scale, heading, &mesh, error) &&
              el_glb_encode(&(ElGlbScene){.mesh_count = 1, .meshes = &mesh}, file, error);
    el_glb_mesh_free(&mesh);
    return ok;
}

static Encoder *encoder_for(const char *path) {
    static const struct {
        const char *extension;
        Encoder *encode;
    } FORMATS[] = {{".vox", encode_vox}, {".glb", encode_glb}, {".png", encode_png}};
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        if (el_path_has_extension(path, FORMATS[i].extension)) {
            return FORMATS[i].encode;
        }
    }
    return NULL;
}

bool el_is_model_path(const char *path) {
    return encoder_for(path) != NULL;
}

bool el_model_write_scaled(const ElModel *model, float scale, const char *path, ElError *error) {
    Encoder *encode = encoder_for(path);
    if (!encode) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: a model's name must end in .vox, .glb or .png", path);
    }
    ElBuffer file = {0};
    bool ok = encode(model, scale, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    ok = ok && el_buffer_save(&file, path, error);
    el_buffer_free(&file);
    return ok;
}

bool el_model_write(const ElModel *model, const char *path, ElError *error) {
    return el_model_write_scaled(model, 1, path, error);
}

bool el_is_voxel_png(const char *path) {
    ElError ignored = {0};
    ElBuffer file = {0};
    /* A pipe could not be read a second time. */
    bool recognised = el_path_kind(path) == EL_PATH_FILE && el_path_has_extension(path, ".png") &&
                      el_file_read(path, EL_LARGEST_PNG, &file, &ignored) &&
                      el_voxel_png_recognise(file.data, file.size);
    el_buffer_free(&file);
    return recognised;
}

ElModel *el_model_read(const char *path, ElError *error) {
    ElBuffer file;
    if (!el_file_read(path, EL_LARGEST_PNG, &file, error)) {
        return NULL;
    }
    ElVoxels *blocks = el_voxel_png_decode(file.data, file.size, error);
    ElModel *model = el_model_from_voxels(blocks ? el_voxels_trim(blocks, error) : NULL, error);
    if (!model) {
        el_error_prefix(error, path);
    }
    el_voxels_free(blocks);
    el_buffer_free(&file);
    return model;
}
