/* Redrawing a whole sprite from another elevation. */
#ifndef EYELEVEL_REBUILD_H
#define EYELEVEL_REBUILD_H

#include "fit.h"
#include "model.h"

#define EL_MIN_ELEVATION (-10.0)
#define EL_MAX_ELEVATION 60.0
#define EL_MAX_SCALE 8

/* Both ends are included. */
typedef struct ElFrameRange {
    int first, last;
} ElFrameRange;

typedef struct ElRebuildOptions {
    double elevation;      /* degrees, EL_MIN_ELEVATION to EL_MAX_ELEVATION; default 0 */
    bool source_elevation; /* draw through the source camera instead */
    bool stills;           /* draw every frame from itself alone */
    /* Headings to draw of each pose, up to EL_MAX_DIRECTIONS: an even count over a whole turn, an odd one
     * from 0 to 180 degrees. 0 keeps the source's. */
    int directions;
    int scale;         /* output texels per source texel, 1 to EL_MAX_SCALE */
    ElStorage storage; /* default EL_STORE_EXACT */
    ElModelOptions model;
    ElProgress progress;
    /* Bytes that the poses in flight may take, by an estimate; default 1 GiB. One pose is always allowed, and
     * further threads work inside it. */
    size_t memory;
} ElRebuildOptions;

typedef struct ElRebuildStats {
    int carved, lifted, copied; /* frames */
    ElDrawCounts texels;
    double decode_seconds, carve_seconds, draw_seconds, encode_seconds; /* shares of the wall time */
    ElFit fit;
    int top_down; /* of the copied frames, those that are not empty */
} ElRebuildStats;

EL_API ElRebuildOptions el_rebuild_defaults(void);

/* Whether a set of the sprite's survey is one pose: it is carved, or the file declares it. Poses are numbered
 * in the survey's order. */
EL_API bool el_set_is_pose(const ElSprite *sprite, const ElSet *set);

/* Redraws every frame as the survey says. Fails on options out of range. `stats` may be NULL.
 * Free the result with el_sprite_free. */
EL_API ElSprite *el_rebuild(const ElSprite *sprite, const ElSurvey *survey, const ElRebuildOptions *options,
                            ElRebuildStats *stats, ElError *error);

/* The same, and `*guessed` becomes a sprite with the result's box and frames: opaque white where no direction
 * shows the unit, so that the colour was filled in. Free it with el_sprite_free. `guessed` may be NULL. */
EL_API ElSprite *el_rebuild_with_guesses(const ElSprite *sprite, const ElSurvey *survey,
                                         const ElRebuildOptions *options, ElRebuildStats *stats,
                                         ElSprite **guessed, ElError *error);

#endif
