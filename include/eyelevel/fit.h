/* How well a rebuilt unit's models explain its frames, and what a user should know about the result. */
#ifndef EYELEVEL_FIT_H
#define EYELEVEL_FIT_H

#include "base.h"

/* A figure of the pose in which it is worst. */
typedef struct ElWorst {
    double value;
    int first_frame; /* of that pose */
} ElWorst;

/* The finished models, drawn through the source cameras, against the frames. Zeroed, it stands for no model.
 */
typedef struct ElFit {
    int poses;  /* that were carved; one that comes again counts once */
    double iou; /* of the coverage, 0 to 1: the mean over those poses */
    ElWorst worst_iou;
    ElWorst
        outline_error; /* mean texels between the outlines: unlike the IoU, it is no worse for a thin unit */
    /* Shares of the frames' area that lie more than a texel from the model: */
    ElWorst lost_share; /* outside its outline, */
    ElWorst hole_share; /* and inside it */
} ElFit;

typedef enum ElWarningKind {
    EL_WARNING_POOR_FIT,
    EL_WARNING_LOST_PART,
    EL_WARNING_HOLES,
    EL_WARNING_TOP_DOWN,
    /* Only a job finds these: */
    EL_WARNING_TURRET,           /* its hull is missing, or has another camera */
    EL_WARNING_OUTDATED_RETOUCH, /* it was made for another camera or size */
    EL_WARNING_UNUSED_RETOUCH,
    EL_WARNING_KIND_COUNT,
} ElWarningKind;

typedef struct ElWarning {
    ElWarningKind kind;
    char text[320]; /* what is wrong and what to do, as a sentence for users */
} ElWarning;

typedef struct ElWarnings {
    int count; /* 0 for a sound result */
    ElWarning items[EL_WARNING_KIND_COUNT];
} ElWarnings;

/* `top_down` counts the frames that show something and were copied, and `reason` says why; it may be empty.
 */
EL_API ElWarnings el_warnings(const ElFit *fit, int top_down, const char *reason);

#endif
