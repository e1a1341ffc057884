/* Normal integration (Horn and Brooks, 1986): known depths spread breadth first along the slopes that the
 * normals give, and Gauss-Seidel relaxation smooths the seams. */
#include "stills/relief.h"

#include "views/depth_map.h"

/* Cosine: a normal is followed as if it faced the camera at least this squarely. */
static const float LEAST_FACING = 0.12F;

/* Out of 255. Depth of less confidence is at a step, whose texels mix two parts and belong to neither. */
enum {
    LEAST_CONFIDENCE = 100
};

/* Texels: a neighbour that disagrees by this much counts half, so that steps stay sharp. */
static const float TEAR = 5.0F;

/* Texels inside the outline that real art has blended with its backdrop's depth. */
static const float MATTED_RIM = 1.8F;

/* Sine: a surface whose normal rises this steeply is level. */
static const float LEVEL_NORMAL = 0.9F;

/* Against 1 for a square texel: those outside the outline follow their neighbours, and lead none. */
static const float MARGIN_FIRMNESS = 0.01F;

/* Rounds that smooth out the seams of the first guess. */
enum {
    RELAXATIONS = 12
};

/* Texels to either side that must agree with one before it is trusted: half a DXT block. */
enum {
    BLOCK_REACH = 2
};

typedef struct Relief {
    const ElView *view;
    ElDepthMap measured;
    const float *lent;
    float *distances;
    int area;
    int around[4];
    float *slopes[2]; /* change of distance per texel, down and across */
    float *firmness;  /* how far a texel's slopes can be relied on; 0 outside the relief */
    float *farthest;  /* the ground, or where the depth layer clips */
    bool *anchored;   /* by the depth layer */
    bool *placed;
    int *queue; /* the texels without depth, from those beside known ones inward */
    int queued;
} Relief;

static bool is_level(const ElViews *views, int at) {
    const ElView *view = &views->view[0];
    return views->layers & EL_LAYER_BIT(EL_NORMAL) &&
           el_unproject(&view->camera.axes, el_texel_normal(&view->texels[at])).z > LEVEL_NORMAL;
}

bool el_is_pool(const ElViews *views, int at) {
    const ElView *view = &views->view[0];
    bool pool = is_level(views, at);
    for (int other = at - BLOCK_REACH; other <= at + BLOCK_REACH; other++) {
        pool &= !el_is_covered(view, other) || is_level(views, other);
    }
    return pool;
}

/* Where the depth layer runs out, at level 0, compression scatters low levels that mean nothing. */
static bool is_in_range(const ElView *view, int at) {
    int lacking = 0;
    for (int column = at - BLOCK_REACH * view->height; column <= at + BLOCK_REACH * view->height;
         column += view->height) {
        for (int other = column - BLOCK_REACH; other <= column + BLOCK_REACH; other++) {
            lacking += view->coverage[other] == 255 && view->levels[other] <= 1;
        }
    }
    return lacking == 0;
}

static void read_texel(const Relief *relief, const ElViews *views, int at) {
    const ElView *view = relief->view;
    float outline = el_outline_at(view, at);
    float measured = relief->measured.distances[at];
    /* With no normal to go by, a surface is taken to stand upright. */
    ElVector normal = views->layers & EL_LAYER_BIT(EL_NORMAL)
                          ? el_texel_normal(&view->texels[at])
                          : el_project(&view->camera.axes, (ElVector){0, -1, 0});
    float facing = el_maxf(-normal.z, LEAST_FACING);
    bool level = is_level(views, at);
    bool covered = el_is_covered(view, at);
    /* At the outline normals are too steep to follow, unless the part is a flat streak. */
    bool inner = level ? covered : outline < -1;
    relief->slopes[0][at] = inner ? normal.y / facing : 0;
    relief->slopes[1][at] = inner ? normal.x / facing : 0;
    relief->firmness[at] = covered ? facing * facing : MARGIN_FIRMNESS;
    float ground = el_distance_at_height(view, at % view->height, 0);
    bool clipped = outline < -1 && el_is_clipped(views, view, at);
    relief->farthest[at] =
        el_minf(ground + EL_LEAST_HEIGHT / view->camera.axes.away.z, clipped ? measured : EL_FAR);
    relief->placed[at] = relief->anchored[at] = relief->measured.facets[at].measured > LEAST_CONFIDENCE &&
                                                outline < -MATTED_RIM && is_in_range(view, at);
    if (relief->lent) {
        relief->placed[at] = relief->anchored[at] = covered && relief->lent[at] > 0;
        measured = el_distance_at_height(view, at % view->height, relief->lent[at]);
    } else if (view->coverage[at] == 255 && view->levels[at] <= 1 && el_is_pool(views, at)) {
        /* A pool on the ground is often past the far end of the depth layer's range. */
        relief->placed[at] = relief->anchored[at] = true;
        measured = ground;
    }
    relief->distances[at] = el_minf(measured, relief->farthest[at]);
}

