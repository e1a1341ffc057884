#include "calibrate/evidence.h"

#include "core/memory.h"

static bool spread_ruling(const ElRuling *ruling, ElEvidence *evidence, ElError *error) {
    int last_frame = evidence->sprite->frame_count - 1;
    if (ruling->first < 0 || ruling->first > ruling->last || ruling->last > last_frame) {
        return EL_RULING_FAIL(ruling, error, "does not fit: the frames are 0 to %d", last_frame);
    }
    for (int frame = ruling->first; frame <= ruling->last; frame++) {
        if (evidence->rulings[frame]) {
            return EL_RULING_FAIL(ruling, error, "overlaps another at frame %d", frame);
        }
        evidence->rulings[frame] = ruling;
    }
    return true;
}

bool el_evidence_gather(const ElSprite *sprite, const ElSurveyOptions *options, ElEvidence *evidence,
                        ElError *error) {
    *evidence = (ElEvidence){.sprite = sprite, .options = options};
    evidence->rulings = (const ElRuling **)el_allocate(sprite->frame_count, sizeof(const ElRuling *), error);
    bool ok = evidence->rulings != NULL;
    for (int i = 0; ok && i < options->ruling_count; i++) {
        ok = spread_ruling(&options->rulings[i], evidence, error);
    }
    evidence->outlines = ok ? el_outlines_trace(sprite, error) : NULL;
    return evidence->outlines != NULL;
}

void el_evidence_free(ElEvidence *evidence) {
    free(evidence->outlines);
    free((void *)evidence->rulings);
}
