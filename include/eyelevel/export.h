/* Models as 3D files, or as sprites of their own. */
#ifndef EYELEVEL_EXPORT_H
#define EYELEVEL_EXPORT_H

#include "unit.h"

#define EL_MIN_HEIGHT 0.001
#define EL_MAX_HEIGHT 10000.0

typedef struct ElExportOptions {
    /* Metres from the bottom of the first pose to its top, EL_MIN_HEIGHT to EL_MAX_HEIGHT. The other poses
     * get the same scale. Only for .glb; the default, 0, makes a texel a metre. */
    double height;
    ElModelOptions model;
    ElProgress progress;
    size_t memory;     /* as in ElRebuildOptions; default 1 GiB */
    const char *input; /* what errors call the unit; may be NULL */
} ElExportOptions;

typedef struct ElAnimatedStats {
    int models, clips;
    int missing; /* poses and stills that a clip should show, but that have no model */
} ElAnimatedStats;

typedef struct ElTurntableOptions {
    double elevation; /* degrees, -90 to 90 */
    int directions;   /* headings over a whole turn, starting at 0; 1 to EL_MAX_DIRECTIONS */
    int scale;        /* output texels per model unit, from 1 */
} ElTurntableOptions;

/* Whether el_model_write knows the path's extension: .vox, .glb or .png, in either case. */
EL_API bool el_is_model_path(const char *path);

/* Writes MagicaVoxel .vox, binary glTF (.glb) or a voxel PNG, by the extension. Fails on another extension,
 * an empty model or a failed write; an existing file is then left as it was. Threads may share a model. */
EL_API bool el_model_write(const ElModel *model, const char *path, ElError *error);

EL_API ElExportOptions el_export_defaults(void);

/* Writes the model behind each frame to the path in the same place, as el_model_write does. They are the
 * models that el_rebuild draws, and several are made at once. A unit that is a model takes one path, and no
 * frames. Fails on a frame that is only copied; files that were finished before a failure stay. */
EL_API bool el_export(const ElUnit *unit, const int *frames, const ElPaths *paths,
                      const ElExportOptions *options, ElError *error);

/* Saves memory before the export of one model, by emptying frames that the one behind `frame` does not need.
 * The unit is then of use for nothing else. */
EL_API bool el_export_prune(ElUnit *unit, int frame, ElError *error);

/* Writes one .glb with a clip for each of the sprite's animations; or, if it names none, one for its poses
 * and one for its stills. Fails if there is no model to show. `stats` may be NULL. */
EL_API bool el_export_animated(const ElUnit *unit, const char *path, const ElExportOptions *options,
                               ElAnimatedStats *stats, ElError *error);

/* Whether the file is a PNG that calls itself a voxel PNG. False, too, if it cannot be read. */
EL_API bool el_is_voxel_png(const char *path);

/* Reads a voxel PNG. Fails if its tiles overlap or miscount. Free the model with el_model_free. */
EL_API ElModel *el_model_read(const char *path, ElError *error);

/* Eye level, 8 directions and a scale of 1. */
EL_API ElTurntableOptions el_turntable_defaults(void);

/* Draws any model as a sprite of one pose, whose box is centred on the model's axis. Fails on options out of
 * range, or frames past EL_MAX_FRAME_SIDE. Free the result with el_sprite_free. */
EL_API ElSprite *el_model_turntable(const ElModel *model, const ElTurntableOptions *options, ElError *error);

#endif
