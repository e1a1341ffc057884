/* A source frame as a photograph: its camera, and what it says about the shape and its colours.
 *
 * Maps are stored column by column. A vertical line of the model falls in one column of every view, so
 * the kernels read neighbouring heights from neighbouring addresses. */
#ifndef EL_SHAPE_VIEW_H
#define EL_SHAPE_VIEW_H

#include "core/memory.h"
#include "core/vector.h"
#include "eyelevel/model.h"
#include "sprite/meaning.h"

enum {
    EL_VIEW_MARGIN = 5, /* empty texels round a frame: room for its outline's distances and a 4 x 4 sample */
    EL_MAP_SLACK = 16,  /* items after a map, so that a kernel may read a whole vector at its last texel */
};

#define EL_FAR 1e6F /* texels: the distance of nothing */

/* Every layer that is painted, side by side, so that one sample serves them all. */
typedef enum ElChannel {
    EL_CHANNEL_DIFFUSE = 0,
    EL_CHANNEL_TEAM = 3,
    EL_CHANNEL_BRIGHT = 4,
    EL_CHANNEL_OPENNESS = 7,
    EL_CHANNEL_EMISSIVE = 8,
    EL_CHANNEL_NORMAL_RIGHT = 11,
    EL_CHANNEL_SPECULAR = 12,
    EL_CHANNEL_NORMAL_UP = 15,
    EL_CHANNEL_COUNT = 16,
} ElChannel;

typedef struct ElTexel {
    uint8_t channels[EL_CHANNEL_COUNT];
} ElTexel;

typedef struct ElView {
    float heading;
    ElAxes axes;
    int width, height; /* with the margin */
    float column, row; /* where the model's origin lands, counted so that texel centres are whole numbers */
    ElTexel *texels;   /* colour is carried a little way past the outline */
    float *coverage;   /* 0 to 1 */
    float *outline;    /* distance to the silhouette's edge, negative inside */
    float *depth;      /* distance to the surface along the ray; meaningful where `trust` is above 0 */
    float *trust;      /* 0 to 1: how much that depth counts */
    float *front;      /* distance to the solid along the ray, or EL_FAR */
    ElPool pool;
} ElView;

/* level = el_origin_level + per_texel * distance */
typedef struct ElDepthScale {
    float at_centre; /* the level of the axis where it is drawn on the box's centre row, through any camera */
    float ground;    /* texels from that row down to the origin */
    float per_texel;
    int clip_level;
    bool measured; /* false if the sprite's depth is absent or unusable, and the scale a stand-in */
} ElDepthScale;

static inline float el_origin_level(const ElDepthScale *scale, float elevation) {
    /* From straight above, no point of the axis is on that row. */
    float slope = tanf(el_radians(el_clampf(elevation, -(float)EL_MAX_TILT, (float)EL_MAX_TILT)));
    return scale->at_centre + scale->per_texel * scale->ground * slope;
}

typedef struct ElViews {
    int count;
    ElView view[EL_MAX_DIRECTIONS];
    float tilt;
    ElLayerSet layers;
    bool hard_edged;
    ElDepthScale depth_scale;
} ElViews;

static inline size_t el_view_area(const ElView *view) {
    return (size_t)view->width * (size_t)view->height;
}

/* The texel under a point, or the nearest one on the margin. */
static inline int el_view_index(const ElView *view, ElVector point) {
    int column = el_clamp((int)(el_dot(view->axes.right, point) + view->column + 0.5F), 0, view->width - 1);
    int row = el_clamp((int)(el_dot(view->axes.down, point) + view->row + 0.5F), 0, view->height - 1);
    return column * view->height + row;
}

/* As (right, down, away) of the texel's view. */
static inline ElVector el_texel_normal(const ElTexel *texel) {
    ElVector stored = el_stored_normal(
        (ElPixel){.r = texel->channels[EL_CHANNEL_NORMAL_RIGHT], .a = texel->channels[EL_CHANNEL_NORMAL_UP]});
    return (ElVector){stored.x, -stored.y, -stored.z};
}

/* The mean of a colour's three channels. */
static inline float el_brightness(const uint8_t *colour) {
    return (float)(colour[0] + colour[1] + colour[2]) * (1 / 3.0F);
}

/* A zeroed map of the view's size. */
float *el_view_map(const ElView *view, ElPool *pool, ElError *error);

/* Decodes a set's frames, less its repeats, empty frames and those in `without`.
 * Free the views with el_views_free, after a failure too. */
bool el_views_load(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                   uint64_t without, ElError *error);
void el_views_free(ElViews *views);

#endif
