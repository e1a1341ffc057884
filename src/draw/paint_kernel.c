/* View-dependent texturing with unstructured-lumigraph weights (Buehler et al., 2001): each hit blends the
 * few views that are nearest to the camera and see it best. */
#include "draw/canvas.h"

#include "draw/filter.h"
#include "draw/mixing.h"
#include "draw/view_weights.h"
#include "draw/visibility.h"
#include "shape/sampling.h"

/* The visibility that needs no help from the surroundings. */
static const float CLEAR_ENOUGH = 0.25F;

/* A view with less than this share of the best one's weight is not worth sampling. */
static const float MINOR = 0.2F;

/* Texels between the samples of the solid's normal. */
static const float NORMAL_REACH = 0.75F;

/* Texels behind a hit at which it is painted: a solid is a little full, so that its corners reach the
 * outlines. */
static const float PAINT_DEPTH = 0.12F;

/* The fitted light is held between this and its inverse: it is a guess where no view has such normals. */
static const float DIMMEST = 0.6F;

/* What no camera above can see gets less of the sky and the sun too: this share of its surroundings' light.
 */
static const float OVERHUNG_LIGHT = 0.9F;

/* By enough that a view's number, in the last bits of its weight, cannot make up for it. */
static const float UNDER_ONE = 0.999F;

enum {
    BLENDED_VIEWS = 3,
    VIEW_BITS = EL_MAX_DIRECTIONS - 1, /* of a weight, which carry its view's number through the ranking */
};

/* A view's axes on the ground. */
typedef struct Turn {
    float right_x, right_y, forward_x, forward_y;
} Turn;

typedef struct Painter {
    const ElModel *model;
    ElViewWeights weights;
    ElLight removed; /* from each sample, so that it can be lit anew */
    ElAxes tilted;   /* a view's axes at heading 0, which is the frame that the light stays put in */
    Turn turns[EL_MAX_DIRECTIONS];
    ElPaint samples[EL_LANES];
    Floats columns[EL_MAX_DIRECTIONS], rows[EL_MAX_DIRECTIONS]; /* where each view shows the batch in hand */
} Painter;

/* A vector of hits on their way through. */
typedef struct Batch {
    Surface surface;
    Floats ranked[BLENDED_VIEWS + 1]; /* the heaviest weights, in order */
    Floats confidence, glow;
    ElPaint sums[EL_LANES];
    Vectors painted_normals;
} Batch;

/* Less the first weight left out, a view enters and leaves the blend at nothing. */
static inline Floats blend_floor(const Floats *ranked) {
    return v_max(ranked[BLENDED_VIEWS], ranked[0] * MINOR);
}

static inline void rank_views(Painter *painter, Batch *batch) {
    const ElViewWeights *weights = &painter->weights;
    Floats best = v_all(0);
    Floats ranked[BLENDED_VIEWS + 1] = {0};
    for (int place = 0; place < weights->count; place++) {
        int i = weights->order[place];
        const ElSource *source = &painter->model->sources[i];
        /* The least visibility at which this view would matter. */
        Floats floor = blend_floor(ranked) * (UNDER_ONE / weights->weights[i]);
        floor = v_select(best < CLEAR_ENOUGH, v_min(floor, best), floor);
        if (!v_any(floor < 1)) {
            break;
        }
        Aspect aspect = aspect_of(&batch->surface, &source->view);
        if (!v_any(aspect.near_side + aspect.far_side + weights->trust[i] > floor)) {
            continue;
        }
        Vectors places = v_to_image(&source->view.camera, batch->surface.points);
        painter->columns[i] = places.x;
        painter->rows[i] = places.y;
        Floats clarity =
            v_max(visibility(source, painter->model->views.count, aspect, places), v_all(weights->trust[i]));
        best = v_max(best, clarity);
        Floats weight = (Floats)(((Ints)(clarity * weights->weights[i] + 1e-15F) & ~VIEW_BITS) | i);
        for (int rank = 0; rank <= BLENDED_VIEWS; rank++) {
            Floats lighter = v_min(weight, ranked[rank]);
            ranked[rank] = v_max(weight, ranked[rank]);
            weight = lighter;
        }
    }
    memcpy(batch->ranked, ranked, sizeof ranked);
    batch->confidence = v_ramp(best, 0, CLEAR_ENOUGH);
}

