/* What a sprite's pixels say about it: which frames turn, and through what camera. */
#ifndef EYELEVEL_SURVEY_H
#define EYELEVEL_SURVEY_H

#include "sprite.h"

#define EL_MIN_TILT 10.0
#define EL_MAX_TILT 65.0

/* Lengths are in box pixels. NAN stands for "not known". */
typedef struct ElCalibration {
    double tilt;          /* degrees that the camera looks down, EL_MIN_TILT to EL_MAX_TILT */
    double axis_dx;       /* the turning axis, right of the box's centre */
    double ground_dy;     /* where the axis meets the ground, below the box's centre */
    double levels_per_px; /* depth levels per pixel of distance: negative; NAN without usable depth */
    double centre_level;  /* the depth level of the point of the axis that is drawn on the box's centre row */
    double iou;           /* how well the hull fits the silhouettes, 0 to 1; a result, never an input */
    double eye_distance;  /* to the point that the eye looks at, at the scale there; 0 if orthographic */
    double aim_dy;        /* that point of the axis, below the box's centre */
} ElCalibration;

typedef enum ElTreatment {
    EL_CARVE, /* a turntable: one model from all its frames */
    EL_LIFT,  /* stills: a model from each frame's own depth */
    EL_COPY,  /* frames that are passed through */
} ElTreatment;

typedef enum ElEdge {
    EL_TOP,
    EL_BOTTOM,
    EL_LEFT,
    EL_RIGHT,
    EL_EDGE_COUNT,
} ElEdge;

/* Frames that are treated alike. Only EL_CARVE ties them to one another. */
typedef struct ElSet {
    ElTreatment treatment;
    int count;
    int frames[EL_MAX_DIRECTIONS];
    float headings[EL_MAX_DIRECTIONS]; /* degrees, as each frame's picture really shows the unit */
    uint64_t repeats;                  /* bit d: direction d only repeats the one before it */
    double iou;                        /* its fit as a turntable; NAN if it was never tried as one */
    char reason[96];                   /* why it is treated so, as a phrase for users */
    uint64_t mirrors;                  /* bit d: direction d is another one flipped, and so no evidence */
    uint64_t cut_off[EL_EDGE_COUNT];   /* bit d: the unit goes on, unseen, past that side of frame d */
    uint64_t depthless;                /* bit d: frame d has no depth, or has another picture's */
    /* Box pixels by which each frame's picture lies right of, and below, where the calibration puts it. */
    float dx[EL_MAX_DIRECTIONS], dy[EL_MAX_DIRECTIONS];
} ElSet;

/* A user's ruling on frames `first` to `last`. EL_CARVE takes whole poses. */
typedef struct ElRuling {
    int first, last;
    ElTreatment treatment;
} ElRuling;

enum {
    EL_ANY_FRAME = -1
};

/* How the camera of one frame, or of one heading in every pose, differs from the calibration. A frame's own
 * correction replaces its heading's. */
typedef struct ElCorrection {
    int frame;      /* or EL_ANY_FRAME */
    double heading; /* degrees, as the sprite labels the frames that it is for; used with EL_ANY_FRAME */
    double turn;    /* degrees by which the unit is really turned further */
    double dx, dy;  /* box pixels by which the picture lies to the right, and lower */
} ElCorrection;

typedef struct ElSurveyOptions {
    ElCalibration given;     /* the fields that are not NAN are taken as they are */
    const ElRuling *rulings; /* borrowed */
    int ruling_count;
    uint64_t without;                /* bit d: direction d is no evidence */
    const ElCorrection *corrections; /* borrowed; NULL leaves them to be found */
    int correction_count;
} ElSurveyOptions;

typedef struct ElSurvey {
    ElCalibration calibration; /* tilt, axis_dx and ground_dy are always known */
    int clip_level;            /* depth levels from here up say only "at least this near"; 256 if none clip */
    bool reversed;             /* the sprite's turning order was unknown, and proved to be the other one */
    int set_count;
    ElSet *sets;               /* every frame is in exactly one; ordered by first frame */
    int correction_count;      /* 0 for art that one camera fits */
    ElCorrection *corrections; /* the carved sets already hold them */
} ElSurvey;

/* Options that leave everything to be found. */
EL_API ElSurveyOptions el_survey_defaults(void);

/* Groups the frames and calibrates. Fails on a ruling or correction that the sprite cannot meet.
 * Free the survey with el_survey_free. */
EL_API bool el_survey(const ElSprite *sprite, const ElSurveyOptions *options, ElSurvey *survey,
                      ElError *error);
EL_API void el_survey_free(ElSurvey *survey);

#endif
