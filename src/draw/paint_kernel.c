#include "draw/canvas.h"

#include "shape/sampling.h"

static const float SAME_CAMERA = 6.0F;
static const float TURN_SOFT = 0.3F;
static const float TURN_POWER = 1.5F;
static const float HIDDEN_LO = 1.5F;
static const float HIDDEN_HI = 3.6F;
static const float HIDDEN_SLOPE = 1.0F;
static const float GRAZE_LO = -0.05F;
static const float GRAZE_HI = 0.8F;
static const float EDGE_LO = 0.3F;
static const float EDGE_HI = -1.0F;
static const float EDGE_FLOOR = 0.1F;
static const float INSET = 0.0F;
static const float CONF_HI = 0.03F;
static const float NORMAL_REACH = 1.0F;
static const float MINOR = 0.05F;
static const float GEO_NORMAL = 0.2F;

enum {
    BLENDED_VIEWS = 3,
    VIEW_BITS = EL_MAX_DIRECTIONS - 1, /* of a weight, which carry its view's number through the ranking */
};

/* How a view relates to the camera that is being drawn. */
typedef struct Kinship {
    float closeness;
    float sameness;
    ElAxes turn; /* from the view's space to the camera's */
} Kinship;

typedef struct Painter {
    const ElViews *views;
    Kinship kin[EL_MAX_DIRECTIONS];
    int twin; /* the view most like the camera */
} Painter;

typedef struct Sample {
    Floats low, high; /* the halves of an ElPaint */
} Sample;

static void relate_views(Painter *painter, const ElCanvas *canvas) {
    const ElViews *views = painter->views;
    for (int i = 0; i < views->count; i++) {
        const ElAxes *axes = &views->view[i].axes;
        float turn = remainderf(views->view[i].heading - canvas->camera.heading, 360);
        float rise = views->tilt - canvas->camera.elevation;
        float apart = turn * turn + rise * rise * TURN_SOFT * TURN_SOFT + 0.01F;
        painter->kin[i] =
            (Kinship){powf(apart / 1000, -TURN_POWER),
                      el_ramp(hypotf(turn, rise), SAME_CAMERA, 0),
                      {el_project(&canvas->axes, axes->right), el_project(&canvas->axes, axes->down),
                       el_project(&canvas->axes, axes->away)}};
        painter->twin = painter->kin[i].sameness > painter->kin[painter->twin].sameness ? i : painter->twin;
    }
}

/* 0 to 1: how clearly a view shows each point. */
static Floats clarity_in(const ElView *view, Vectors points, Vectors normals) {
    Floats facing = -v_dot(normals, view->axes.away);
    if (!v_any(facing > GRAZE_LO)) {
        return v_all(0);
    }
    Ints at = view_indices(view, points);
    Floats behind = v_dot(points, view->axes.away) - v_gather(view->front, at);
    Floats slope = v_sqrt(v_max(1 - facing * facing, v_all(0))) / v_max(facing, v_all(0.25F));
    Floats visible = v_ramp(behind - slope * HIDDEN_SLOPE, HIDDEN_HI, HIDDEN_LO);
    Floats squareness = v_ramp(facing, GRAZE_LO, GRAZE_HI);
    Floats outline = v_gather(view->outline, at);
    Floats interior = v_ramp(outline, EDGE_LO, EDGE_HI) + EDGE_FLOOR * v_ramp(outline, 1.5F, 0.5F);
    return visible * squareness * squareness * interior;
}

/* Leaves the heaviest weights in order, and returns the best clarity. */
static Floats rank_views(const Painter *painter, Vectors points, Vectors normals, Floats *ranked) {
    Floats best = v_all(0);
    for (int i = 0; i < painter->views->count; i++) {
        Floats clarity =
            v_max(clarity_in(&painter->views->view[i], points, normals), v_all(painter->kin[i].sameness));
        best = v_max(best, clarity);
        Floats weight = (Floats)(((Ints)(clarity * painter->kin[i].closeness + 1e-12F) & ~VIEW_BITS) | i);
        for (int rank = 0; rank <= BLENDED_VIEWS; rank++) {
            Floats lighter = v_min(weight, ranked[rank]);
            ranked[rank] = v_max(weight, ranked[rank]);
            weight = lighter;
        }
    }
    return best;
}

