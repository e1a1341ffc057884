#include "eyelevel/export.h"

#include "export/cubes.h"
#include "export/palette.h"
#include "export/shell.h"
#include "formats/models/vox.h"
#include "formats/models/voxel_png.h"
#include "formats/png.h"
#include "shape/model.h"

/* Voxels that a mesh is traced on, along its longest side. Finer detail costs minutes and gigabytes, and the
 * texture carries it anyway. */
static const float LONGEST_MESH = 256;

typedef bool VoxelEncoder(const ElIndexedVoxels *voxels, ElBuffer *file, ElError *error);

/* `voxels` are the model's own, or sampled from it. */
typedef bool Encoder(const ElSubject *subject, const ElVoxels *voxels, ElBuffer *file, ElError *error);

static ElCell solid_corner(const ElVoxels *voxels) {
    ElCell low;
    ElCell end;
    el_voxels_extent(voxels, &low, &end);
    ElVector corner = el_voxel_corner(voxels, low);
    return (ElCell){{(int)ceilf(corner.x), (int)ceilf(corner.y), (int)ceilf(corner.z)}};
}

static bool encode_voxels(const ElVoxels *voxels, int colours, VoxelEncoder *encode, ElBuffer *file,
                          ElError *error) {
    ElVoxels *trimmed = el_voxels_trim(voxels, error);
    ElIndexedVoxels indexed = {0};
    bool ok = trimmed && el_voxels_index(trimmed, colours, &indexed, error);
    indexed.corner = solid_corner(voxels);
    ok = ok && encode(&indexed, file, error);
    free(indexed.cells);
    el_voxels_free(trimmed);
    return ok;
}

static bool encode_vox(const ElSubject *subject, const ElVoxels *voxels, ElBuffer *file, ElError *error) {
    (void)subject;
    return encode_voxels(voxels, EL_VOX_COLOURS, el_vox_encode, file, error);
}

static bool encode_png(const ElSubject *subject, const ElVoxels *voxels, ElBuffer *file, ElError *error) {
    (void)subject;
    return encode_voxels(voxels, EL_VOXEL_PNG_COLOURS, el_voxel_png_encode, file, error);
}

static bool encode_glb(const ElSubject *subject, const ElVoxels *voxels, ElBuffer *file, ElError *error) {
    ElShell shell = {0};
    ElMesh mesh = {0};
    bool ok = subject->model->voxels
                  ? el_mesh_cubes(voxels, &mesh, error)
                  : el_shell_trace(subject, voxels, &shell, error) && el_shell_simplify(&shell, error) &&
                        el_shell_paint(&shell, subject, voxels, &mesh, error);
    ok = ok && el_glb_encode(&mesh, file, error);
    el_shell_free(&shell);
    el_mesh_free(&mesh);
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

bool el_model_write(const ElModel *model, const char *path, ElError *error) {
    Encoder *encode = encoder_for(path);
    if (!encode) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: a model's name must end in .vox, .glb or .png", path);
    }
    ElSubject subject = el_subject(model, encode == encode_glb ? LONGEST_MESH : INFINITY);
    ElVoxels *sampled = model->voxels ? NULL : el_voxelise(&subject, error);
    const ElVoxels *voxels = model->voxels ? model->voxels : sampled;
    ElBuffer file = {0};
    bool ok = voxels && encode(&subject, voxels, &file, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    ok = ok && el_buffer_save(&file, path, error);
    el_buffer_free(&file);
    el_voxels_free(sampled);
    return ok;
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
