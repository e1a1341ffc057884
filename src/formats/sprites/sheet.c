#include "formats/sprites/sheet.h"

#include "sprite/meaning.h"

#include <math.h>
#include <string.h>

const char *const EL_PLANE_NAMES[EL_PLANE_COUNT + 1] = {
    "image", "bright", "teamcolor", "emissive", "normal", "specular", "depth", "occlusion", NULL};

ElLayer el_plane_layer(ElPlane plane) {
    static const ElLayer LAYERS[EL_PLANE_COUNT] = {EL_DIFFUSE, EL_BRIGHT,   EL_TEAMCOLOR, EL_EMISSIVE,
                                                   EL_NORMAL,  EL_SPECULAR, EL_AO_DEPTH,  EL_AO_DEPTH};
    return LAYERS[plane];
}

/* The blue of an ordinary normal map. */
static uint8_t toward_camera(ElPixel normal) {
    return (uint8_t)(127.5F * (1 + el_stored_normal(normal).z));
}

ElPixel el_plane_show(ElPlane plane, ElPixel texel) {
    switch (plane) {
    case EL_PLANE_DIFFUSE:
    case EL_PLANE_BRIGHT:
        return texel;
    case EL_PLANE_TEAMCOLOR:
        return (ElPixel){texel.r, texel.r, texel.r, UINT8_MAX};
    case EL_PLANE_NORMAL:
        return (ElPixel){texel.r, texel.a, toward_camera(texel), UINT8_MAX};
    case EL_PLANE_DEPTH:
        return (ElPixel){texel.a, texel.a, texel.a, UINT8_MAX};
    case EL_PLANE_OCCLUSION:
        return (ElPixel){texel.g, texel.g, texel.g, UINT8_MAX};
    default:
        return (ElPixel){texel.r, texel.g, texel.b, UINT8_MAX};
    }
}

ElPixel el_plane_take(ElPlane plane, ElPixel pixel, ElPixel texel) {
    switch (plane) {
    case EL_PLANE_TEAMCOLOR: /* white on black, or any bright colour on nothing */
        return pixel.a >= EL_HALF_COVERED && (pixel.r | pixel.g | pixel.b) >= EL_HALF_COVERED ? EL_TEAM_WHITE
                                                                                              : (ElPixel){0};
    case EL_PLANE_NORMAL:
        return (ElPixel){pixel.r, 0, 0, pixel.g};
    case EL_PLANE_DEPTH: /* open, until the occlusion is read */
        return (ElPixel){0, UINT8_MAX, 0, pixel.a > 0 ? pixel.g : 0};
    case EL_PLANE_OCCLUSION:
        return (ElPixel){0, pixel.g, 0, texel.a};
    default:
        return pixel.a > 0 ? pixel : (ElPixel){0};
    }
}

char *el_plane_path(const char *path, ElPlane plane, ElError *error) {
    char ending[32];
    snprintf(ending, sizeof ending, ".%s.png", EL_PLANE_NAMES[plane]);
    return plane == EL_PLANE_DIFFUSE ? el_string_print(error, "%s", path)
                                     : el_path_with_extension(path, ending, error);
}

ElSheet el_sheet_start(const char *name) {
    return (ElSheet){.name = name,
                     .common = {.whole = true,
                                .pivot = {NAN, NAN},
                                .pose = EL_NO_POSE,
                                .flags = EL_ORDINARY_FLAGS,
                                .naming.milliseconds = EL_USUAL_STEP},
                     .ground = {NAN, NAN},
                     .form.scale = 1,
                     .texel_size = 1,
                     .shadow.kind = EL_SHADOW_FIND};
}

void el_sheet_free(ElSheet *sheet) {
    free(sheet->cuts);
    el_animations_free(&sheet->animations);
    el_paths_free(&sheet->names);
    el_paths_free(&sheet->form.texts);
    el_paths_free(&sheet->includes);
    el_pool_free(&sheet->strings);
    *sheet = (ElSheet){0};
}

ElCut *el_sheet_add(ElSheet *sheet, ElError *error) {
    if (sheet->count == EL_MAX_FRAMES) {
        el_error_set(error, EL_ERROR_INPUT, "%s: has more than the limit of %d frames", sheet->name,
                     EL_MAX_FRAMES);
        return NULL;
    }
    bool full = (sheet->count & (sheet->count - 1)) == 0; /* the room is always a power of two */
    if (full) {
        ElCut *cuts =
            el_reallocate(sheet->cuts, sheet->count > 0 ? 2 * (size_t)sheet->count : 1, sizeof *cuts, error);
        if (!cuts) {
            return NULL;
        }
        sheet->cuts = cuts;
    }
    sheet->cuts[sheet->count] = sheet->common;
    return &sheet->cuts[sheet->count++];
}

ElAnimation *el_sheet_add_animation(ElSheet *sheet, const char *name, ElLoop loop, int step_count,
                                    ElError *error) {
    ElAnimation *animation = el_animations_add(&sheet->animations, name, loop, step_count, error);
    if (!animation) {
        el_error_prefix(error, sheet->name);
    }
    return animation;
}

const char *el_sheet_keep(ElSheet *sheet, char *path, ElError *error) {
    char *kept = path ? el_pool_allocate(&sheet->strings, strlen(path) + 1, 1, error) : NULL;
    if (kept) {
        memcpy(kept, path, strlen(path) + 1);
    }
    free(path);
    return kept;
}

char *el_sheet_path(const ElSheet *sheet, const char *name, ElError *error) {
    char *path = el_path_beside(sheet->name, name, error);
    for (char *at = path ? path + strlen(path) - strlen(name) : NULL; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at);
    }
    return path;
}

const char *el_sheet_last_part(const char *name) {
    const char *part = name + strlen(name);
    while (part > name && !strchr("/\\", part[-1])) {
        part--;
    }
    return part;
}

static int compare_files(const void *first, const void *second) {
    const ElFiledCut *a = first;
    const ElFiledCut *b = second;
    int order = strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return order != 0 ? order : a->index - b->index;
}

ElFiledCut *el_sheet_by_file(const ElSheet *sheet, ElPlane plane, ElError *error) {
    ElFiledCut *list = el_allocate((size_t)sheet->count, sizeof *list, error);
    if (list) {
        for (int i = 0; i < sheet->count; i++) {
            list[i] = (ElFiledCut){sheet->cuts[i].files[plane], i};
        }
        qsort(list, (size_t)sheet->count, sizeof *list, compare_files);
    }
    return list;
}

static bool add_file(const ElSheet *sheet, const char *file, ElPaths *paths, ElError *error) {
    return !file || strcmp(file, sheet->name) == 0 ||
           (paths->count > 0 && strcmp(file, paths->items[paths->count - 1]) == 0) ||
           el_paths_add(paths, file, error);
}

bool el_sheet_files(const ElSheet *sheet, ElPaths *paths, ElError *error) {
    bool ok = true;
    for (int i = 0; ok && i < sheet->includes.count; i++) {
        ok = add_file(sheet, sheet->includes.items[i], paths, error);
    }
    for (ElPlane plane = 0; ok && plane < EL_PLANE_COUNT; plane++) {
        ElFiledCut *list = el_sheet_by_file(sheet, plane, error);
        ok = list && (sheet->count > 0 || add_file(sheet, sheet->common.files[plane], paths, error));
        for (int i = 0; ok && i < sheet->count; i++) {
            ok = add_file(sheet, list[i].file, paths, error);
        }
        free(list);
    }
    return ok;
}
