#include "measure/score.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

enum {
    REACH = 3, /* of SSIM's window, each way from its centre */
    WINDOW = 2 * REACH + 1,
    GREY = 128,        /* what both pictures are laid over */
    UNIT_ALPHA = 64,   /* over a quarter covered, a texel counts as the unit's */
    INSIDE_ALPHA = 230 /* over nine tenths covered, it is clear of the outline's own gradient */
};

static const double BEST_PSNR = 100;
/* Wang, Bovik, Sheikh and Simoncelli's stabilising constants, for 8-bit levels. */
static const float MEAN_STABILISER = (0.01F * 255) * (0.01F * 255);
static const float VARIANCE_STABILISER = (0.03F * 255) * (0.03F * 255);

typedef enum Moment {
    MEAN_A,
    MEAN_B,
    SQUARES,
    PRODUCT,
    MOMENT_COUNT
} Moment;

/* The wanted picture's rectangle, with a margin for the window. Brightness is measured from GREY. */
typedef struct Planes {
    int width, height;
    float *wanted, *got;
    uint8_t *wanted_alpha, *least_alpha;
    float *columns; /* for one row: each moment, summed down the window */
} Planes;

static ElPixel pixel_at(const ElPicture *picture, int x, int y) {
    x -= picture->left;
    y -= picture->top;
    bool inside = x >= 0 && x < picture->width && y >= 0 && y < picture->height;
    return inside ? picture->layers[EL_DIFFUSE][(size_t)y * picture->width + x] : (ElPixel){0};
}

static ElVector from_grey(ElPixel pixel) {
    return el_scale((ElVector){(float)(pixel.r - GREY), (float)(pixel.g - GREY), (float)(pixel.b - GREY)},
                    (float)pixel.a / 255);
}

static void fill_planes(const ElPicture *wanted, const ElPicture *got, const Planes *planes,
                        ElScoreSums *sums) {
    for (int y = 0; y < planes->height; y++) {
        for (int x = 0; x < planes->width; x++) {
            ElPixel a = pixel_at(wanted, wanted->left - REACH + x, wanted->top - REACH + y);
            ElPixel b = pixel_at(got, wanted->left - REACH + x, wanted->top - REACH + y);
            if (a.a == 0 && b.a == 0) {
                continue;
            }
            ElVector colour_a = from_grey(a);
            ElVector colour_b = from_grey(b);
            ElVector difference = el_subtract(colour_a, colour_b);
            size_t at = (size_t)y * planes->width + x;
            planes->wanted[at] = (colour_a.x + colour_a.y + colour_a.z) / 3;
            planes->got[at] = (colour_b.x + colour_b.y + colour_b.z) / 3;
            planes->wanted_alpha[at] = a.a;
            planes->least_alpha[at] = (uint8_t)el_min(a.a, b.a);
            sums->overlap += el_min(a.a, b.a);
            sums->cover += el_max(a.a, b.a);
            sums->squared_error += el_dot(difference, difference) / 3;
        }
    }
}

/* Whatever lies beyond the planes is all error. */
static void add_strays(const ElPicture *wanted, const ElPicture *got, ElScoreSums *sums) {
    for (int y = got->top; y < got->top + got->height; y++) {
        bool beside = y >= wanted->top - REACH && y < wanted->top + wanted->height + REACH;
        for (int x = got->left; x < got->left + got->width; x++) {
            if (!beside || x < wanted->left - REACH || x >= wanted->left + wanted->width + REACH) {
                ElPixel stray = pixel_at(got, x, y);
                sums->cover += stray.a;
                sums->squared_error += el_dot(from_grey(stray), from_grey(stray)) / 3;
            }
        }
    }
}

static void sum_columns(const Planes *planes, int y) {
    size_t width = (size_t)planes->width;
    float *restrict columns = planes->columns;
    const float *restrict wanted = planes->wanted + (y - REACH) * width;
    const float *restrict got = planes->got + (y - REACH) * width;
    for (size_t x = 0; x < width; x++) {
        float moments[MOMENT_COUNT] = {0};
        for (size_t row = 0; row < WINDOW; row++) {
            float a = wanted[row * width + x];
            float b = got[row * width + x];
            moments[MEAN_A] += a;
            moments[MEAN_B] += b;
            moments[SQUARES] += a * a + b * b;
            moments[PRODUCT] += a * b;
        }
        for (size_t moment = 0; moment < MOMENT_COUNT; moment++) {
            columns[x * MOMENT_COUNT + moment] = moments[moment];
        }
    }
}

static float similarity_at(const Planes *planes, int x) {
    const float count = WINDOW * WINDOW;
    float sums[MOMENT_COUNT] = {0};
    for (int column = x - REACH; column <= x + REACH; column++) {
        for (int moment = 0; moment < MOMENT_COUNT; moment++) {
            sums[moment] += planes->columns[column * MOMENT_COUNT + moment];
        }
    }
    float a = sums[MEAN_A] / count;
    float b = sums[MEAN_B] / count;
    float variances = (sums[SQUARES] - count * (a * a + b * b)) / (count - 1);
    float covariance = (sums[PRODUCT] - count * (a * b)) / (count - 1);
    a += GREY;
    b += GREY;
    return (2 * a * b + MEAN_STABILISER) * (2 * covariance + VARIANCE_STABILISER) /
           ((a * a + b * b + MEAN_STABILISER) * (variances + VARIANCE_STABILISER));
}

