/* Bundle adjustment on silhouettes: Gauss-Newton steps that close the gaps of epipolar.h, with iteratively
 * reweighted least squares against outliers. See Wong and Cipolla, "Reconstruction of sculpture from its
 * profiles with unknown camera positions". */
#ifndef EL_CALIBRATE_BUNDLE_H
#define EL_CALIBRATE_BUNDLE_H

#include "calibrate/contour.h"
#include "calibrate/pose.h"

enum {
    EL_BUNDLE_POSES = 8, /* more add time and no precision */
};

/* What an adjustment may change. */
enum {
    EL_FREE_TILT = 1 << 0,
    EL_FREE_AXIS = 1 << 1,
    EL_FREE_EYE = 1 << 2,
    EL_FREE_SPACING = 1 << 3,  /* all headings at once, as if their circle were seen at a slant */
    EL_FREE_OFFSETS = 1 << 4,  /* each correction's dx and dy */
    EL_FREE_HEADINGS = 1 << 5, /* each correction's turn */
};

typedef struct ElBundle {
    const ElEvidence *evidence;
    int pose_count;
    const ElPoseFit *poses[EL_BUNDLE_POSES];
    const ElContour
        *contours[EL_BUNDLE_POSES]; /* by view; NULL for a pose of which only the outline counts */
    unsigned freedom;
    bool rough; /* it compares few pairs of views, and lets the tilt leave its range */
    /* The start, and the result. A view that has no correction keeps the camera that its set gives it. */
    ElCalibration calibration;
    int correction_count;
    ElCorrection corrections[EL_MAX_DIRECTIONS];
    float mean_gap; /* a result: texels that the outermost planes are left with, outliers counting less */
} ElBundle;

bool el_bundle_adjust(ElBundle *bundle, ElError *error);

#endif
