/* Joining loose limbs: cameras above cannot see a limb's root under a wide body, so it gets the
 * shortest rising link to a larger piece that no view would have seen. */
#include "shape/pieces.h"

/* A link is at most this many times as long as its limb. */
static const float LONGEST_LINK = 3.0F;

/* Texels outside a silhouette, or in front of a depth, at which a view would have seen the link. */
static const float PLAIN_SIGHT = 1.0F;

enum {
    MOST_LIMBS = 16,  /* that are joined: more loose pieces than this are a swarm */
    SIGHT_CHECKS = 5, /* points along a link that must be hidden */
    MOST_TRIES = 64,  /* of a limb's runs, as the start of its link */
};

typedef struct Joining {
    const ElSolid *solid;
    const ElPieces *pieces;
    const ElViews *views;
    const ElDepthMaps *depths;
} Joining;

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
            limb.low = el_lowest(limb.low, el_cell_centre(solid, run->x, run->y, run->cells.first));
            limb.high = el_highest(limb.high, el_cell_centre(solid, run->x, run->y, run->cells.end - 1));
        }
    }
    return limb;
}

static bool is_hidden(const Joining *joining, ElVector from, ElVector to) {
    for (int check = 1; check <= SIGHT_CHECKS; check++) {
        ElVector point = el_along(from, el_subtract(to, from), (float)check / (SIGHT_CHECKS + 1));
        int sightings = 0;
        for (int i = 0; i < joining->views->count; i++) {
            const ElView *view = &joining->views->view[i];
            const ElDepthMap *map = &joining->depths->map[i];
            ElVector place = el_to_image(&view->camera, point);
            int at = el_view_index(view, place);
            float ahead = (map->distances[at] - place.z) * (float)map->facets[at].measured / 255;
            sightings += el_outline_at(view, at) > PLAIN_SIGHT || ahead > 2 * PLAIN_SIGHT;
            if (sightings > 1) { /* one may be noise */
                return false;
            }
        }
    }
    return true;
}

/* Keeps the cheapest hidden link from the top of `start` to any larger piece. */
static void try_links(const Joining *joining, const ElRun *start, Link *best) {
    const ElSolid *solid = joining->solid;
    const ElPieces *pieces = joining->pieces;
    int top = start->cells.end - 1;
    ElVector from = el_cell_centre(solid, start->x, start->y, top);
    /* Runs are in the order of their x, and a link leans by 45 degrees at most. */
    int reach = (int)sqrtf(best->cost / 2);
    const ElRun *run = start;
    while (run > pieces->runs && run[-1].x >= start->x - reach) {
        run--;
    }
    for (; run < pieces->runs + pieces->count && run->x <= start->x + reach; run++) {
        int rise = run->cells.first - top;
        int aside = (run->x - start->x) * (run->x - start->x) + (run->y - start->y) * (run->y - start->y);
        float cost = (float)(rise * rise + aside);
        if (cost >= best->cost || rise <= 0 || rise * rise <= aside ||
            pieces->runs[run->piece].volume <= pieces->runs[start->piece].volume) {
            continue;
        }
        ElVector to = el_cell_centre(solid, run->x, run->y, run->cells.first);
        if (is_hidden(joining, from, to)) {
            *best = (Link){from, to, cost};
        }
    }
}

static float distance_to_link(const Link *link, float radius, ElVector point) {
    ElVector way = el_subtract(link->to, link->from);
    float along = el_clampf(el_dot(el_subtract(point, link->from), way) / (el_dot(way, way) + 1e-6F), 0, 1);
    return el_length(el_subtract(point, el_along(link->from, way, along))) - radius;
}

static void add_link(const ElSolid *solid, const Link *link, float radius) {
    float reach = radius + EL_SOLID_REACH;
    ElVector margin = {reach, reach, reach};
    ElVector low = el_to_cells(solid, el_subtract(el_lowest(link->from, link->to), margin));
    ElVector high = el_to_cells(solid, el_add(el_highest(link->from, link->to), margin));
    const int border = EL_SOLID_BORDER;
    for (int x = el_max((int)low.x, border); x <= el_min((int)high.x, solid->size_x - border - 1); x++) {
        for (int y = el_max((int)low.y, border); y <= el_min((int)high.y, solid->size_y - border - 1); y++) {
            int last = el_min((int)high.z, solid->size_z - EL_COLUMN_SLACK - border - 1);
            for (int z = el_max((int)low.z, border); z <= last; z++) {
                ElVector centre = el_cell_centre(solid, x, y, z);
                float distance = el_maxf(distance_to_link(link, radius, centre), -centre.z);
                el_solid_set(solid, x, y, z, el_minf(distance, el_cell_distance(el_column(solid, x, y)[z])));
            }
        }
    }
}

static void join_limb(const Joining *joining, int piece) {
    const ElSolid *solid = joining->solid;
    const ElPieces *pieces = joining->pieces;
    Limb limb = measure_limb(solid, pieces, piece);
    float length = el_length(el_subtract(limb.high, limb.low)) + 1;
    float longest = LONGEST_LINK * length;
    Link link = {.cost = longest * longest};
    int passed = 0;
    for (const ElRun *run = pieces->runs; run < pieces->runs + pieces->count; run++) {
        if (run->piece == piece && passed++ % (limb.runs / MOST_TRIES + 1) == 0) {
            try_links(joining, run, &link);
        }
    }
    if (link.cost < longest * longest) {
        float volume = (float)pieces->runs[piece].volume;
        float radius = sqrtf(volume / ((float)EL_PI * length));
        /* It is as thick as the limb, but never wider than it is long. It starts inside, as the cut end
         * tapers. */
        radius = el_clampf(radius, 1, el_maxf(sqrtf(link.cost), 2));
        ElVector middle = el_scale(el_add(limb.low, limb.high), 0.5F);
        link.from = el_along(link.from, el_normalise(el_subtract(middle, link.from)), 2 * radius);
        add_link(solid, &link, radius);
    }
}

void el_join_limbs(const ElSolid *solid, const ElPieces *pieces, const ElViews *views,
                   const ElDepthMaps *depths) {
    int largest = 0;
    for (int run = 0; run < pieces->count; run++) {
        largest = el_max(largest, pieces->runs[run].volume);
    }
    for (int piece = 0, joined = 0; piece < pieces->count && joined < MOST_LIMBS; piece++) {
        const ElRun *root = &pieces->runs[piece];
        if (root->piece == piece && root->volume > 0 && root->volume < largest) {
            join_limb(&(Joining){solid, pieces, views, depths}, piece);
            joined++;
        }
    }
}
