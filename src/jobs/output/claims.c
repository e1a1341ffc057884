#include "jobs/output/claims.h"

#include "core/file.h"
#include "core/location.h"

#include <string.h>

typedef struct ElClaim {
    ElLocation location;
    char *path;
    const char *owner;
    int order;
} Claim;

bool el_claims_add(ElClaims *claims, const char *path, const char *owner, ElError *error) {
    if (claims->count == claims->capacity) {
        int capacity = 2 * claims->capacity + 16;
        Claim *items = el_reallocate(claims->items, (size_t)capacity, sizeof *items, error);
        if (!items) {
            return false;
        }
        claims->items = items;
        claims->capacity = capacity;
    }
    Claim claim = {.owner = owner, .order = claims->count};
    if (!el_path_locate(path, &claim.location, error)) {
        return false;
    }
    claim.path = el_string_print(error, "%s", path);
    claims->items[claims->count] = claim;
    claims->count += claim.path != NULL;
    return claim.path != NULL;
}

bool el_claims_add_all(ElClaims *claims, const ElPaths *paths, const char *owner, ElError *error) {
    bool ok = true;
    for (int i = 0; ok && i < paths->count; i++) {
        ok = el_claims_add(claims, paths->items[i], owner, error);
    }
    return ok;
}

/* Claims on one file come together, the readers' first. */
static int by_location(const void *first, const void *second) {
    const Claim *a = first;
    const Claim *b = second;
    int order = memcmp(&a->location, &b->location, sizeof a->location);
    if (order == 0) {
        order = (a->owner != NULL) - (b->owner != NULL);
    }
    return order != 0 ? order : a->order - b->order;
}

static bool refuse(const Claim *earlier, const Claim *writer, ElError *error) {
    if (!earlier->owner) {
        return EL_FAIL(error, EL_ERROR_USAGE,
                       "%s: writing it would overwrite the input %s; choose another output", writer->path,
                       earlier->path);
    }
    if (earlier->owner == writer->owner) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: two outputs would land on this one name", writer->path);
    }
    return EL_FAIL(error, EL_ERROR_USAGE, "%s: both %s and %s would land on this one name", writer->path,
                   earlier->owner, writer->owner);
}

bool el_claims_settle(ElClaims *claims, ElError *error) {
    if (claims->count == 0) {
        return true;
    }
    qsort(claims->items, (size_t)claims->count, sizeof *claims->items, by_location);
    const Claim *clash = NULL;
    for (const Claim *claim = claims->items + 1; claim < claims->items + claims->count; claim++) {
        if (claim->owner && memcmp(&claim[-1].location, &claim->location, sizeof claim->location) == 0 &&
            (!clash || claim->order < clash->order) && el_file_status(claim->path).kind != EL_PATH_STREAM) {
            clash = claim;
        }
    }
    return !clash || refuse(clash - 1, clash, error);
}

void el_claims_free(ElClaims *claims) {
    for (int i = 0; i < claims->count; i++) {
        free(claims->items[i].path);
    }
    free(claims->items);
    *claims = (ElClaims){0};
}

bool el_outputs_prepare(const ElPaths *inputs, const ElPaths *outputs, ElError *error) {
    ElClaims claims = {0};
    bool ok = el_claims_add_all(&claims, inputs, NULL, error) &&
              el_claims_add_all(&claims, outputs, "", error) && el_claims_settle(&claims, error);
    el_claims_free(&claims);
    for (int i = 0; ok && i < outputs->count; i++) {
        ok = el_folder_create_for(outputs->items[i], error);
    }
    return ok;
}
