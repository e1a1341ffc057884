/* Depth transfer (Karsch et al., 2012): the frames whose shape is known are each aligned with the still by a
 * logarithmic search, and the best match lends its heights. */
#include "stills/like_frame.h"

#include "shape/model.h"
#include "stills/key_frame.h"
#include "stills/relief.h"

/* Likeness is the silhouettes' IoU. Between stills, which may show different things, each texel is discounted
 * by its difference in colour; a pose is the same figure, however bloodied or burnt. Up to the first value a
 * still owes nothing to a frame, and from the second it is the same thing in the same posture. */
static const float UNLIKE = 0.28F;
static const float ALIKE = 0.42F;

/* Levels, summed over the channels, at which two colours have nothing in common. */
static const float OTHER_COLOUR = 192.0F;

enum {
    SAMPLES_ACROSS = 48, /* of a frame, which are enough to compare it by */
    SOFTENINGS = 8,      /* rounds of blurring, which spread a step over about six texels */
    MOST_STILLS = 8,     /* that are tried, so that the time does not grow with the square of their number */
};

typedef struct Match {
    ElSet set;
    int view;   /* of those that the set loads */
    float side; /* -1 if it is flipped about the axis, else 1 */
    int dx, dy; /* texels */
    float likeness;
} Match;

typedef struct Search {
    const ElSprite *sprite;
    const ElSurvey *survey;
    const ElView *still;
    Match best;
} Search;

static ElVector matching_place(const ElView *still, const ElView *other, const Match *match, int x, int y) {
    return (ElVector){other->camera.column +
                          match->side * ((float)(x + match->dx) + 0.5F - still->camera.column),
                      other->camera.row + (float)(y + match->dy) + 0.5F - still->camera.row, 0};
}

static float agreement(const ElTexel *a, const ElTexel *b) {
    int difference = 0;
    for (int channel = EL_CHANNEL_DIFFUSE; channel < EL_CHANNEL_TEAM; channel++) {
        difference += abs(a->channels[channel] - b->channels[channel]);
    }
    return el_ramp((float)difference, OTHER_COLOUR, 0);
}

static float covered_area(const ElView *view) {
    int count = 0;
    for (int at = 0; at < el_view_area(view); at++) {
        count += el_is_covered(view, at);
    }
    return (float)count;
}

static float likeness(const ElView *still, const ElView *other, float other_area, const Match *match) {
    int stride = 1 + el_min(still->width, still->height) / SAMPLES_ACROSS;
    float either = other_area / (float)(stride * stride);
    float agreeing = 0;
    bool posed = match->set.treatment == EL_CARVE;
    for (int x = 0; x < still->width; x += stride) {
        for (int y = 0; y < still->height; y += stride) {
            int at = x * still->height + y;
            if (el_is_covered(still, at)) {
                int there = el_view_index(other, matching_place(still, other, match, x, y));
                bool shared = el_is_covered(other, there);
                agreeing += !shared ? 0 : posed ? 1 : agreement(&still->texels[at], &other->texels[there]);
                either += (float)!shared;
            }
        }
    }
    return agreeing / el_maxf(either, 1);
}

/* The reach is short, about an eighth of the frame: slid further, a fallen figure would match a standing one.
 */
static void align(const ElView *still, const ElView *other, Match *match) {
    float area = covered_area(other);
    match->likeness = likeness(still, other, area, match);
    for (int step = el_max((int)sqrtf(area) / 12, 1); step > 0; step /= 2) {
        Match centre = *match;
        Match moved = centre;
        for (int i = 0; i < 9; i++) {
            moved.dx = centre.dx + (i % 3 - 1) * step;
            moved.dy = centre.dy + (i / 3 - 1) * step;
            moved.likeness = likeness(still, other, area, &moved);
            if (moved.likeness > match->likeness) {
                *match = moved;
            }
        }
    }
}

/* A half turn lacks the unit's left side, so a pose is also tried flipped. */
static bool try_set(Search *search, const ElSet *set, ElError *error) {
    ElViews views;
    bool ok = el_views_load(&views, search->sprite, search->survey, set, 0, error);
    int sides = set->treatment == EL_CARVE ? 2 : 1;
    for (int i = 0; ok && i < views.count * sides; i++) {
        Match match = {.set = *set, .view = i / sides, .side = i % sides ? -1 : 1};
        align(search->still, &views.view[match.view], &match);
        if (match.likeness > search->best.likeness) {
            search->best = match;
        }
    }
    el_views_free(&views);
    return ok;
}

