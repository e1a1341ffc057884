/* A source frame as a photograph: its camera, and what it observed. Nothing changes it once it is loaded.
 * Maps are stored column by column, as the model's cells are. */
#ifndef EL_VIEWS_VIEW_H
#define EL_VIEWS_VIEW_H

#include "core/dispatch.h"
#include "core/memory.h"
#include "core/projection.h"
#include "sprite/meaning.h"

enum {
    EL_VIEW_MARGIN = 8,    /* empty texels round a frame: room for its outline's distances */
    EL_OUTLINE_STEPS = 16, /* to a texel, in a packed outline; a byte then holds the margin either way */
    EL_MAP_SLACK = EL_MOST_LANES, /* items after a map */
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
    ElProjection camera;
    float heading;
    float weight;            /* of its colours, against 1 for one of the pose's own frames */
    int width, height;       /* with the margin */
    unsigned cut_off;        /* bit n: the unit goes on, unseen, past ElEdge n of the frame */
    const ElTexel *texels;   /* colour is carried a little way past the outline */
    const uint8_t *coverage; /* alpha */
    const uint8_t *levels;   /* of the depth layer; 0 where it says nothing */
    /* The signed distance to the silhouette's edge, negative inside and past a side that is cut off. Each
     * word packs a texel, the one below it, and the two to their right: see el_outline_at. */
    const uint32_t *outline;
} ElView;

/* level = el_origin_level + per_texel * distance */
typedef struct ElDepthScale {
    float at_centre; /* the level of the axis where it is drawn on the box's centre row, through any camera */
    float ground;    /* texels from that row down to the origin */
    float per_texel;
    int clip_level; /* levels from here up say only "at least this near" */
} ElDepthScale;

static inline float el_origin_level(const ElDepthScale *scale, float elevation) {
    /* From straight above, no point of the axis is on that row. */
    float slope = el_tan(el_radians(el_clampf(elevation, -(float)EL_MAX_TILT, (float)EL_MAX_TILT)));
    return scale->at_centre + scale->per_texel * scale->ground * slope;
}

typedef struct ElViews {
    int count;
    ElView view[EL_MAX_DIRECTIONS];
    ElPool pools[EL_MAX_DIRECTIONS]; /* own each view's maps */
    float tilt;
    float size; /* texels: the root of a silhouette's mean area */
    ElLayerSet layers;
    bool hard_edged;
    ElDepthScale depth_scale;
} ElViews;

static inline int el_view_area(const ElView *view) {
    return view->width * view->height;
}

/* The texel under a place in the image, or the nearest one on the margin. */
static inline int el_view_index(const ElView *view, ElVector place) {
    return (int)el_clampf(place.x, 0, (float)view->width - 1) * view->height +
           (int)el_clampf(place.y, 0, (float)view->height - 1);
}

/* Texels from a texel's centre to the silhouette's edge. */
static inline float el_outline_at(const ElView *view, int at) {
    return ((float)(view->outline[at] & 255) - 128) * (1.0F / EL_OUTLINE_STEPS);
}

static inline bool el_is_covered(const ElView *view, int at) {
    return view->coverage[at] > 127;
}

/* Whether a texel lies past a side that is cut off. */
static inline bool el_is_unknown(const ElView *view, int at) {
    return view->coverage[at] == 0 && el_outline_at(view, at) < 0;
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
static inline void *el_view_map(const ElView *view, size_t item_size, ElPool *pool, ElError *error) {
    return el_pool_allocate(pool, (size_t)el_view_area(view) + EL_MAP_SLACK, item_size, error);
}

/* Decodes a set's frames, less those that are empty, repeat or mirror another, or are in `without`.
 * Free the views with el_views_free, after a failure too. */
bool el_views_load(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, const ElSet *set,
                   uint64_t without, ElError *error);

/* Makes one view, of a picture that stands for a frame. Free it likewise. */
bool el_views_of_still(ElViews *views, const ElSprite *sprite, const ElSurvey *survey, int frame,
                       const ElPicture *picture, ElError *error);
void el_views_free(ElViews *views);

/* Makes the maps of a view whose size is set, in the pool. */
EL_DECLARE_KERNEL(bool, el_view_fill, (ElView * view, const ElPicture *frame, ElPool *pool, ElError *error));

#endif
