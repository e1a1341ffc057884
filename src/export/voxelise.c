#include "export/voxelise.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

/* While a grid is painted, a solid cell's alpha says how far it has come. */
enum {
    UNPAINTED = 1,
    QUEUED = 2,
    PAINTED = UINT8_MAX
};

typedef struct Sampling {
    const ElSubject *subject;
    ElVoxels *voxels;
} Sampling;

ElSubject el_subject(const ElModel *model, float longest) {
    ElVector low;
    ElVector high;
    el_model_bounds(model, &low, &high);
    ElVector size = el_subtract(high, low);
    return (ElSubject){model, el_maxf(el_maxf(el_maxf(size.x, size.y), size.z) / longest, 1)};
}

float el_subject_distance(const ElSubject *subject, ElVector point) {
    return el_model_distance(subject->model, el_scale(point, subject->voxel_size)) / subject->voxel_size;
}

ElVector el_voxel_centre(const ElVoxels *voxels, ElCell cell) {
    return el_add(el_voxel_corner(voxels, cell), (ElVector){0.5F, 0.5F, 0.5F});
}

static float slope(const ElSubject *subject, ElVector point, ElVector way) {
    return el_subject_distance(subject, el_along(point, way, 0.5F)) -
           el_subject_distance(subject, el_along(point, way, -0.5F));
}

ElPixel el_colour_near(const ElSubject *subject, ElVector point) {
    ElVector outward = {slope(subject, point, (ElVector){1, 0, 0}),
                        slope(subject, point, (ElVector){0, 1, 0}),
                        slope(subject, point, (ElVector){0, 0, 1})};
    ElVector surface = el_along(point, el_normalise(outward), -el_subject_distance(subject, point));
    ElPixel colour = el_model_colour(subject->model, el_scale(surface, subject->voxel_size));
    colour.a = colour.a ? UINT8_MAX : 0;
    return colour;
}

static ElPixel sample(const ElSubject *subject, ElVector point) {
    float distance = el_subject_distance(subject, point);
    if (distance >= EL_SKIN) {
        return (ElPixel){0};
    }
    ElPixel seen = distance > EL_SKIN - 1 ? el_colour_near(subject, point) : (ElPixel){0};
    return seen.a ? seen : (ElPixel){128, 128, 128, UNPAINTED}; /* a part that nothing sees stays grey */
}

/* Counts layers from the first inside the empty border. */
static bool sample_layer(void *context, int layer, ElError *error) {
    (void)error;
    const Sampling *sampling = context;
    const ElVoxels *voxels = sampling->voxels;
    for (int y = 1; y < voxels->size.at[1] - 1; y++) {
        for (int x = 1; x < voxels->size.at[0] - 1; x++) {
            ElCell cell = {{x, y, layer + 1}};
            *el_voxel(voxels, cell) = sample(sampling->subject, el_voxel_centre(voxels, cell));
        }
    }
    return true;
}

/* A cell in the open blends its painted neighbours. A hidden one copies one, and so adds no colour. */
static void paint_from_neighbours(const ElVoxels *voxels, ElCell cell) {
    int most = el_voxel_is_exposed(voxels, cell) ? EL_CELL_FACES : 1;
    ElVector sum = {0};
    int count = 0;
    for (int face = 0; face < EL_CELL_FACES && count < most; face++) {
        ElPixel colour = *el_voxel(voxels, el_cell_neighbour(cell, face));
        if (colour.a == PAINTED) {
            sum = el_add(sum, (ElVector){colour.r, colour.g, colour.b});
            count++;
        }
    }
    sum = el_scale(sum, 1 / (float)el_max(count, 1));
    *el_voxel(voxels, cell) = (ElPixel){el_to_byte(sum.x), el_to_byte(sum.y), el_to_byte(sum.z), PAINTED};
}

static ElCell cell_at(uint32_t index, ElCell size) {
    int row = (int)index / size.at[0];
    return (ElCell){{(int)index % size.at[0], row % size.at[1], row / size.at[1]}};
}

/* Paint spreads breadth first from the cells that have it. */
static bool spread_paint(ElVoxels *voxels, ElError *error) {
    size_t total = el_cell_total(voxels->size);
    uint32_t *queue = el_allocate(total, sizeof *queue, error);
    if (!queue) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (voxels->cells[i].a == PAINTED) {
            queue[count++] = (uint32_t)i;
        }
    }
    for (size_t done = 0; done < count; done++) {
        ElCell cell = cell_at(queue[done], voxels->size);
        if (el_voxel(voxels, cell)->a == QUEUED) {
            paint_from_neighbours(voxels, cell);
        }
        for (int face = 0; face < EL_CELL_FACES; face++) {
            size_t next = el_cell_index(el_cell_neighbour(cell, face), voxels->size);
            if (voxels->cells[next].a == UNPAINTED) {
                voxels->cells[next].a = QUEUED;
                queue[count++] = (uint32_t)next;
            }
        }
    }
    for (size_t i = 0; i < total; i++) {
        voxels->cells[i].a = voxels->cells[i].a ? PAINTED : 0;
    }
    free(queue);
    return true;
}

ElVoxels *el_voxelise(const ElSubject *subject, ElError *error) {
    ElVector low;
    ElVector high;
    el_model_bounds(subject->model, &low, &high);
    low = el_scale(low, 1 / subject->voxel_size);
    high = el_scale(high, 1 / subject->voxel_size);
    ElVector origin = {floorf(low.x) - 1, floorf(low.y) - 1, floorf(low.z) - 1};
    ElVector extent = el_subtract(high, origin);
    ElCell size = {{(int)ceilf(extent.x) + 1, (int)ceilf(extent.y) + 1, (int)ceilf(extent.z) + 1}};
    Sampling sampling = {subject, el_voxels_create(size, error)};
    if (!sampling.voxels) {
        return NULL;
    }
    sampling.voxels->origin = origin;
    if (!el_parallel_for(size.at[2] - 2, sample_layer, &sampling, error) ||
        !spread_paint(sampling.voxels, error)) {
        el_voxels_free(sampling.voxels);
        return NULL;
    }
    return sampling.voxels;
}
