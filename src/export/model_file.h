/* A model as a file, at any size. */
#ifndef EL_EXPORT_MODEL_FILE_H
#define EL_EXPORT_MODEL_FILE_H

#include "eyelevel/export.h"

/* As el_model_write. A .glb has `scale` units to a texel. */
bool el_model_write_scaled(const ElModel *model, float scale, const char *path, ElError *error);

#endif