static inline Floats channel_of(const ElPaint *paints, int channel) {
    return v_gather(paints->channels + channel, v_truncate(LANE_NUMBERS) * EL_CHANNEL_COUNT);
}

/* From the frame that the light stays put in to the model's, for a view in each lane. */
static inline Vectors turned_by_views(const Painter *painter, Ints views, Vectors tilted) {
    const Turn *turns = painter->turns;
    Ints at = views * (int)(sizeof *turns / sizeof(float));
    return (Vectors){tilted.x * v_gather(&turns->right_x, at) + tilted.y * v_gather(&turns->forward_x, at),
                     tilted.x * v_gather(&turns->right_y, at) + tilted.y * v_gather(&turns->forward_y, at),
                     tilted.z};
}

/* What glows makes its own light. */
static inline Floats light_on(const ElLight *light, Vectors n, Floats glow) {
    const float *terms = light->terms;
    Floats sum = terms[0] + n.x * (terms[1] + n.x * terms[4] + n.y * terms[6] + n.z * terms[7]) +
                 n.y * (terms[2] + n.z * terms[8]) + n.z * (terms[3] + n.z * terms[5]);
    return v_lerp(v_clamp(sum, DIMMEST, 1 / DIMMEST), v_all(1), glow * (1 / 255.0F));
}

/* As el_texel_normal. */
static inline Vectors stored_normals(Floats right, Floats up) {
    right = right * (1 / 127.5F) - 1;
    up = up * (1 / 127.5F) - 1;
    return v_normalise((Vectors){right, -up, -v_sqrt(v_max(1 - right * right - up * up, v_all(0)))});
}

/* Adds to each hit a sample of its own view. */
static inline void add_samples(Painter *painter, Batch *batch, Ints indices, Floats weights) {
    const ElSource *sources = painter->model->sources;
    indices = v_truncate(v_select(weights > 0, v_float(indices), v_all((float)painter->weights.order[0])));
    Ints at = indices * EL_LANES + v_truncate(LANE_NUMBERS);
    Floats column = v_max(v_gather((const float *)painter->columns, at) - 0.5F, v_all(0));
    Floats row = v_max(v_gather((const float *)painter->rows, at) - 0.5F, v_all(0));
    Taps across = cubic_taps(column - v_float(v_truncate(column)), ACROSS_ONE);
    Taps down = cubic_taps(row - v_float(v_truncate(row)), DOWN_ONE);
    ElPaint *samples = painter->samples;
    for (unsigned lanes = v_lane_bits(weights > 0); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        filter_patch(&sources[indices[lane]].view, (int)column[lane], (int)row[lane], &across, &down, lane,
                     &samples[lane]);
    }
    Floats glow =
        v_max(v_max(channel_of(samples, EL_CHANNEL_EMISSIVE), channel_of(samples, EL_CHANNEL_EMISSIVE + 1)),
              channel_of(samples, EL_CHANNEL_EMISSIVE + 2));
    Vectors normals =
        v_unproject(&painter->tilted, stored_normals(channel_of(samples, EL_CHANNEL_NORMAL_RIGHT),
                                                     channel_of(samples, EL_CHANNEL_NORMAL_UP)));
    batch->glow += glow * weights;
    Floats unlit = weights / light_on(&painter->removed, normals, glow);
    for (int lane = 0; lane < EL_LANES; lane++) {
        add_lit_paint(&batch->sums[lane], &samples[lane], weights[lane], unlit[lane]);
    }
    normals = turned_by_views(painter, indices, normals);
    /* The far side of a plate faces the other way. */
    Ints reversed = (batch->surface.thinness > 0) & (v_dots(normals, batch->surface.normals) < 0);
    batch->painted_normals =
        v_add_scaled(batch->painted_normals, normals, v_select(reversed, -weights, weights));
}

static inline void blend(Painter *painter, Batch *batch) {
    Floats floor = blend_floor(batch->ranked);
    Floats weights[BLENDED_VIEWS];
    Floats total = v_all(1e-25F);
    for (int rank = 0; rank < BLENDED_VIEWS; rank++) {
        weights[rank] =
            v_select(batch->confidence > 0, v_max(batch->ranked[rank] - floor, v_all(0)), v_all(0));
        total += weights[rank];
    }
    for (int rank = 0; rank < BLENDED_VIEWS && v_any(weights[rank] > 0); rank++) {
        add_samples(painter, batch, (Ints)batch->ranked[rank] & VIEW_BITS, weights[rank] / total);
    }
    /* The solid's normal takes over as confidence falls. */
    Floats solid_share = (1 - batch->confidence) / (batch->confidence + 1e-3F);
    batch->painted_normals =
        v_normalise(v_add_scaled(batch->painted_normals, batch->surface.normals, solid_share));
}

