#include "export/charts.h"

#include "core/memory.h"
#include "core/shelves.h"

/* Tallest first, and otherwise as given, so that every qsort agrees. */
static int compare_heights(const void *first, const void *second) {
    const ElChart *a = *(ElChart *const *)first;
    const ElChart *b = *(ElChart *const *)second;
    return a->height != b->height ? b->height - a->height : (a > b) - (a < b);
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
    ElShelves shelves = {.longest = width};
    for (size_t i = 0; i < count; i++) {
        el_shelves_place(&shelves, charts[i]->width, charts[i]->height, &charts[i]->left, &charts[i]->top);
    }
    bool ok = el_image_create(texture, width, shelves.height, error);
    for (int i = 0; ok && i < texture->width * texture->height; i++) {
        texture->pixels[i].a = UINT8_MAX;
    }
    free(charts);
    return ok;
}
