/* Resolving: each texel's hits are mixed by coverage, and written to the layers. */
#include "draw/canvas.h"

#include "draw/mixing.h"

/* A texel's hits, mixed. */
typedef struct Mix {
    ElPaint paint;
    ElVector normal;
    float coverage, unseen, distance, heaviest;
} Mix;

static inline void add_hit(Mix *mix, const ElHit *hit, const ElPainted *painted) {
    add_lit_paint(&mix->paint, &painted->paint, hit->coverage, hit->coverage * painted->light);
    mix->normal = el_along(mix->normal, painted->normal, hit->coverage);
    mix->coverage += hit->coverage;
    mix->unseen += painted->confidence == 0 ? hit->coverage : 0;
    /* A mix of two parts' depths would belong to neither. */
    mix->distance = hit->coverage > mix->heaviest ? hit->distance : mix->distance;
    mix->heaviest = el_maxf(mix->heaviest, hit->coverage);
}

static inline ElPixel colour_at(const uint8_t *channels, uint8_t alpha) {
    return (ElPixel){channels[0], channels[1], channels[2], alpha};
}

static inline void write_texel(const Mix *mix, float level, ElPicture *picture, size_t at) {
    uint8_t bytes[EL_CHANNEL_COUNT] = {0};
    float share = 1 / mix->coverage;
    for (int first = 0; first < EL_CHANNEL_COUNT; first += EL_LANES) {
        v_store_bytes(bytes + first, v_clamp(v_load(mix->paint.channels + first) * share + 0.5F, 0, 255));
    }
    uint8_t alpha = el_to_byte(mix->coverage * 255);
    uint8_t team = bytes[EL_CHANNEL_TEAM] > 127 ? 255 : 0;
    uint8_t depth = el_to_byte(el_maxf(level, 1));
    ElVector normal = el_scale(el_normalise(mix->normal), 127.5F);
    const ElPixel layers[EL_LAYER_COUNT] = {
        [EL_DIFFUSE] = colour_at(bytes + EL_CHANNEL_DIFFUSE, alpha),
        [EL_BRIGHT] = colour_at(bytes + EL_CHANNEL_BRIGHT, alpha),
        [EL_TEAMCOLOR] = {team, team, team, team},
        [EL_EMISSIVE] = colour_at(bytes + EL_CHANNEL_EMISSIVE, 255),
        [EL_NORMAL] = {el_to_byte(127.5F + normal.x), 0, 0, el_to_byte(127.5F - normal.y)},
        [EL_SPECULAR] = colour_at(bytes + EL_CHANNEL_SPECULAR, 255),
        [EL_AO_DEPTH] = {0, bytes[EL_CHANNEL_OPENNESS], 0, depth},
    };
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (picture->layers[layer]) {
            picture->layers[layer][at] = layers[layer];
        }
    }
}

ElDrawCounts EL_KERNEL(el_resolve)(const ElCanvas *canvas, const ElDepthScale *scale, ElPicture *picture,
                                   ElPicture *guessed) {
    ElDrawCounts counts = {0};
    float at_origin = el_origin_level(scale, canvas->elevation);
    for (int i = 0; i < canvas->hit_count;) {
        const ElHit *first = &canvas->hits[i];
        Mix mix = {0};
        for (; i < canvas->hit_count && canvas->hits[i].x == first->x && canvas->hits[i].y == first->y; i++) {
            add_hit(&mix, &canvas->hits[i], &canvas->painted[i]);
        }
        if (mix.coverage > 0.5F / 255) {
            size_t at = (size_t)first->y * (size_t)canvas->width + (size_t)first->x;
            write_texel(&mix, at_origin + scale->per_texel * mix.distance, picture, at);
            counts.covered += mix.coverage >= 0.5F;
            bool unseen = mix.unseen >= 0.5F;
            counts.unseen += unseen;
            if (guessed && unseen) {
                guessed->layers[EL_DIFFUSE][at] = (ElPixel){255, 255, 255, 255};
            }
        }
    }
    return counts;
}