/* Where a texel's placed neighbours, and its slopes, would have it. */
static float suggested_depth(const Relief *relief, int at) {
    float sum = 0;
    float weights = 0;
    for (int side = 0; side < 4; side++) {
        int other = at + relief->around[side];
        if (relief->placed[other]) {
            float slope = (relief->slopes[side / 2][at] + relief->slopes[side / 2][other]) / 2;
            float depth = relief->distances[other] + (side % 2 ? -slope : slope);
            float apart = relief->placed[at] ? (depth - relief->distances[at]) / TEAR : 0;
            float weight = relief->firmness[at] * relief->firmness[other] / (1 + apart * apart);
            sum += weight * depth;
            weights += weight;
        }
    }
    return weights > 0 ? sum / weights : relief->farthest[at];
}

static void place_neighbours(Relief *relief, int at) {
    for (int side = 0; side < 4; side++) {
        int other = at + relief->around[side];
        if (relief->firmness[other] > 0 && !relief->placed[other]) {
            relief->distances[other] = el_minf(suggested_depth(relief, other), relief->farthest[other]);
            relief->placed[other] = true;
            relief->queue[relief->queued++] = other;
        }
    }
}

/* Spreads depth from the known texels. A piece that has none is stood on the ground by its lowest texel. */
static void guess(Relief *relief) {
    const ElView *view = relief->view;
    for (int at = 0; at < relief->area; at++) {
        if (relief->anchored[at]) {
            place_neighbours(relief, at);
        }
    }
    int next = 0;
    for (int row = view->height - 1; row >= 0; row--) {
        for (int at = row; at < relief->area; at += view->height) {
            if (view->coverage[at] > 0 && !relief->placed[at]) {
                relief->distances[at] = relief->farthest[at];
                relief->placed[at] = true;
                place_neighbours(relief, at);
            }
            while (next < relief->queued) {
                place_neighbours(relief, relief->queue[next++]);
            }
        }
    }
}

static void relax(const Relief *relief) {
    float *depth = relief->distances;
    for (int round = 0; round < RELAXATIONS; round++) {
        for (int i = 0; i < relief->queued; i++) {
            int at = relief->queue[i];
            depth[at] = el_minf(suggested_depth(relief, at), relief->farthest[at]);
        }
    }
}

/* Normals that describe no real surface could lead anywhere: nothing stands taller than its frame allows. */
static void hold_down(const Relief *relief) {
    const ElView *view = relief->view;
    float tallest =
        (float)(view->height + view->width) / (view->camera.axes.down.z * view->camera.axes.away.z);
    for (int at = 0; at < el_view_area(view); at++) {
        relief->distances[at] =
            el_maxf(relief->distances[at], el_distance_at_height(view, at % view->height, 0) - tallest);
    }
}

bool el_complete_relief(const ElViews *views, const float *lent, float *distances, ElError *error) {
    const ElView *view = &views->view[0];
    ElDepthMaps measured;
    bool ok = el_depth_maps_measure(&measured, views, error);
    ElPool pool = {0};
    Relief relief = {
        .view = view,
        .measured = measured.map[0],
        .lent = lent,
        .area = el_view_area(view),
        .around = {-1, 1, -view->height, view->height},
        .slopes = {el_view_map(view, sizeof(float), &pool, error),
                   el_view_map(view, sizeof(float), &pool, error)},
        .firmness = el_view_map(view, sizeof(float), &pool, error),
        .farthest = el_view_map(view, sizeof(float), &pool, error),
        .anchored = el_view_map(view, sizeof(bool), &pool, error),
        .placed = el_view_map(view, sizeof(bool), &pool, error),
        .queue = el_view_map(view, sizeof(int), &pool, error),
    };
    relief.distances = distances;
    ok = ok && !pool.failed;
    if (ok) {
        for (int at = 0; at < relief.area; at++) {
            if (el_outline_at(view, at) < EL_RELIEF_MARGIN) {
                read_texel(&relief, views, at);
            }
        }
        guess(&relief);
        relax(&relief);
        hold_down(&relief);
    }
    el_depth_maps_free(&measured);
    el_pool_free(&pool);
    return ok;
}
