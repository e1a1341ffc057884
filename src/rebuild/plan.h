/* Which frames a rebuild makes, and from what. */
#ifndef EL_REBUILD_PLAN_H
#define EL_REBUILD_PLAN_H

#include "eyelevel/rebuild.h"

/* How a model is put before the output's camera. All zero for a lifted one. */
typedef struct ElPlacing {
    float heading; /* the true one, where the frame's label is a little off */
    float dx;      /* box pixels right of the axis */
    bool mirrored; /* the picture is that of the opposite heading, flipped */
} ElPlacing;

typedef struct ElPlannedFrame {
    int source, output; /* frame numbers; of a carved pose, the source is the nearest direction */
    int pose;           /* as in ElFrame */
    float heading;
    ElPlacing placing;
} ElPlannedFrame;

/* Frames that are made together: a carved pose's, or a single one. */
typedef struct ElStep {
    ElTreatment treatment;
    const ElSet *set;
    const ElPlannedFrame *frames;
    int count;
} ElStep;

typedef struct ElPlan {
    ElStep *steps;
    ElPlannedFrame *frames;
    int step_count, frame_count;
} ElPlan;

/* Fails on an elevation that a sprite cannot be redrawn from. */
bool el_elevation_check(double elevation, ElError *error);

/* A ground that lies `below` a point of the axis, in box pixels, keeps its row from any elevation. This is
 * how much lower that point is then drawn. */
double el_ground_drop(double below, double tilt, double elevation);

/* The heading that the game shows a frame for. A repeated picture has another of its own. */
float el_wanted_heading(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, int direction);

/* Free the plan with el_plan_free, after a failure too. */
bool el_plan_make(ElPlan *plan, const ElSprite *sprite, const ElSurvey *survey,
                  const ElRebuildOptions *options, ElError *error);
void el_plan_free(ElPlan *plan);

#endif
