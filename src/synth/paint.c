#include "synth/paint.h"

static const float WEAR_SIZE = 2.5F;    /* units of the file: the grain of dirt and scuffs */
static const float SEAM_WIDTH = 0.12F;  /* of a panel's side */
static const float BLOTCH_SLOPE = 1.5F; /* the noise's usual rise over one cell */

static float lattice(uint32_t seed, int x, int y, int z) {
    uint32_t bits = seed + (uint32_t)x * 0x8DA6B343U + (uint32_t)y * 0xD8163841U + (uint32_t)z * 0xCB1AB31FU;
    bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
    return (float)(bits >> 16) / 32768 - 1;
}

/* Value noise from -1 to 1, with cells of side 1. */
static float noise(uint32_t seed, ElVector point) {
    ElVector corner = {floorf(point.x), floorf(point.y), floorf(point.z)};
    ElVector share = el_subtract(point, corner);
    float along_x[4];
    for (int i = 0; i < 4; i++) {
        int x = (int)corner.x;
        int y = (int)corner.y + i % 2;
        int z = (int)corner.z + i / 2;
        along_x[i] = el_lerp(lattice(seed, x, y, z), lattice(seed, x + 1, y, z), share.x);
    }
    return el_lerp(el_lerp(along_x[0], along_x[1], share.y), el_lerp(along_x[2], along_x[3], share.y),
                   share.z);
}

/* 1 on even cells and -1 on odd ones, passing from one to the other over `blur`. */
static float square_wave(float position, float blur) {
    float from_odd_middle = fabsf(position - 2 * floorf((position + 0.5F) / 2) - 0.5F);
    return el_clampf((1 - 2 * from_odd_middle) / blur, -1, 1);
}

/* A seam fades from a face that runs along it, which it would cover. */
static float seam(float position, float facing, float blur) {
    float distance = fabsf(position - floorf(position) - 0.5F);
    float cover = el_clampf((SEAM_WIDTH / 2 - distance) / blur + 0.5F, 0, el_minf(SEAM_WIDTH / blur, 1));
    return cover * el_ramp(fabsf(facing), 0.9F, 0.7F);
}

/* How much of the pattern's colour shows. `point` and `blur`, a texel's side, are in the pattern's cells. */
static float pattern_share(ElPattern pattern, uint32_t seed, ElVector point, ElVector normal, float blur) {
    switch (pattern) {
    case EL_STRIPES:
        return (1 - square_wave(point.z, blur)) / 2;
    case EL_CHECKS:
        point = el_add(point, (ElVector){0.37F, 0.37F, 0.37F}); /* so that a face seldom lies on a border */
        return (1 - square_wave(point.x, blur) * square_wave(point.y, blur) * square_wave(point.z, blur)) / 2;
    case EL_PANELS:
        return el_maxf(seam(point.x, normal.x, blur),
                       el_maxf(seam(point.y, normal.y, blur), seam(point.z, normal.z, blur)));
    case EL_BLOTCHES:
        return el_clampf(noise(seed, point) / (BLOTCH_SLOPE * blur) + 0.5F, 0, 1);
    default:
        return 0;
    }
}

ElVector el_paint(const ElScene *scene, int solid, ElVector point, ElVector normal) {
    const ElMaterial *material = &scene->materials[scene->solids[solid].material];
    uint32_t seed = scene->seed * 0x9E3779B9U + (uint32_t)solid * 0x85EBCA6BU;
    float share = pattern_share(material->pattern, seed, el_scale(point, 1 / material->pattern_size), normal,
                                (float)scene->texel_size / material->pattern_size);
    ElVector colour = el_along(el_scale(material->colour, 1 - share), material->pattern_colour, share);
    float dirt = material->wear > 0 ? noise(~seed, el_scale(point, 1 / (WEAR_SIZE * scene->scale))) : 0;
    return el_scale(colour, 1 + material->wear * dirt);
}