static inline void catmull_rom(float t, float weights[4]) {
    weights[0] = ((2 - t) * t - 1) * t / 2;
    weights[1] = ((3 * t - 5) * t * t + 2) / 2;
    weights[2] = ((4 - 3 * t) * t + 1) * t / 2;
    weights[3] = (t - 1) * t * t / 2;
}

/* Half the channels of a 4 x 4 patch, held within the four middle texels so that edges do not ring. */
static inline Floats filter_patch(const uint8_t *patch, size_t stride, const float *across,
                                  const float *down) {
    Floats sum = v_all(0);
    Floats least = v_all(255);
    Floats most = v_all(0);
#pragma GCC unroll 4
    for (int x = 0; x < 4; x++, patch += stride) {
        Floats upper = v_load_bytes(patch + sizeof(ElTexel));
        Floats lower = v_load_bytes(patch + 2 * sizeof(ElTexel));
        sum += (v_load_bytes(patch) * down[0] + upper * down[1] +
                (lower * down[2] + v_load_bytes(patch + 3 * sizeof(ElTexel)) * down[3])) *
               across[x];
        if (x == 1 || x == 2) {
            least = v_min(least, v_min(upper, lower));
            most = v_max(most, v_max(upper, lower));
        }
    }
    return v_min(v_max(sum, least), most);
}

static inline Sample sample_view(const ElView *view, ElVector point) {
    float column = el_clampf(el_dot(view->axes.right, point) + view->column, 1, (float)view->width - 3);
    float row = el_clampf(el_dot(view->axes.down, point) + view->row, 1, (float)view->height - 3);
    float across[4];
    float down[4];
    catmull_rom(column - (float)(int)column, across);
    catmull_rom(row - (float)(int)row, down);
    const uint8_t *patch =
        (const uint8_t *)(view->texels + (((int)column - 1) * view->height + (int)row - 1));
    size_t stride = (size_t)view->height * sizeof(ElTexel);
    return (Sample){filter_patch(patch, stride, across, down),
                    filter_patch(patch + EL_LANES, stride, across, down)};
}

/* As (right, down, away) of the view that it came from. */
static inline ElVector sampled_normal(Sample sample) {
    float right = sample.high[EL_CHANNEL_NORMAL_RIGHT - EL_LANES] / 127.5F - 1;
    float up = sample.high[EL_CHANNEL_NORMAL_UP - EL_LANES] / 127.5F - 1;
    return (ElVector){right, -up, -sqrtf(el_maxf(1 - right * right - up * up, 0))};
}

static void blend(const Painter *painter, ElVector point, ElVector normal, const Floats *ranked, int lane,
                  ElPaint *paint) {
    Sample sum = {v_all(0), v_all(0)};
    ElVector turned = {0};
    float total = 1e-20F;
    /* Less the first weight left out, a view enters and leaves the blend at nothing. */
    float floor = el_maxf(ranked[BLENDED_VIEWS][lane], ranked[0][lane] * MINOR);
    for (int rank = 0; rank < BLENDED_VIEWS && ranked[rank][lane] > floor; rank++) {
        int index = ((Ints)ranked[rank])[lane] & VIEW_BITS;
        float weight = ranked[rank][lane] - floor;
        Sample sample = sample_view(&painter->views->view[index], point);
        turned = el_along(turned, el_unproject(&painter->kin[index].turn, sampled_normal(sample)), weight);
        sum.low += sample.low * weight;
        sum.high += sample.high * weight;
        total += weight;
    }
    v_store(paint->channels, sum.low / total);
    v_store(paint->channels + EL_LANES, sum.high / total);
    turned = el_normalise(el_along(el_scale(turned, 1 / total), normal,
                                   GEO_NORMAL * (1 - painter->kin[painter->twin].sameness)));
    paint->channels[EL_CHANNEL_NORMAL_RIGHT] = turned.x;
    paint->channels[EL_CHANNEL_NORMAL_UP] = -turned.y;
}