/* `away` is the way that the rays went, if there were any. */
static inline Surface surface_at(const ElModel *model, Vectors points, ElVector away) {
    const ElSolid *solid = &model->solid;
    /* Inside a plate the distances have no slope, so the normal is taken on the camera's side. */
    Vectors cells = points_to_cells(solid, points);
    Vectors normals = solid_normals(solid, v_along(cells, away, v_all(-NORMAL_REACH)), NORMAL_REACH);
    Floats beyond = solid_distances(solid, v_add_scaled(cells, normals, v_all(-PLATE_THICKNESS)));
    return (Surface){v_along(points, away, v_all(PAINT_DEPTH)), normals, v_ramp(beyond, 0, 0.7F)};
}

static inline void paint_batch(Painter *painter, Vectors points, ElVector away, int count, Batch *batch) {
    *batch = (Batch){.surface = surface_at(painter->model, points, away)};
    rank_views(painter, batch);
    batch->confidence = v_select(v_first(count), batch->confidence, v_all(0));
    blend(painter, batch);
}

static inline Vectors hit_points(const ElCanvas *canvas, int first) {
    const ElHit *hits = canvas->hits + first;
    Ints at = v_up_to(canvas->hit_count - first) * (int)(sizeof *hits / sizeof(float));
    Vectors places = {v_float(v_gather_words(&hits->x, at)) + 0.5F,
                      v_float(v_gather_words(&hits->y, at)) + 0.5F, v_gather(&hits->distance, at)};
    return v_from_image(&canvas->camera, places);
}

static void start_painting(Painter *painter, const ElModel *model, const ElCanvas *canvas) {
    painter->model = model;
    painter->removed = canvas ? model->light : (ElLight){{1}}; /* a lone point keeps the frames' light */
    painter->tilted = el_axes(0, model->views.tilt);
    el_weigh_views(&painter->weights, model, canvas);
    memset(painter->samples, 0, sizeof painter->samples);
    for (int i = 0; i < model->source_count; i++) {
        const ElAxes *axes = &model->sources[i].view.camera.axes;
        ElVector forward = el_normalise((ElVector){axes->away.x, axes->away.y, 0});
        painter->turns[i] = (Turn){axes->right.x, axes->right.y, forward.x, forward.y};
    }
}

void EL_KERNEL(el_paint_hits)(ElCanvas *canvas, const ElModel *model) {
    Painter painter;
    start_painting(&painter, model, canvas);
    /* One view hides half of anything, in the open too. */
    float unseen_light = model->views.count > 1 ? OVERHUNG_LIGHT : 1;
    ElAxes raised = el_axes(0, canvas->elevation);
    for (int first = 0; first < canvas->hit_count; first += EL_LANES) {
        Batch batch;
        paint_batch(&painter, hit_points(canvas, first), canvas->camera.axes.away, canvas->hit_count - first,
                    &batch);
        Vectors normals = v_project(&canvas->camera.axes, batch.painted_normals);
        Floats light = light_on(&model->light, v_unproject(&raised, normals), batch.glow);
        light *= v_lerp(v_all(unseen_light), v_all(1), batch.confidence);
        for (int lane = 0; lane < el_min(EL_LANES, canvas->hit_count - first); lane++) {
            ElPainted *painted = &canvas->painted[first + lane];
            painted->paint = batch.sums[lane];
            painted->normal = v_lane(normals, lane);
            painted->confidence = batch.confidence[lane];
            painted->light = light[lane];
            painted->glows = false;
        }
    }
}

void EL_KERNEL(el_paint_points)(const ElModel *model, const ElVector *points, int count,
                                ElPointPaint *paints) {
    Painter painter;
    start_painting(&painter, model, NULL);
    for (int first = 0; first < count; first += EL_LANES) {
        Batch batch;
        paint_batch(&painter, v_load_points(points + first, count - first), (ElVector){0}, count - first,
                    &batch);
        for (int lane = 0; lane < el_min(EL_LANES, count - first); lane++) {
            memcpy(paints[first + lane].channels, &batch.sums[lane], sizeof paints->channels);
            paints[first + lane].confidence = batch.confidence[lane];
        }
    }
}
