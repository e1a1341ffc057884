#include "export/charts.h"

#include "core/memory.h"
#include "core/vector.h"

/* Tallest first, and otherwise as given, so that every qsort agrees. */
static int compare_heights(const void *first, const void *second) {
    const ElChart *a = *(ElChart *const *)first;
    const ElChart *b = *(ElChart *const *)second;
    return a->height != b->height ? b->height - a->height : (a > b) - (a < b);
}

/* Lays them on shelves. Returns the height. */
static int shelve(ElChart **charts, size_t count, int width) {
    int left = width;
    int top = 0;
    int bottom = 0;
    for (size_t i = 0; i < count; i++) {
        if (left + charts[i]->width > width) {
            left = 0;
            top = bottom;
            bottom += charts[i]->height;
        }
        charts[i]->left = left;
        charts[i]->top = top;
        left += charts[i]->width;
    }
    return bottom;
}

bool el_charts_pack(ElChart *first, size_t count, size_t stride, ElImage *texture, ElError *error) {
    ElChart **charts = el_allocate(count, sizeof(ElChart *), error);
    if (!charts) {
        return false;
    }
    double area = 0;
    int width = 1;
    for (size_t i = 0; i < count; i++) {
        charts[i] = (ElChart *)((char *)first + i * stride);
        area += (double)charts[i]->width * charts[i]->height;
        width = el_max(width, charts[i]->width);
    }
    width = el_max(width, (int)ceil(sqrt(area)));
    qsort(charts, count, sizeof(ElChart *), compare_heights);
    bool ok = el_image_create(texture, width, shelve(charts, count, width), error);
    for (int i = 0; ok && i < texture->width * texture->height; i++) {
        texture->pixels[i].a = UINT8_MAX;
    }
    free(charts);
    return ok;
}
