#include "shape/pieces.h"

/* Cameras above hide a limb's root, so a link that rises is likelier: one across counts this much longer. */
static const float ACROSS_COST = 1.5F;

/* A link is at most this many times as long as its limb. */
static const float LONGEST_LINK = 3.0F;

/* Texels outside a silhouette, or in front of a depth, at which a view would have seen the link. */
static const float PLAIN_SIGHT = 1.0F;

/* A link starts as thick as a cylinder of the limb's volume and length, and has grown so much by its root. */
static const float ROOT_FLARE = 1.6F;

enum {
    MOST_LIMBS = 16,  /* that are joined: more loose pieces than this are a swarm */
    SIGHT_CHECKS = 5, /* points along a link that must be hidden */
    MOST_TRIES = 64,  /* of a limb's runs, as the start of its link */
};

typedef struct Link {
    ElVector from, to;
    float cost;
} Link;

typedef struct Limb {
    int runs;
    ElVector low, high;
} Limb;

static Limb measure_limb(const ElSolid *solid, const ElPieces *pieces, int piece) {
    Limb limb = {0, {EL_FAR, EL_FAR, EL_FAR}, {-EL_FAR, -EL_FAR, -EL_FAR}};
    for (const ElRun *run = pieces->runs; run < pieces->runs + pieces->count; run++) {
        if (run->piece == piece) {
            limb.runs++;
            limb.low = el_lowest(limb.low, el_cell_centre(solid, run->x, run->y, run->cells.end - 1));
            limb.high = el_highest(limb.high, el_cell_centre(solid, run->x, run->y, run->cells.first));
        }
    }
    return limb;
}

static bool is_hidden(const ElViews *views, ElVector from, ElVector to) {
    for (int check = 1; check <= SIGHT_CHECKS; check++) {
        ElVector point = el_along(from, el_subtract(to, from), (float)check / (SIGHT_CHECKS + 1));
        int witnesses = 0;
        for (const ElView *view = views->view; view < views->view + views->count; view++) {
            int at = el_view_index(view, point);
            float ahead = view->depth[at] - el_dot(view->axes.away, point);
            witnesses += view->outline[at] > PLAIN_SIGHT || ahead * view->trust[at] > PLAIN_SIGHT;
            if (witnesses > 1) { /* one may be noise */
                return false;
            }
        }
    }
    return true;
}

/* Keeps the cheapest hidden link from the top of `start` to any larger piece. */
static void try_links(const ElSolid *solid, const ElPieces *pieces, const ElViews *views, const ElRun *start,
                      Link *best) {
    ElVector from = el_cell_centre(solid, start->x, start->y, start->cells.first);
    for (const ElRun *run = pieces->runs; run < pieces->runs + pieces->count; run++) {
        ElVector to = el_cell_centre(solid, run->x, run->y,
                                     el_clamp(start->cells.first, run->cells.first, run->cells.end - 1));
        ElVector way = {(to.x - from.x) * ACROSS_COST, (to.y - from.y) * ACROSS_COST, to.z - from.z};
        if (el_dot(way, way) < best->cost &&
            pieces->runs[run->piece].volume > pieces->runs[start->piece].volume &&
            is_hidden(views, from, to)) {
            *best = (Link){from, to, el_dot(way, way)};
        }
    }
}

static float distance_to_link(const Link *link, float radius, ElVector point) {
    ElVector way = el_subtract(link->to, link->from);
    float along = el_clampf(el_dot(el_subtract(point, link->from), way) / (el_dot(way, way) + 1e-6F), 0, 1);
    return el_length(el_subtract(point, el_along(link->from, way, along))) -
           radius * el_lerp(1, ROOT_FLARE, along);
}

static void add_link(ElSolid *solid, const Link *link, float radius) {
    float reach = radius * ROOT_FLARE + EL_SPAN_MARGIN;
    ElVector margin = {reach, reach, reach};
    ElVector low = el_to_cells(solid, el_subtract(el_lowest(link->from, link->to), margin));
    ElVector high = el_to_cells(solid, el_add(el_highest(link->from, link->to), margin));
    for (int x = el_max((int)low.x, 0); x <= el_min((int)high.x, solid->size_x - 1); x++) {
        for (int y = el_max((int)low.y, 0); y <= el_min((int)high.y, solid->size_y - 1); y++) {

            ElSpan span = solid->spans[el_column_index(solid, x, y)];
            for (int z = el_max((int)high.z, span.first); z < el_min((int)low.z + 1, span.end); z++) {
                ElVector centre = el_cell_centre(solid, x, y, z);
                float distance = el_maxf(distance_to_link(link, radius, centre), -centre.z);
                uint8_t *cell = el_column(solid, x, y) + z;
                *cell = (uint8_t)el_max(*cell, el_distance_cell(distance));
            }
        }
    }
}

static void join_limb(ElSolid *solid, const ElPieces *pieces, int piece, const ElViews *views) {
    Limb limb = measure_limb(solid, pieces, piece);
    float length = el_length(el_subtract(limb.high, limb.low)) + 1;
    float longest = LONGEST_LINK * length;
    Link link = {.cost = longest * longest};
    int passed = 0;
    for (const ElRun *run = pieces->runs; run < pieces->runs + pieces->count; run++) {
        if (run->piece == piece && passed++ % (limb.runs / MOST_TRIES + 1) == 0) {
            try_links(solid, pieces, views, run, &link);
        }
    }
    if (link.cost < longest * longest) {
        float volume = (float)pieces->runs[piece].volume * solid->cell_height;
        float radius = sqrtf(volume / ((float)EL_PI * length));
        /* It starts inside the limb, whose cut end tapers, and is never a blob wider than it is long. */
        radius = el_clampf(radius, 1, el_maxf(sqrtf(link.cost), 2));
        ElVector middle = el_scale(el_add(limb.low, limb.high), 0.5F);
        link.from = el_along(link.from, el_normalise(el_subtract(middle, link.from)), 2 * radius);
        add_link(solid, &link, radius);
    }
}

void el_join_limbs(ElSolid *solid, const ElPieces *pieces, const ElViews *views) {
    int largest = 0;
    for (int run = 0; run < pieces->count; run++) {
        largest = el_max(largest, pieces->runs[run].volume);
    }
    for (int piece = 0, joined = 0; piece < pieces->count && joined < MOST_LIMBS; piece++) {
        const ElRun *root = &pieces->runs[piece];
        if (root->piece == piece && root->volume > 0 && root->volume < largest) {
            join_limb(solid, pieces, piece, views);
            joined++;
        }
    }
}