void EL_KERNEL(el_paint_hits)(ElCanvas *canvas, const ElModel *model) {
    Painter painter = {.views = &model->views};
    relate_views(&painter, canvas);
    const ElView *twin = &model->views.view[painter.twin];
    float sameness = painter.kin[painter.twin].sameness;
    const ElHits *hits = &canvas->hits;
    for (int first = 0; first < hits->count; first += EL_LANES) {
        Vectors points = {v_load(hits->x + first), v_load(hits->y + first), v_load(hits->z + first)};
        Vectors cells = points_to_cells(&model->solid, points);
        Vectors normals = solid_normals(&model->solid, cells, NORMAL_REACH);
        Floats inset = (v_max(solid_distances(&model->solid, cells), v_all(0)) + INSET) * (1 - sameness);
        points = (Vectors){points.x - normals.x * inset, points.y - normals.y * inset,
                           points.z - normals.z * inset};
        Floats ranked[BLENDED_VIEWS + 1] = {0};
        Floats confidence = v_ramp(rank_views(&painter, points, normals, ranked), 0, CONF_HI);
        for (int lane = 0; lane < el_min(EL_LANES, hits->count - first); lane++) {
            int texel = hits->texel[first + lane];
            ElVector point = {points.x[lane], points.y[lane], points.z[lane]};
            ElVector normal =
                el_project(&canvas->axes, (ElVector){normals.x[lane], normals.y[lane], normals.z[lane]});
            if (sameness > 0) {
                Plumb plumb = plumb_at(
                    twin, el_dot(twin->axes.right, point) + twin->column,
                    el_clampf(el_dot(twin->axes.down, point) + twin->row, 0, (float)twin->height - 2));
                canvas->coverage[texel] =
                    el_lerp(canvas->coverage[texel], plumb_sample(&plumb, twin->coverage, 0)[0], sameness);
            }
            if (canvas->coverage[texel] > 0) {
                ElPaint *paint = &canvas->paint[texel];
                blend(&painter, point, normal, ranked, lane, paint);
                paint->channels[EL_CHANNEL_NORMAL_RIGHT] =
                    el_lerp(normal.x, paint->channels[EL_CHANNEL_NORMAL_RIGHT], confidence[lane]);
                paint->channels[EL_CHANNEL_NORMAL_UP] =
                    el_lerp(-normal.y, paint->channels[EL_CHANNEL_NORMAL_UP], confidence[lane]);
                canvas->confidence[texel] = confidence[lane];
            }
        }
    }
}

ElPixel EL_KERNEL(el_paint_point)(const ElModel *model, ElVector point) {
    Vectors points = {v_all(point.x), v_all(point.y), v_all(point.z)};
    Vectors normals = solid_normals(&model->solid, points_to_cells(&model->solid, points), NORMAL_REACH);
    ElVector normal = {normals.x[0], normals.y[0], normals.z[0]};
    Painter painter = {.views = &model->views};
    for (int i = 0; i < model->views.count; i++) {
        painter.kin[i].closeness = 1 / (1.01F + el_dot(normal, model->views.view[i].axes.away));
    }
    Floats ranked[BLENDED_VIEWS + 1] = {0};
    if (rank_views(&painter, points, normals, ranked)[0] < CONF_HI / 2) {
        return (ElPixel){0};
    }
    ElPaint paint;
    blend(&painter, el_along(point, normal, -INSET), normal, ranked, 0, &paint);
    const float *colour = paint.channels + EL_CHANNEL_DIFFUSE;
    return (ElPixel){el_to_byte(colour[0]), el_to_byte(colour[1]), el_to_byte(colour[2]), 255};
}
