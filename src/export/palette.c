#include "export/palette.h"

#include "core/bytes.h"
#include "core/vector.h"

#include <string.h>

/* What a run of hidden voxels counts for, beside one in view. */
#define HIDDEN_WEIGHT 0.001F

/* Of 2^32, for Fibonacci hashing. */
static const uint32_t GOLDEN_RATIO = 2654435769U;

enum {
    COLOUR_BITS = 24
};

typedef struct Shade {
    uint8_t channels[3];
    uint8_t number; /* of the palette's nearest colour */
    float weight;   /* 0 in a free slot */
} Shade;

/* A hash table with linear probing, at most half full. */
typedef struct Histogram {
    Shade *slots;
    int bits; /* of a slot's number */
} Histogram;

/* A stretch of shades that one colour will stand for. */
typedef struct Cluster {
    Shade *shades;
    size_t count;
    double mean[3];
    int widest;    /* channel */
    double spread; /* its weighted squared deviation; 0 for a single shade */
} Cluster;

static bool histogram_create(Histogram *histogram, size_t most_shades, ElError *error) {
    histogram->bits = 1;
    while (histogram->bits <= COLOUR_BITS && (size_t)1 << histogram->bits < 2 * most_shades) {
        histogram->bits++;
    }
    histogram->slots = el_allocate((size_t)1 << histogram->bits, sizeof(Shade), error);
    return histogram->slots != NULL;
}

/* The colour's slot, or the free one that it is to have. */
static Shade *slot_of(const Histogram *histogram, ElPixel colour) {
    const uint8_t channels[] = {colour.r, colour.g, colour.b};
    uint32_t key = (uint32_t)colour.r << 16 | (uint32_t)colour.g << 8 | colour.b;
    uint32_t slot = key * GOLDEN_RATIO >> (32 - histogram->bits);
    while (histogram->slots[slot].weight > 0 && memcmp(histogram->slots[slot].channels, channels, 3) != 0) {
        slot = (slot + 1) & ((1U << histogram->bits) - 1);
    }
    memcpy(histogram->slots[slot].channels, channels, 3);
    return &histogram->slots[slot];
}

static Cluster cluster_of(Shade *shades, size_t count) {
    Cluster cluster = {.shades = shades, .count = count};
    for (int channel = 0; channel < 3; channel++) {
        double weight = 0;
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            weight += shades[i].weight;
            sum += (double)shades[i].weight * (shades[i].channels[channel] - shades[0].channels[channel]);
        }
        cluster.mean[channel] = shades[0].channels[channel] + sum / weight;
        double spread = 0;
        for (size_t i = 0; i < count; i++) {
            double deviation = shades[i].channels[channel] - cluster.mean[channel];
            spread += shades[i].weight * deviation * deviation;
        }
        if (spread > cluster.spread) {
            cluster.spread = spread;
            cluster.widest = channel;
        }
    }
    return cluster;
}

/* Cuts a cluster at its mean, and returns the upper part. */
static Cluster split(Cluster *cluster) {
    Shade *shades = cluster->shades;
    size_t lower = 0;
    for (size_t i = 0; i < cluster->count; i++) {
        if (shades[i].channels[cluster->widest] < cluster->mean[cluster->widest]) {
            Shade moved = shades[i];
            shades[i] = shades[lower];
            shades[lower++] = moved;
        }
    }
    Cluster upper = cluster_of(shades + lower, cluster->count - lower);
    *cluster = cluster_of(shades, lower);
    return upper;
}

static double squared_distance(const Shade *shade, double r, double g, double b) {
    r -= shade->channels[0];
    g -= shade->channels[1];
    b -= shade->channels[2];
    return r * r + g * g + b * b;
}

/* A member rather than the mean, so that pixel art stays on its own colours. */
static ElPixel typical_colour(const Cluster *cluster) {
    const double *mean = cluster->mean;
    const Shade *best = cluster->shades;
    for (const Shade *shade = best; shade < cluster->shades + cluster->count; shade++) {
        if (squared_distance(shade, mean[0], mean[1], mean[2]) <
            squared_distance(best, mean[0], mean[1], mean[2])) {
            best = shade;
        }
    }
    return (ElPixel){best->channels[0], best->channels[1], best->channels[2], UINT8_MAX};
}

static void choose_colours(Shade *shades, size_t count, int most, ElVoxelList *list) {
    Cluster clusters[UINT8_MAX];
    clusters[0] = cluster_of(shades, count);
    int made = 1;
    for (; made < most; made++) {
        Cluster *widest = clusters;
        for (int i = 1; i < made; i++) {
            widest = clusters[i].spread > widest->spread ? &clusters[i] : widest;
        }
        if (widest->spread == 0) {
            break;
        }
        clusters[made] = split(widest);
    }
    for (int i = 0; i < made; i++) {
        list->colours[i + 1] = typical_colour(&clusters[i]);
    }
    list->colour_count = made;
}

static uint8_t nearest_number(const ElVoxelList *list, ElPixel colour) {
    int best = INT32_MAX; /* the squared distance, above a byte for the number */
    for (int number = 1; number <= list->colour_count; number++) {
        int r = list->colours[number].r - colour.r;
        int g = list->colours[number].g - colour.g;
        int b = list->colours[number].b - colour.b;
        best = el_min(best, (r * r + g * g + b * b) << 8 | number);
    }
    return (uint8_t)best;
}

bool el_voxels_index(ElVoxelList *list, int most, ElError *error) {
    Histogram histogram;
    if (!histogram_create(&histogram, list->run_count, error)) {
        return false;
    }
    for (const ElVoxelRun *run = list->runs; run < list->runs + list->run_count; run++) {
        slot_of(&histogram, run->colour)->weight += run->exposed ? 1 : HIDDEN_WEIGHT;
    }
    ElBuffer shades = {0};
    for (size_t i = 0; i < (size_t)1 << histogram.bits; i++) {
        if (histogram.slots[i].weight > 0) {
            el_buffer_add(&shades, &histogram.slots[i], sizeof(Shade));
        }
    }
    bool ok = el_buffer_check(&shades, error);
    if (ok && shades.size > 0) {
        choose_colours((Shade *)shades.data, shades.size / sizeof(Shade), most, list);
    }
    for (ElVoxelRun *run = list->runs; ok && run < list->runs + list->run_count; run++) {
        Shade *shade = slot_of(&histogram, run->colour);
        run->number = shade->number = shade->number ? shade->number : nearest_number(list, run->colour);
    }
    el_buffer_free(&shades);
    free(histogram.slots);
    return ok;
}
