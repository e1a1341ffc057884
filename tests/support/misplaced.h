/* The walker on sheets whose frames no one camera explains. Any error fails the test. */
#ifndef TESTS_SUPPORT_MISPLACED_H
#define TESTS_SUPPORT_MISPLACED_H

#include "eyelevel/survey.h"

#define SHEET                                                                                                \
    "'scale': 1.5, 'directions': 8, 'layers': ['diffuse'], 'camera': {'tilt': 40, 'box': [120, 120]}, "

enum {
    DIRECTIONS = 8
};

/* Pixels right and down, by direction, that jittered_walker is moved. */
extern const int JITTER[DIRECTIONS][2];

/* Frees the picture. */
void put(ElSprite *sprite, int frame, ElPicture *picture);
void move_frame(ElSprite *sprite, int frame, int right, int down);

ElSprite *jittered_walker(void);
ElSprite *in_perspective(float eye_distance, float aim_dy);

/* Asserts that all is carved, and well. */
void assert_sound(const ElSurvey *survey, double tilt);
void release(ElSprite *sprite, ElSurvey *survey);

#endif
