/* Measuring a finished model against its frames. */
#ifndef EL_DRAW_FIT_H
#define EL_DRAW_FIT_H

#include "eyelevel/fit.h"
#include "eyelevel/model.h"

/* The model must have been carved, from the pose that starts at `first_frame`. */
bool el_model_fit(const ElModel *model, int first_frame, ElFit *fit, ElError *error);

/* Makes a fit that of more poses too. Either may be zeroed, for none. */
void el_fit_merge(ElFit *fit, const ElFit *more);

#endif
