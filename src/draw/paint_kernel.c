/* Painting: each hit blends the few views that are nearest to the camera and see it best. */
#include "draw/canvas.h"

#include "draw/favour.h"
#include "draw/filter.h"
#include "shape/sampling.h"

/* Texels behind a view's front at which a point starts to be hidden, and is. On a slope the front is nearer
 * by a texel's run, which is allowed for down to the cosine below. */
static const float HIDING = 1.5F;
static const float HIDDEN = 3.6F;
static const float STEEPEST_FACING = 0.25F;

/* Cosine at which a view stops seeing a surface: just past the edge, since normals are rough. */
static const float GRAZING = -0.1F;

/* Texels from the outline. A view's fringe, which is dark or mixed with its backdrop, fades to a small weight
 * between the first two; that is enough for parts that are all fringe, and is gone at the third. */
static const float FRINGE_START = -0.6F;
static const float FRINGE_END = 0.3F;
static const float FRINGE_WEIGHT = 0.1F;
static const float BACKDROP = 1.5F;

/* The clarity that needs no help from the surroundings. */
static const float CLEAR_ENOUGH = 0.1F;

/* A view with less than this share of the best one's weight is not worth sampling. */
static const float MINOR = 0.05F;

/* Texels between the samples of the solid's normal, and its weight beside the painted normal's 1. */
static const float NORMAL_REACH = 0.7F;
static const float SOLID_NORMAL = 0.2F;

/* The fitted light is held between this and its inverse: it is a guess where no view has such normals. */
static const float DIMMEST = 0.6F;

enum {
    BLENDED_VIEWS = 3,
    VIEW_BITS = EL_MAX_DIRECTIONS - 1, /* of a weight, which carry its view's number through the ranking */
};

typedef struct Painter {
    const ElModel *model;
    ElFavour favour;
} Painter;

/* Eight hits on their way through. */
typedef struct Batch {
    Vectors points, normals;          /* the solid's, in the model's space */
    Floats ranked[BLENDED_VIEWS + 1]; /* the heaviest weights, in order */
    Floats confidence, glow;
    Sample sums[EL_LANES];
    Vectors painted_normals;
} Batch;

/* 0 to 1: how clearly a view shows each point. */
static inline Floats clarity_in(const ElView *view, const Batch *batch) {
    Floats facing = -v_dot(batch->normals, view->axes.away);
    if (!v_any(facing > GRAZING)) {
        return v_all(0);
    }
    Ints at = view_indices(view, batch->points);
    Floats distance = v_dot(batch->points, view->axes.away);
    Floats behind = distance - v_gather(view->front, at);
    Floats slope = v_sqrt(v_max(1 - facing * facing, v_all(0))) / v_max(facing, v_all(STEEPEST_FACING));
    Floats visible = v_ramp(behind - slope, HIDDEN, HIDING);
    Floats squareness = v_ramp(facing, GRAZING, 1);
    Floats outline = v_gather(view->outline, at);
    Floats interior = v_min(v_ramp(outline, FRINGE_END, FRINGE_START) +
                                FRINGE_WEIGHT * v_ramp(outline, BACKDROP, BACKDROP - 1),
                            v_all(1));
    return visible * squareness * squareness * interior;
}

static inline void rank_views(const Painter *painter, Batch *batch) {
    const ElViews *views = &painter->model->views;
    Floats best = v_all(0);
    Floats ranked[BLENDED_VIEWS + 1] = {0};
    for (int place = 0; place < views->count; place++) {
        int i = painter->favour.order[place];
        if (!v_any((painter->favour.weights[i] > ranked[0] * MINOR) | (best < CLEAR_ENOUGH))) {
            break;
        }
        Floats clarity = v_max(clarity_in(&views->view[i], batch), v_all(painter->favour.benefits[i]));
        best = v_max(best, clarity);
        Floats weight = (Floats)(((Ints)(clarity * painter->favour.weights[i] + 1e-15F) & ~VIEW_BITS) | i);
        for (int rank = 0; rank <= BLENDED_VIEWS; rank++) {
            Floats lighter = v_min(weight, ranked[rank]);
            ranked[rank] = v_max(weight, ranked[rank]);
            weight = lighter;
        }
    }
    memcpy(batch->ranked, ranked, sizeof ranked);
    batch->confidence = v_ramp(best, 0, CLEAR_ENOUGH);
}

