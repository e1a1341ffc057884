/* The picture that shows why a unit fits as it does. */
#include "calibrate/hull.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "eyelevel/calibration.h"

enum {
    LINE = 16,
    MARGIN = LINE,
    SQUARE = 10, /* pixels a side, in the map */
    MAP_LEFT = MARGIN + 32,
    MAP_TOP = MARGIN + 3 * LINE,
    TILT_STEPS = (int)EL_MAX_TILT - (int)EL_MIN_TILT + 1, /* a degree each */
    AXIS_REACH = 12,                                      /* half texels to either side of the axis */
    AXIS_STEPS = 2 * AXIS_REACH + 1,
    POSES_TOP = MAP_TOP + AXIS_STEPS * SQUARE + 3 * LINE,
    CELL = 144, /* pixels a side, for one direction */
    CELLS_A_ROW = 6,
    WIDTH = 2 * MARGIN + CELLS_A_ROW * CELL,
};

static const ElPixel PAPER = {28, 30, 36, 255};
static const ElPixel INK = {235, 235, 235, 255};
static const ElPixel COVERED = {150, 160, 175, 255};
static const ElPixel MISSED = {255, 80, 60, 255};
static const ElPixel RAMP[] = {
    {40, 20, 80, 255}, {45, 105, 140, 255}, {70, 190, 110, 255}, {250, 230, 40, 255}};
static const float RAMP_START = 0.7F; /* the IoU of the ramp's first colour; its last is 1 */

typedef struct Panel {
    ElImage *image;
    const ElHull *hull;
    const ElPoseFit *pose;
    const ElCalibration *camera;
    int top;
    float left_place, top_place, texels_a_pixel; /* what each cell shows, from the model's origin */
} Panel;

static void fill(ElImage *image, int left, int top, int width, int height, ElPixel colour) {
    for (int row = top; row < top + height; row++) {
        for (int column = left; column < left + width; column++) {
            image->pixels[row * image->width + column] = colour;
        }
    }
}

/* The square spends most of the ramp on the good fits, which differ least. */
static ElPixel colour_of(double iou) {
    float share = el_ramp((float)iou, RAMP_START, 1);
    int last = sizeof RAMP / sizeof *RAMP - 1;
    float place = share * share * (float)last;
    int stop = el_min((int)place, last - 1);
    ElPixel a = RAMP[stop];
    ElPixel b = RAMP[stop + 1];
    place -= (float)stop;
    return (ElPixel){el_to_byte(el_lerp(a.r, b.r, place)), el_to_byte(el_lerp(a.g, b.g, place)),
                     el_to_byte(el_lerp(a.b, b.b, place)), 255};
}

static bool map_tilt(void *context, int step, ElError *error) {
    (void)error;
    const Panel *panel = context;
    ElHull hull = *panel->hull;
    for (int row = 0; row < AXIS_STEPS; row++) {
        ElCalibration camera = *panel->camera;
        camera.tilt = EL_MIN_TILT + step;
        camera.axis_dx += (row - AXIS_REACH) * hull.sprite->texel_size / 2.0;
        el_hull_aim(&hull, &camera, panel->pose);
        fill(panel->image, MAP_LEFT + step * SQUARE, MAP_TOP + row * SQUARE, SQUARE, SQUARE,
             colour_of(el_hull_iou(&hull, hull.bound)));
    }
    return true;
}

static void label_map(ElImage *image, const ElCalibration *calibration, int texel_size) {
    int bottom = MAP_TOP + AXIS_STEPS * SQUARE;
    int key_left = MAP_LEFT + TILT_STEPS * SQUARE + 2 * MARGIN;
    el_image_print(image, MARGIN, MARGIN, INK, "tilt %.2f    axis_dx %.2f    ground_dy %.2f",
                   calibration->tilt, calibration->axis_dx, calibration->ground_dy);
    el_image_print(image, MARGIN, MAP_TOP - LINE, INK,
                   "IoU of the best pose, by tilt (across) and axis_dx (down)");
    for (int step = 0; step < TILT_STEPS; step += 5) {
        el_image_print(image, MAP_LEFT + step * SQUARE, bottom + SQUARE / 2, INK, "%.0f", EL_MIN_TILT + step);
    }
    for (int row = 0; row < AXIS_STEPS; row += 4) {
        double iou = el_lerp(1, RAMP_START, (float)row / (AXIS_STEPS - 1));
        el_image_print(image, MARGIN, MAP_TOP + row * SQUARE, INK, "%.1f",
                       calibration->axis_dx + (row - AXIS_REACH) * texel_size / 2.0);
        fill(image, key_left, MAP_TOP + row * SQUARE, 2 * SQUARE, SQUARE, colour_of(iou));
        el_image_print(image, key_left + 3 * SQUARE, MAP_TOP + row * SQUARE, INK, "%.2f", iou);
    }
    int column = MAP_LEFT + (int)((calibration->tilt - EL_MIN_TILT + 0.5) * SQUARE);
    int row = MAP_TOP + AXIS_REACH * SQUARE + SQUARE / 2;
    fill(image, column - SQUARE, row - 1, 2 * SQUARE, 2, MISSED);
    fill(image, column - 1, row - SQUARE, 2, 2 * SQUARE, MISSED);
}

