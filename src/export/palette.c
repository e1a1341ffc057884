#include "export/palette.h"

#include "core/bytes.h"
#include "sprite/palette.h"

#include <string.h>

/* What a run of hidden voxels counts for, beside one in view. */
#define HIDDEN_WEIGHT 0.001F

typedef struct Shade {
    uint8_t channels[3];
    uint8_t number; /* of the palette's nearest colour */
    float weight;
} Shade;

/* A stretch of shades that one colour will stand for. */
typedef struct Cluster {
    Shade *shades;
    size_t count;
    double mean[3];
    int widest;    /* channel */
    double spread; /* its weighted squared deviation; 0 for a single shade */
} Cluster;

static Shade shade_of(ElPixel colour, float weight) {
    return (Shade){{colour.r, colour.g, colour.b}, 0, weight};
}

static int compare_shades(const void *first, const void *second) {
    return memcmp(((const Shade *)first)->channels, ((const Shade *)second)->channels, 3);
}

static int compare_shades_then_weights(const void *first, const void *second) {
    int order = compare_shades(first, second);
    float difference = ((const Shade *)first)->weight - ((const Shade *)second)->weight;
    return order ? order : (difference > 0) - (difference < 0);
}

/* Lists each colour once, in order. Returns how many there are. */
static size_t list_shades(const ElVoxels *voxels, ElBuffer *list) {
    ElPixel previous = {0};
    ElCell cell = {{0}};
    do {
        ElPixel colour = *el_voxel(voxels, cell);
        bool exposed = el_voxel_is_exposed(voxels, cell);
        if (exposed || (colour.a && !el_same_pixel(colour, previous))) {
            Shade shade = shade_of(colour, exposed ? 1 : HIDDEN_WEIGHT);
            el_buffer_add(list, &shade, sizeof shade);
        }
        previous = colour;
    } while (el_cell_next(&cell, voxels->size));
    Shade *shades = (Shade *)list->data;
    size_t listed = list->size / sizeof *shades;
    if (listed == 0) {
        return 0;
    }
    qsort(shades, listed, sizeof *shades, compare_shades_then_weights);
    size_t last = 0;
    for (size_t i = 1; i < listed; i++) {
        if (compare_shades(&shades[i], &shades[last]) == 0) {
            shades[last].weight += shades[i].weight;
        } else {
            shades[++last] = shades[i];
        }
    }
    return last + 1;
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

static void choose_colours(Shade *shades, size_t count, int most, ElIndexedVoxels *indexed) {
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
        indexed->colours[i + 1] = typical_colour(&clusters[i]);
    }
    indexed->colour_count = made;
}

static uint8_t nearest_number(const ElIndexedVoxels *indexed, const Shade *shade) {
    int nearest = 0;
    double least = 0;
    for (int number = 1; number <= indexed->colour_count; number++) {
        ElPixel colour = indexed->colours[number];
        double distance = squared_distance(shade, colour.r, colour.g, colour.b);
        if (nearest == 0 || distance < least) {
            least = distance;
            nearest = number;
        }
    }
    return (uint8_t)nearest;
}

static void number_cells(const ElVoxels *voxels, Shade *shades, size_t count, ElIndexedVoxels *indexed) {
    qsort(shades, count, sizeof *shades, compare_shades);
    for (size_t i = 0; i < count; i++) {
        shades[i].number = nearest_number(indexed, &shades[i]);
    }
    ElPixel previous = {0};
    uint8_t number = 0;
    for (size_t i = 0; i < el_cell_total(voxels->size); i++) {
        if (!el_same_pixel(voxels->cells[i], previous)) {
            previous = voxels->cells[i];
            Shade wanted = shade_of(previous, 0);
            const Shade *found =
                previous.a ? bsearch(&wanted, shades, count, sizeof *shades, compare_shades) : NULL;
            number = found ? found->number : 0;
        }
        indexed->cells[i] = number;
    }
}

bool el_voxels_index(const ElVoxels *voxels, int most, ElIndexedVoxels *indexed, ElError *error) {
    *indexed = (ElIndexedVoxels){.size = voxels->size};
    ElBuffer list = {0};
    size_t count = list_shades(voxels, &list);
    indexed->cells =
        el_buffer_check(&list, error) ? el_allocate(el_cell_total(voxels->size), 1, error) : NULL;
    if (indexed->cells && count > 0) {
        choose_colours((Shade *)list.data, count, most, indexed);
        number_cells(voxels, (Shade *)list.data, count, indexed);
    }
    el_buffer_free(&list);
    return indexed->cells != NULL;
}