static float sobel(const float *centre, int width) {
    const float *above = centre - width;
    const float *below = centre + width;
    float across = above[1] - above[-1] + 2 * (centre[1] - centre[-1]) + below[1] - below[-1];
    float down = below[-1] - above[-1] + 2 * (below[0] - above[0]) + below[1] - above[1];
    return sqrtf(across * across + down * down);
}

static bool is_inside(const uint8_t *centre, int width) {
    int least = 255;
    for (int row = -width; row <= width; row += width) {
        least = el_min(el_min(least, centre[row]), el_min(centre[row - 1], centre[row + 1]));
    }
    return least >= INSIDE_ALPHA;
}

static void add_structure(const Planes *planes, ElScoreSums *sums) {
    for (int y = REACH; y < planes->height - REACH; y++) {
        sum_columns(planes, y);
        for (int x = REACH; x < planes->width - REACH; x++) {
            size_t at = (size_t)y * planes->width + x;
            if (planes->wanted_alpha[at] < UNIT_ALPHA) {
                continue;
            }
            sums->texels++;
            sums->similarity += similarity_at(planes, x);
            if (is_inside(planes->least_alpha + at, planes->width)) {
                sums->wanted_gradient += sobel(planes->wanted + at, planes->width);
                sums->got_gradient += sobel(planes->got + at, planes->width);
            }
        }
    }
}

bool el_score_pictures(const ElPicture *wanted, const ElPicture *got, ElScoreSums *sums, ElError *error) {
    int width = wanted->width + 2 * REACH;
    int height = wanted->height + 2 * REACH;
    size_t texels = (size_t)width * height;
    float *levels = el_allocate(2 * texels + (size_t)width * MOMENT_COUNT, sizeof *levels, error);
    uint8_t *alphas = el_allocate(texels, 2, error);
    bool ok = levels && alphas;
    if (ok) {
        Planes planes = {
            width, height, levels, levels + texels, alphas, alphas + texels, levels + 2 * texels};
        fill_planes(wanted, got, &planes, sums);
        add_strays(wanted, got, sums);
        add_structure(&planes, sums);
    }
    free(levels);
    free(alphas);
    return ok;
}

void el_score_merge(ElScoreSums *sums, const ElScoreSums *more) {
    sums->overlap += more->overlap;
    sums->cover += more->cover;
    sums->squared_error += more->squared_error;
    sums->texels += more->texels;
    sums->similarity += more->similarity;
    sums->wanted_gradient += more->wanted_gradient;
    sums->got_gradient += more->got_gradient;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

ElScore el_score_of(const ElScoreSums *sums) {
    double psnr = -10 * log10(ratio(sums->squared_error, 255 * 255 * sums->texels));
    return (ElScore){.iou = ratio(sums->overlap, sums->cover),
                     .psnr = psnr > BEST_PSNR ? BEST_PSNR : psnr,
                     .ssim = ratio(sums->similarity, sums->texels),
                     .sharpness = 100 * ratio(sums->got_gradient, sums->wanted_gradient)};
}

bool el_score_can_pair(const ElSprite *wanted, const ElSprite *got, ElError *error) {
    if (wanted->frame_count != got->frame_count) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the true view has %d frames, and the unit has %d",
                       wanted->frame_count, got->frame_count);
    }
    return wanted->texel_size == got->texel_size ||
           EL_FAIL(error, EL_ERROR_INPUT, "the true view and the unit must both be HD, or both HD2");
}

typedef struct Comparison {
    const ElSprite *wanted, *got;
    ElScoreSums *frames;
} Comparison;

static int texels_between(int from, int from_box, int to, int to_box, int texel_size) {
    return (int)floor(((to - to_box / 2.0) - (from - from_box / 2.0)) / texel_size + 0.5);
}

static bool compare_frame(void *context, int frame, ElError *error) {
    const Comparison *comparison = context;
    const ElSprite *a = comparison->wanted;
    const ElSprite *b = comparison->got;
    ElPicture wanted = {0};
    ElPicture got = {0};
    bool ok = el_sprite_get(a, frame, EL_LAYER_BIT(EL_DIFFUSE), &wanted, error) &&
              el_sprite_get(b, frame, EL_LAYER_BIT(EL_DIFFUSE), &got, error);
    got.left = wanted.left + texels_between(wanted.left, a->box_width, got.left, b->box_width, a->texel_size);
    got.top = wanted.top + texels_between(wanted.top, a->box_height, got.top, b->box_height, a->texel_size);
    ok = ok && el_score_pictures(&wanted, &got, &comparison->frames[frame], error);
    el_picture_free(&wanted);
    el_picture_free(&got);
    return ok;
}

bool el_compare(const ElSprite *wanted, const ElSprite *got, ElScore *score, ElError *error) {
    Comparison comparison = {wanted, got, el_allocate(wanted->frame_count, sizeof(ElScoreSums), error)};
    bool ok = comparison.frames && el_score_can_pair(wanted, got, error) &&
              el_parallel_for(wanted->frame_count, compare_frame, &comparison, error);
    ElScoreSums sums = {0};
    for (int frame = 0; ok && frame < wanted->frame_count; frame++) {
        el_score_merge(&sums, &comparison.frames[frame]);
    }
    *score = el_score_of(&sums);
    free(comparison.frames);
    return ok;
}
