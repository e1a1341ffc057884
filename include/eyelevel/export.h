/* A model as a 3D file, or as a sprite of its own. */
#ifndef EYELEVEL_EXPORT_H
#define EYELEVEL_EXPORT_H

#include "model.h"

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
