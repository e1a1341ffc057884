/* Measuring how well a unit rebuilds. */
#ifndef EYELEVEL_CHECK_H
#define EYELEVEL_CHECK_H

#include "fit.h"
#include "survey.h"

/* How like the wanted frames some others are, both laid over mid grey. NAN stands for "not measured". */
typedef struct ElScore {
    double iou;       /* of the coverage, 0 to 1 */
    double psnr;      /* dB, at most 100: all error, outside the unit too, over the texels that it covers */
    double ssim;      /* mean over the unit, with a 7 x 7 window; 1 at best */
    double sharpness; /* mean gradient inside the unit, in percent of the wanted: blur lowers it */
} ElScore;

typedef struct ElCheckFigures {
    int first_frame;     /* of the pose; 0 in the overall figures */
    ElScore source;      /* redrawn through the source camera, with the model's own outline */
    ElScore left_out;    /* the same, of directions that the model was built without */
    ElScore truth;       /* against the true view */
    double unseen_share; /* of the texels drawn at `elevation`, those that no direction saw: 0 to 1 */
    double dxt_psnr;     /* dB of those frames after DXT compression, against themselves before it */
} ElCheckFigures;

typedef struct ElCheck {
    ElCheckFigures overall;
    int pose_count; /* the survey's turntables, in order */
    ElCheckFigures *poses;
    uint64_t left_out; /* bit d: direction d was left out */
    int still_count; /* the survey's sets of lifted frames, whose figures follow the turntables' in `poses` */
    ElFit fit;       /* of the turntables */
} ElCheck;

typedef struct ElCheckOptions {
    uint64_t without;      /* bit d: leave direction d out; 0 (the default) picks every fifth */
    double elevation;      /* degrees; default 0 */
    const ElSprite *truth; /* the same frames as seen from `elevation`; borrowed; default NULL */
    ElProgress progress;
    double
        clearance; /* box pixels from the survey's ground down to the truth's, as for a turret; default 0 */
} ElCheckOptions;

EL_API ElCheckOptions el_check_defaults(void);

/* Rebuilds and scores every turntable and every lifted frame. Fails if there is none, on an elevation that
 * el_rebuild would refuse, on a direction that it lacks, and on a truth with another frame count or texel
 * size. Free the result with el_check_free. */
EL_API bool el_check(const ElSprite *sprite, const ElSurvey *survey, const ElCheckOptions *options,
                     ElCheck *check, ElError *error);
EL_API void el_check_free(ElCheck *check);

/* Scores all frames of `got` against those of `wanted`, with the boxes' centres on one another.
 * Fails if their frame counts or texel sizes differ. */
EL_API bool el_compare(const ElSprite *wanted, const ElSprite *got, ElScore *score, ElError *error);

#endif