static inline float glow_of(Sample sample) {
    const int first = EL_CHANNEL_EMISSIVE - EL_LANES;
    return el_maxf(el_maxf(sample.high[first], sample.high[first + 1]), sample.high[first + 2]);
}

/* What glows makes its own light. */
static inline Floats light_on(const ElLight *light, Vectors n, Floats glow) {
    const float *terms = light->terms;
    Floats sum = terms[0] + n.x * (terms[1] + n.x * terms[4] + n.y * terms[6] + n.z * terms[7]) +
                 n.y * (terms[2] + n.z * terms[8]) + n.z * (terms[3] + n.z * terms[5]);
    return v_lerp(v_clamp(sum, DIMMEST, 1 / DIMMEST), v_all(1), glow * (1 / 255.0F));
}

/* Turns clockwise, seen from above. */
static inline Vectors turned(Vectors a, Floats cosine, Floats sine) {
    return (Vectors){a.x * cosine + a.y * sine, a.y * cosine - a.x * sine, a.z};
}

/* From a view's two stored levels, in the model's space as that view has turned it. */
static inline Vectors stored_normals(Floats right, Floats up, float sine_tilt, float cosine_tilt) {
    right = right * (1 / 127.5F) - 1;
    up = up * (1 / 127.5F) - 1;
    Floats toward = v_sqrt(v_max(1 - right * right - up * up, v_all(0)));
    return v_normalise(
        (Vectors){right, up * sine_tilt - toward * cosine_tilt, up * cosine_tilt + toward * sine_tilt});
}

/* Adds to each hit a sample of its own view. */
static inline void add_samples(const Painter *painter, Batch *batch, Ints indices, Floats weights) {
    const ElViews *views = &painter->model->views;
    float sine_tilt = -views->view[0].axes.away.z;
    float cosine_tilt = -views->view[0].axes.down.z;
    Floats cosine = v_gather(painter->favour.cosines, indices);
    Floats sine = v_gather(painter->favour.sines, indices);
    Vectors posed = turned(batch->points, cosine, sine);
    Floats column = v_max(v_gather(painter->favour.columns, indices) + posed.x, v_all(0));
    Floats row = v_max(v_gather(painter->favour.rows, indices) - posed.y * sine_tilt - posed.z * cosine_tilt,
                       v_all(0));
    Taps across = catmull_rom(column - v_float(v_truncate(column)), ACROSS_ONE);
    Taps down = catmull_rom(row - v_float(v_truncate(row)), DOWN_ONE);
    Sample samples[EL_LANES];
    Floats right = v_all(0);
    Floats up = v_all(0);
    Floats glow = v_all(0);
    for (unsigned lanes = v_lane_bits(weights > 0); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        samples[lane] = filter_patch(&views->view[indices[lane]], (int)column[lane], (int)row[lane], &across,
                                     &down, lane);
        glow[lane] = glow_of(samples[lane]);
        right[lane] = samples[lane].high[EL_CHANNEL_NORMAL_RIGHT - EL_LANES];
        up[lane] = samples[lane].high[EL_CHANNEL_NORMAL_UP - EL_LANES];
    }
    Vectors normals = stored_normals(right, up, sine_tilt, cosine_tilt);
    batch->glow += glow * weights;
    Floats unlit = weights / light_on(&painter->model->light, normals, glow);
    batch->painted_normals = v_add_scaled(batch->painted_normals, turned(normals, cosine, -sine), weights);
    for (unsigned lanes = v_lane_bits(weights > 0); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        batch->sums[lane].low += samples[lane].low * v_select(LANE_NUMBERS < EL_CHANNEL_TEAM,
                                                              v_all(unlit[lane]), v_all(weights[lane]));
        batch->sums[lane].high += samples[lane].high * weights[lane];
    }
}

static inline void blend(const Painter *painter, Batch *batch) {
    /* Less the first weight left out, a view enters and leaves the blend at nothing. */
    Floats floor = v_max(batch->ranked[BLENDED_VIEWS], batch->ranked[0] * MINOR);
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
    /* The solid's normal takes over as confidence falls. Without a normal layer, nothing reads the result. */
    Floats solid_share =
        SOLID_NORMAL * (1 - painter->favour.sameness) + (1 - batch->confidence) / (batch->confidence + 1e-3F);
    batch->painted_normals = v_normalise(v_add_scaled(batch->painted_normals, batch->normals, solid_share));
}

