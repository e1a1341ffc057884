/* What is wrong even with the frames of a perfect turntable. The survey's tolerances follow from these. */
#ifndef EL_CALIBRATE_NOISE_H
#define EL_CALIBRATE_NOISE_H

#define EL_GAP_NOISE 0.25F  /* texels by which outlines still disagree, and a surface is out of place */
#define EL_EDGE_SLACK 0.5F  /* texels by which a hard edge, or a sample at a texel's centre, may be off */
#define EL_LEVEL_NOISE 1.5F /* levels of depth: what 8 bits and DXT leave */
#define EL_OUTLIER 3.0F     /* times its noise or its tolerance, beyond which an error has another cause */

enum {
    EL_FEWEST_SAMPLES = 20, /* for a median or a majority to mean anything */
    EL_SAMPLED_POSES = 4,   /* or stills, whose texels are looked at; more add time and no precision */
};

#endif