static bool draw_cell(void *context, int view, ElError *error) {
    (void)error;
    const Panel *panel = context;
    const ElRaster *silhouette = &panel->hull->silhouettes[view];
    const ElProjection *camera = &panel->hull->cameras[view];
    int left = MARGIN + view % CELLS_A_ROW * CELL;
    int top = panel->top + view / CELLS_A_ROW * CELL;
    for (int y = 0; y < CELL - LINE; y++) {
        for (int x = 0; x < CELL - LINE; x++) {
            int column = (int)floorf(panel->left_place + (float)x * panel->texels_a_pixel + camera->column);
            int row = (int)floorf(panel->top_place + (float)y * panel->texels_a_pixel + camera->row);
            if (column >= 0 && row >= 0 && column < silhouette->width && row < silhouette->height &&
                *el_raster_at(silhouette, column, row) >= EL_HALF_COVERED) {
                bool missed =
                    !el_hull_hits(panel->hull, view, el_texel_centre(column, row), panel->hull->bound);
                fill(panel->image, left + x, top + LINE + y, 1, 1, missed ? MISSED : COVERED);
            }
        }
    }
    return true;
}

/* All cells of a pose show the origin in the same place, so that a frame that is out of place stands out. */
static void frame_cells(Panel *panel) {
    float right = -INFINITY;
    float bottom = -INFINITY;
    panel->left_place = panel->top_place = INFINITY;
    for (int view = 0; view < panel->hull->count; view++) {
        const ElRaster *silhouette = &panel->hull->silhouettes[view];
        const ElProjection *camera = &panel->hull->cameras[view];
        panel->left_place = el_minf(panel->left_place, -camera->column);
        panel->top_place = el_minf(panel->top_place, -camera->row);
        right = el_maxf(right, (float)silhouette->width - camera->column);
        bottom = el_maxf(bottom, (float)silhouette->height - camera->row);
    }
    panel->texels_a_pixel = el_maxf(right - panel->left_place, bottom - panel->top_place) / (CELL - LINE);
}

static int height_of(const ElSet *set) {
    return 2 * LINE + (set->count + CELLS_A_ROW - 1) / CELLS_A_ROW * CELL;
}

/* The first pose also gets the map. */
static bool draw_pose(const ElSprite *sprite, const ElSurvey *survey, const ElSet *set, int top,
                      ElImage *image, ElError *error) {
    bool best = top == POSES_TOP;
    ElPoseFit pose = {.set = *set};
    el_pose_choose_views(0, &pose);
    ElHull hull;
    Panel panel = {
        .image = image, .hull = &hull, .pose = &pose, .camera = &survey->calibration, .top = top + LINE};
    bool ok = el_hull_read(sprite, &pose, &hull, error);
    if (ok) {
        el_hull_aim(&hull, &survey->calibration, &pose);
        frame_cells(&panel);
        ok = el_parallel_for(hull.count, draw_cell, &panel, error) &&
             (!best || el_parallel_for(TILT_STEPS, map_tilt, &panel, error));
    }
    el_image_print(image, MARGIN, top, INK, "%s pose, IoU %.3f (%s). Red is what the hull misses.",
                   best ? "Best" : "Worst", set->iou, set->reason);
    for (int view = 0; view < hull.count; view++) {
        el_image_print(image, MARGIN + view % CELLS_A_ROW * CELL,
                       panel.top + view / CELLS_A_ROW * CELL + LINE / 4, INK, "frame %d",
                       el_view_frame(&pose, view));
    }
    el_hull_free(&hull);
    return ok;
}

bool el_survey_plot(const ElSprite *sprite, const ElSurvey *survey, ElImage *plot, ElError *error) {
    *plot = (ElImage){0};
    sprite = el_sprite_bare(sprite);
    const ElSet *best = NULL;
    const ElSet *worst = NULL;
    for (const ElSet *set = survey->sets; set < survey->sets + survey->set_count; set++) {
        if (!isnan(set->iou) && set->count >= EL_FEWEST_VIEWS) {
            best = !best || set->iou > best->iou ? set : best;
            worst = !worst || set->iou <= worst->iou ? set : worst;
        }
    }
    if (!best) {
        return EL_FAIL(error, EL_ERROR_INPUT,
                       "no frames could be tried as a turntable, so there is no fit to plot");
    }
    int worst_top = POSES_TOP + height_of(best);
    if (!el_image_create(plot, WIDTH, worst_top + (worst == best ? 0 : height_of(worst)), error)) {
        return false;
    }
    fill(plot, 0, 0, plot->width, plot->height, PAPER);
    if (!draw_pose(sprite, survey, best, POSES_TOP, plot, error) ||
        (worst != best && !draw_pose(sprite, survey, worst, worst_top, plot, error))) {
        el_image_free(plot);
        return false;
    }
    label_map(plot, &survey->calibration, sprite->texel_size);
    return true;
}