/* The first pose, which mostly stands, and those on either side of the still's own set. */
static bool try_poses(Search *search, const ElSet *own, ElError *error) {
    const ElSet *first = NULL;
    const ElSet *before = NULL;
    const ElSet *after = NULL;
    for (int i = 0; i < search->survey->set_count && !after; i++) {
        const ElSet *set = &search->survey->sets[i];
        if (set->treatment == EL_CARVE) {
            *(set > own ? &after : first ? &before : &first) = set;
        }
    }
    return (!first || try_set(search, first, error)) && (!before || try_set(search, before, error)) &&
           (!after || try_set(search, after, error));
}

/* Every still is offered the same few, so that like stills choose alike. */
static bool try_stills(Search *search, ElError *error) {
    int frames[MOST_STILLS] = {0};
    int stride = 1 + el_stills_with_depth(search->survey, 1, NULL, 0) / MOST_STILLS;
    int count = el_stills_with_depth(search->survey, stride, frames, MOST_STILLS);
    bool ok = true;
    for (int i = 0; ok && i * stride < count; i++) {
        ok = try_set(search, &(ElSet){.treatment = EL_LIFT, .count = 1, .frames = {frames[i]}}, error);
    }
    return ok;
}

/* Heights, unlike distances, still hold when a picture has slid over the ground. */
static void transfer(const Search *search, const ElView *other, const float *distances, float *heights) {
    const ElView *still = search->still;
    for (int x = 0, at = 0; x < still->width; x++) {
        for (int y = 0; y < still->height; y++, at++) {
            ElVector place = matching_place(still, other, &search->best, x, y);
            int there = el_view_index(other, place);
            if (el_is_covered(other, there) && distances[there] < EL_FAR) {
                place.z = distances[there];
                heights[at] = el_maxf(el_from_image(&other->camera, place).z, EL_LEAST_HEIGHT);
            }
        }
    }
}

static bool read_z_buffer(const ElModel *model, const ElView *view, float *distances, ElError *error) {
    ElRangeMap range;
    if (!EL_DISPATCH(el_range_map)(&range, &model->surface, &view->camera, 1, error)) {
        return false;
    }
    for (int x = 0, at = 0; x < view->width; x++) {
        for (int y = 0; y < view->height; y++, at++) {
            distances[at] = el_range_at(&range, &view->camera, (float)x + 0.5F, (float)y + 0.5F).nearest;
        }
    }
    free(range.intervals);
    return true;
}

/* The still lacks what the pose hides behind a step in depth, so a sharp step would tear it open. */
static void soften(const ElView *view, float *distances) {
    const int around[] = {-1, 1, -view->height, view->height};
    for (int round = 0; round < SOFTENINGS; round++) {
        for (int at = 0; at < el_view_area(view); at++) {
            float sum = distances[at];
            int count = 1;
            for (int side = 0; side < 4 && el_is_covered(view, at) && distances[at] < EL_FAR; side++) {
                int other = at + around[side];
                bool known = el_is_covered(view, other) && distances[other] < EL_FAR;
                sum += known ? distances[other] : 0;
                count += known;
            }
            distances[at] = sum / (float)count;
        }
    }
}

static bool lend(const Search *search, float *heights, ElError *error) {
    const Match *match = &search->best;
    bool carved = match->set.treatment == EL_CARVE;
    ElModel *model =
        carved ? el_model_carve(search->sprite, search->survey, &match->set, &(ElModelOptions){0}, error)
               : el_model_load(search->sprite, search->survey, &match->set, 0, error);
    if (!model) {
        return false;
    }
    const ElView *other = &model->views.view[match->view];
    ElPool pool = {0};
    float *distances = el_view_map(other, sizeof(float), &pool, error);
    bool ok = distances && (carved ? read_z_buffer(model, other, distances, error)
                                   : el_complete_relief(&model->views, NULL, distances, error));
    if (ok && carved) {
        soften(other, distances);
    }
    if (ok) {
        transfer(search, other, distances, heights);
    }
    el_pool_free(&pool);
    el_model_free(model);
    return ok;
}

static const ElSet *set_of(const ElSurvey *survey, int frame) {
    for (int i = 0; i < survey->set_count; i++) {
        for (int k = 0; k < survey->sets[i].count; k++) {
            if (survey->sets[i].frames[k] == frame) {
                return &survey->sets[i];
            }
        }
    }
    return NULL;
}

bool el_borrow_heights(const ElSprite *sprite, const ElSurvey *survey, int frame, const ElView *view,
                       ElLoan *loan, ElError *error) {
    Search search = {sprite, survey, view, {.likeness = -1}};
    const ElSet *own = set_of(survey, frame);
    if (own && own->treatment != EL_CARVE &&
        !(try_stills(&search, error) && try_poses(&search, own, error))) {
        return false;
    }
    loan->share = search.best.likeness < 0 ? NAN : el_ramp(search.best.likeness, UNLIKE, ALIKE);
    return !(loan->share > 0) || lend(&search, loan->heights, error);
}
