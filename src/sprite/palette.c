#include "sprite/palette.h"

#include <limits.h>

/* The brightness of the player's entries in the game's own palette. */
static const uint8_t TEAM_GREYS[EL_TEAM_ENTRIES] = {255, 222, 189, 156, 124, 91, 58, 25};

enum {
    MEMO_BITS = 10 /* art has few colours, so a small table of past answers spares most searches */
};

typedef struct Memo {
    uint64_t keys[1 << MEMO_BITS];
    uint8_t entries[1 << MEMO_BITS];
} Memo;

/* Never 0, which marks a free slot. */
static uint64_t key_of(ElPixel colour, bool team) {
    uint32_t bits = (uint32_t)colour.r << 24 | (uint32_t)colour.g << 16 | (uint32_t)colour.b << 8 | colour.a;
    return (uint64_t)(colour.a > 0 ? bits : 0) << 2 | (uint64_t)team << 1 | 1;
}

static size_t slot_of(uint64_t key) {
    return (size_t)(key * 0x9E3779B97F4A7C15U >> (64 - MEMO_BITS)); /* Fibonacci hashing */
}

static ElPixel team_grey(int shade) {
    return (ElPixel){TEAM_GREYS[shade], TEAM_GREYS[shade], TEAM_GREYS[shade], UINT8_MAX};
}

void el_palette_make_classic(ElPalette *palette) {
    palette->colours[0].a = 0;
    for (int shade = 0; shade < EL_TEAM_ENTRIES; shade++) {
        palette->colours[EL_FIRST_TEAM_ENTRY + shade] = team_grey(shade);
    }
}

bool el_palette_is_classic(const ElPalette *palette) {
    bool classic = palette->count == EL_PALETTE_SIZE && palette->colours[0].a == 0;
    for (int shade = 0; classic && shade < EL_TEAM_ENTRIES; shade++) {
        classic = el_same_pixel(palette->colours[EL_FIRST_TEAM_ENTRY + shade], team_grey(shade));
    }
    return classic;
}

/* The player's entries are told apart by the team-colour layer. */
static bool is_taken(const ElPalette *palette, ElPixel colour) {
    for (int i = 0; i < palette->count; i++) {
        if (palette->used[i] && !el_is_team_entry(i) && el_same_pixel(palette->colours[i], colour)) {
            return true;
        }
    }
    return false;
}

void el_palette_set_apart(ElPalette *palette, int entry) {
    ElPixel own = palette->colours[entry];
    ElPixel *colour = &palette->colours[entry];
    for (int step = 1; !el_is_team_entry(entry) && is_taken(palette, *colour); step++) {
        /* The step's bits are dealt out to the three channels in turn. */
        uint8_t flips[3] = {0};
        for (int bit = 0; step >> bit > 0; bit++) {
            flips[bit % 3] |= (uint8_t)((step >> bit & 1) << bit / 3);
        }
        *colour = (ElPixel){own.r ^ flips[0], own.g ^ flips[1], own.b ^ flips[2], own.a};
    }
}

/* Between premultiplied colours. The weights are a common stand-in for the eye's. */
static int distance(ElPixel a, ElPixel b) {
    int red = (a.r * a.a - b.r * b.a) / UINT8_MAX;
    int green = (a.g * a.a - b.g * b.a) / UINT8_MAX;
    int blue = (a.b * a.a - b.b * b.a) / UINT8_MAX;
    int alpha = a.a - b.a;
    return 3 * red * red + 4 * green * green + 2 * blue * blue + 9 * alpha * alpha;
}

static uint8_t nearest_entry(const ElPalette *palette, ElPixel colour, bool classic, bool team) {
    int best = 0;
    int least = INT_MAX;
    for (int i = 0; i < palette->count; i++) {
        bool open = palette->colours[i].a == 0 ? colour.a < EL_HALF_COVERED : palette->used[i];
        if (classic && colour.a > 0 && (team || el_is_team_entry(i))) {
            open = team && el_is_team_entry(i);
        }
        int apart = open ? distance(colour, palette->colours[i]) : INT_MAX;
        if (apart < least) {
            least = apart;
            best = i;
        }
    }
    return (uint8_t)best;
}

void el_palette_match(const ElPalette *palette, const ElPicture *picture, uint8_t *indices) {
    const ElPixel *mask = el_palette_is_classic(palette) ? picture->layers[EL_TEAMCOLOR] : NULL;
    Memo memo = {0};
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        ElPixel colour = picture->layers[EL_DIFFUSE][i];
        bool team = mask && mask[i].r >= EL_HALF_COVERED;
        uint64_t key = key_of(colour, team);
        size_t slot = slot_of(key);
        if (memo.keys[slot] != key) {
            memo.keys[slot] = key;
            memo.entries[slot] = nearest_entry(palette, colour, mask != NULL, team);
        }
        indices[i] = memo.entries[slot];
    }
}

/* A missing colour goes at the end, or into a full palette's last unused entry. */
static bool use_colour(ElPalette *palette, ElPixel colour) {
    bool found = false;
    int spare = -1;
    for (int i = 0; i < palette->count; i++) {
        if (key_of(palette->colours[i], false) == key_of(colour, false)) {
            palette->used[i] = found = true;
        } else if (!palette->used[i]) {
            spare = i;
        }
    }
    if (found) {
        return true;
    }
    spare = palette->count < EL_PALETTE_SIZE ? palette->count++ : spare;
    if (spare >= 0) {
        palette->colours[spare] = colour;
        palette->used[spare] = true;
    }
    return spare >= 0;
}

void el_palette_gather(ElPalette *palette, const ElPicture *pictures, int count) {
    Memo memo = {0};
    bool fits = true;
    for (const ElPicture *picture = pictures; fits && picture < pictures + count; picture++) {
        for (size_t i = 0; fits && i < (size_t)picture->width * (size_t)picture->height; i++) {
            uint64_t key = key_of(picture->layers[EL_DIFFUSE][i], false);
            if (memo.keys[slot_of(key)] != key) {
                memo.keys[slot_of(key)] = key;
                fits = use_colour(palette, picture->layers[EL_DIFFUSE][i]);
            }
        }
    }
    if (!fits || !use_colour(palette, (ElPixel){0})) {
        *palette = (ElPalette){0};
    }
}
