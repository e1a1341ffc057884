/* A scene as it was read: solids on a jointed frame, keyed poses and a camera. Lengths are in box pixels. */
#ifndef EL_SYNTH_SCENE_H
#define EL_SYNTH_SCENE_H

#include "core/memory.h"
#include "eyelevel/synth.h"
#include "synth/convex.h"

enum {
    EL_MAX_JOINTS = 128,
    EL_ROOT_JOINT = 0, /* the whole unit, turning about the origin */
    EL_UNCLIPPED = 255,
};

typedef enum ElPattern {
    EL_PLAIN,
    EL_STRIPES,
    EL_CHECKS,
    EL_PANELS,
    EL_BLOTCHES
} ElPattern;

/* How the poses are brought to the ground. */
typedef enum ElFooting {
    EL_LOWEST_POSE,
    EL_EVERY_POSE,
    EL_AS_PLACED
} ElFooting;

/* Colours are (r, g, b) from 0 to 255. */
typedef struct ElMaterial {
    ElVector colour, glow, pattern_colour;
    ElPattern pattern;
    float pattern_size;
    float shine, wear; /* 0 to 1 */
    bool team;
} ElMaterial;

typedef struct ElJoint {
    int parent; /* an earlier joint */
    ElVector pivot;
} ElJoint;

typedef struct ElBend {
    ElVector turn, move;
} ElBend;

typedef struct ElKey {
    ElBend *bends; /* one for each joint */
    int steps;     /* poses on the way from this key to the next */
    bool still;    /* each of them is one frame, at `heading` */
    float heading;
} ElKey;

typedef struct ElPose {
    const ElKey *from, *to;
    float share; /* of the way between them */
    float lift;  /* what puts it on the ground */
    int first_frame, frame_count;
} ElPose;

typedef struct ElFlaws {
    int depth_clip; /* the highest depth level */
    bool matte, zero_depth, paired_views;
} ElFlaws;

struct ElScene {
    ElPool pool;
    uint32_t seed;
    float scale; /* box pixels per unit of the file */
    int directions;
    bool half_turn;
    ElFooting footing;
    ElVector light; /* toward it, at heading 0 */
    ElLayerSet layers;
    int texel_size;
    ElFlaws flaws;
    ElCalibration camera;      /* NAN where el_scene_settle is to choose */
    int box_width, box_height; /* 0 where it is to choose */
    int joint_count, solid_count, key_count;
    ElMaterial *materials;
    ElJoint joints[EL_MAX_JOINTS];
    ElConvex *solids;
    ElKey *keys;
    /* Made by el_scene_settle. */
    int pose_count, frame_count;
    ElPose *poses;
};

/* Lists the poses, stands them on the ground, and chooses what the file left open. Fails past a limit. */
bool el_scene_settle(ElScene *scene, ElError *error);

/* Fills `solids`, which has room for all the scene's, with where they are in a pose. */
void el_scene_pose(const ElScene *scene, const ElPose *pose, ElConvex *solids);

#endif
