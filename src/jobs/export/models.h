/* Making many of a unit's models, as a rebuild makes them. */
#ifndef EL_JOBS_EXPORT_MODELS_H
#define EL_JOBS_EXPORT_MODELS_H

#include "eyelevel/export.h"

/* NULL for a frame that the unit lacks. */
const ElSet *el_set_of_frame(const ElSurvey *survey, int frame);

/* Takes the model of the `index`th frame, on any thread. `scale` gives the unit the height asked for. */
typedef bool ElModelTask(void *context, int index, const ElModel *model, float scale, ElError *error);

/* Runs the task for the model behind each frame; or once, for a unit that is a model itself. Fails on a frame
 * that has no model, and on a height out of range. */
bool el_for_each_model(const ElUnit *unit, const int *frames, int count, const ElExportOptions *options,
                       ElModelTask *task, void *context, ElError *error);

/* Puts the options' name for the unit before a failure's message, and returns false. */
bool el_export_blame(const ElExportOptions *options, ElError *error);

#endif
