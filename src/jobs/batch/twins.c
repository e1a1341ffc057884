/* Finding the HD and HD2 files of one unit: they have one name, one box and one frame table. */
#include "jobs/batch/roster.h"

#include "core/file.h"
#include "core/parallel.h"
#include "formats/sprites/files.h"
#include "starcraft/stock.h"

#include <string.h>
#include <xxhash.h>

typedef struct Candidate {
    ElEntry *entry;
    bool to_read;
    int texel_size; /* 0 unless it is an .anim that could be read */
    uint64_t table; /* a hash of the box and the frames' places */
} Candidate;

static int name_order(const Candidate *a, const Candidate *b) {
    return strcmp(el_path_name(a->entry->name), el_path_name(b->entry->name));
}

static int by_name(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    int order = name_order(a, b);
    return order != 0 ? order : (int)(a->entry - b->entry);
}

static bool read_table(void *context, int index, ElError *error) {
    Candidate *candidate = (Candidate *)context + index;
    if (!candidate->to_read || !el_format_by_name(candidate->entry->path)->encode_twins) {
        return true;
    }
    ElError unread = {0}; /* a bad file is reported when its turn comes */
    ElSprite *sprite = el_sprite_read(candidate->entry->path, NULL, &unread);
    if (!sprite) {
        return el_error_forgive(&unread, error);
    }
    candidate->texel_size = sprite->texel_size;
    const int box[] = {sprite->box_width, sprite->box_height};
    candidate->table = XXH3_64bits(box, sizeof box);
    for (int i = 0; i < sprite->frame_count; i++) {
        const int place[] = {sprite->frames[i].left, sprite->frames[i].top};
        candidate->table = XXH3_64bits_withSeed(place, sizeof place, candidate->table);
    }
    el_sprite_free(sprite);
    return true;
}

/* A scale makes HD of HD2. It would also enlarge the HD units beside them, or fill an HD2 folder with HD. */
static bool check_scaling(const Candidate *candidates, int count, ElError *error) {
    bool any_hd = false;
    for (int i = 0; i < count; i++) {
        any_hd |= candidates[i].texel_size == 1;
    }
    for (const Candidate *hd2 = candidates; hd2 < candidates + count; hd2++) {
        if (hd2->texel_size == 2 && (any_hd || el_is_under_hd2(hd2->entry->name))) {
            return EL_FAIL_AT(error, "scale", EL_ERROR_USAGE,
                              "%s: a scale makes HD of this HD2 file, %s; name the folder of HD2 files alone",
                              hd2->entry->path,
                              any_hd ? "but would enlarge the HD inputs too"
                                     : "which would still land under HD2/");
        }
    }
    return true;
}

static bool could_pair(const Candidate *hd, const Candidate *hd2) {
    return hd->texel_size == 1 && hd2->texel_size == 2 && hd->table == hd2->table;
}

/* Skins share names and may share tables, so where there is a choice the game's layout decides. */
static void pair(Candidate *group, int count) {
    for (Candidate *hd = group; hd < group + count; hd++) {
        for (Candidate *hd2 = group; hd2 < group + count; hd2++) {
            if (!could_pair(hd, hd2) || !hd2->entry->path || hd->entry->twin_path) {
                continue;
            }
            int rivals = 0;
            for (const Candidate *other = group; other < group + count; other++) {
                rivals += other != hd && other != hd2 && (could_pair(hd, other) || could_pair(other, hd2));
            }
            if (rivals == 0 || el_is_in_twin_folder(hd2->entry->path, hd->entry->path)) {
                hd->entry->twin_path = hd2->entry->path;
                hd->entry->twin_name = hd2->entry->name;
                hd2->entry->path = NULL;
            }
        }
    }
}

static void match_group(Candidate *group, int count) {
    pair(group, count);
    int units = 0;
    for (int i = 0; i < count; i++) {
        units += group[i].entry->path != NULL;
    }
    for (int i = 0; i < count; i++) {
        group[i].entry->name_shared = units > 1;
    }
}

bool el_roster_match_names(ElRoster *roster, const ElRosterOptions *options, ElError *error) {
    int count = roster->count;
    Candidate *candidates = el_allocate((size_t)count, sizeof *candidates, error);
    if (!candidates) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        candidates[i] =
            (Candidate){.entry = &roster->entries[i],
                        .to_read = options->scaled && el_path_kind(roster->entries[i].path) == EL_PATH_FILE};
    }
    qsort(candidates, (size_t)count, sizeof *candidates, by_name);
    for (int i = 1; i < count; i++) {
        if (name_order(&candidates[i - 1], &candidates[i]) == 0) {
            candidates[i - 1].to_read = candidates[i].to_read = true;
        }
    }
    bool ok = !options->pair_twins || (el_parallel_for(count, read_table, candidates, error) &&
                                       (!options->scaled || check_scaling(candidates, count, error)));
    for (int first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && name_order(&candidates[first], &candidates[end]) == 0) {
            end++;
        }
        match_group(candidates + first, end - first);
    }
    el_roster_close_gaps(roster);
    free(candidates);
    return ok;
}
