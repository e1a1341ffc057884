/* What the survey knows of each frame before it groups them. */
#ifndef EL_CALIBRATE_EVIDENCE_H
#define EL_CALIBRATE_EVIDENCE_H

#include "calibrate/outline.h"
#include "core/error.h"
#include "eyelevel/survey.h"

typedef struct ElEvidence {
    const ElSprite *sprite;
    const ElSurveyOptions *options;
    ElOutline *outlines;      /* by frame */
    const ElRuling **rulings; /* by frame; NULL where there is none */
} ElEvidence;

/* Records that a ruling cannot be met. */
#define EL_RULING_FAIL(ruling, error, cause, ...)                                                            \
    EL_FAIL(error, EL_ERROR_INPUT, "the ruling on frames %d to %d " cause, (ruling)->first, (ruling)->last,  \
            __VA_ARGS__)

/* Fails on rulings that overlap, or that name frames that do not exist. The evidence borrows the sprite and
 * the options. Free it with el_evidence_free, after a failure too. */
bool el_evidence_gather(const ElSprite *sprite, const ElSurveyOptions *options, ElEvidence *evidence,
                        ElError *error);
void el_evidence_free(ElEvidence *evidence);

#endif