static inline void paint_batch(const Painter *painter, Vectors points, int count, Batch *batch) {
    const ElSolid *solid = &painter->model->solid;
    *batch = (Batch){.points = points,
                     .normals = solid_normals(solid, points_to_cells(solid, points), NORMAL_REACH)};
    rank_views(painter, batch);
    batch->confidence = v_select(LANE_NUMBERS < (float)count, batch->confidence, v_all(0));
    blend(painter, batch);
}

/* Through a source camera, that view's own coverage is the truth. */
static void borrow_coverage(const Painter *painter, const ElCanvas *canvas) {
    const ElView *twin = &painter->model->views.view[painter->favour.order[0]];
    for (int i = 0; i < canvas->hit_count; i++) {
        ElHit *hit = &canvas->hits[i];
        ElVector place = el_project(&twin->axes, el_hit_point(canvas, hit));
        Plumb plumb = plumb_at(twin, place.x + twin->column,
                               el_clampf(place.y + twin->row, 0, (float)twin->height - 2));
        bool second = i > 0 && hit[-1].x == hit->x && hit[-1].y == hit->y;
        hit->coverage = el_lerp(hit->coverage, second ? 0 : plumb_sample(&plumb, twin->coverage, 0)[0],
                                painter->favour.sameness);
    }
}

static inline Vectors hit_points(const ElCanvas *canvas, int first) {
    Floats x = v_all(0);
    Floats y = v_all(0);
    Floats distance = v_all(0);
    for (int lane = 0; lane < EL_LANES; lane++) {
        const ElHit *hit = &canvas->hits[el_min(first + lane, canvas->hit_count - 1)];
        x[lane] = (float)hit->x;
        y[lane] = (float)hit->y;
        distance[lane] = hit->distance;
    }
    const ElCamera *camera = &canvas->camera;
    Vectors points = v_along((Vectors){0}, canvas->axes.right, (x + (0.5F - camera->column)) / camera->zoom);
    points = v_along(points, canvas->axes.down, (y + (0.5F - camera->row)) / camera->zoom);
    return v_along(points, canvas->axes.away, distance);
}

void EL_KERNEL(el_paint_hits)(ElCanvas *canvas, const ElModel *model) {
    Painter painter = {.model = model};
    el_favour_views(&painter.favour, &model->views, &canvas->camera);
    if (painter.favour.sameness > 0) {
        borrow_coverage(&painter, canvas);
    }
    const ElAxes *axes = &canvas->axes;
    for (int first = 0; first < canvas->hit_count; first += EL_LANES) {
        Batch batch;
        paint_batch(&painter, hit_points(canvas, first), canvas->hit_count - first, &batch);
        Vectors normals = batch.painted_normals;
        Floats light =
            light_on(&model->light, turned(normals, v_all(axes->right.x), v_all(axes->right.y)), batch.glow);
        normals =
            (Vectors){v_dot(normals, axes->right), v_dot(normals, axes->down), v_dot(normals, axes->away)};
        for (int lane = 0; lane < el_min(EL_LANES, canvas->hit_count - first); lane++) {
            ElPainted *painted = &canvas->painted[first + lane];
            memcpy(&painted->paint, &batch.sums[lane], sizeof painted->paint);
            painted->normal = (ElVector){normals.x[lane], normals.y[lane], normals.z[lane]};
            painted->confidence = batch.confidence[lane];
            painted->light = light[lane];
        }
    }
}

ElPixel EL_KERNEL(el_paint_point)(const ElModel *model, ElVector point) {
    Painter painter = {.model = model};
    el_favour_views(&painter.favour, &model->views, NULL);
    Batch batch;
    paint_batch(&painter, (Vectors){v_all(point.x), v_all(point.y), v_all(point.z)}, 1, &batch);
    Floats colour = batch.sums[0].low;
    return batch.confidence[0] < 0.5F
               ? (ElPixel){0}
               : (ElPixel){el_to_byte(colour[0]), el_to_byte(colour[1]), el_to_byte(colour[2]), 255};
}
