/* A unit in brief. */
#include "jobs/unit/unit.h"

#include <math.h>
#include <stdio.h>

/* A set that was tried as a turntable says more about the art than one that was not. */
static bool tells_more(const ElSet *set, const ElSet *other) {
    if (isnan(set->iou) != isnan(other->iou)) {
        return isnan(other->iou);
    }
    return isnan(set->iou) ? set->count > other->count : set->iou > other->iou;
}

ElFigures el_no_figures(void) {
    return (ElFigures){.calibration = el_survey_defaults().given, .misfit_iou = NAN};
}

ElFigures el_survey_figures(const ElSurvey *survey) {
    ElFigures figures = el_no_figures();
    figures.calibration = survey->calibration;
    int *const counts[] = {
        [EL_CARVE] = &figures.carved, [EL_LIFT] = &figures.lifted, [EL_COPY] = &figures.copied};
    const ElSet *misfit = NULL;
    for (int i = 0; i < survey->set_count; i++) {
        const ElSet *set = &survey->sets[i];
        figures.frames += set->count;
        *counts[set->treatment] += set->count;
        if (set->treatment == EL_CARVE) {
            figures.poses++;
        } else if (!misfit || tells_more(set, misfit)) {
            misfit = set;
        }
    }
    if (misfit) {
        figures.misfit_iou = misfit->iou;
        snprintf(figures.reason, sizeof figures.reason, "%s", misfit->reason);
    }
    return figures;
}

ElFigures el_unit_figures(const ElUnit *unit) {
    ElFigures figures = el_survey_figures(&unit->survey);
    if (unit->footing.redrawn) {
        figures.calibration.ground_dy = unit->footing.camera.ground_dy;
    }
    return figures;
}
