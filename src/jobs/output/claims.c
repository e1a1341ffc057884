#include "jobs/output/claims.h"

#include "core/file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Tells one file from all others before it exists: its nearest ancestor that does, and the way from there. */
typedef struct Identity {
    uint64_t device, number, way;
} Identity;

typedef struct ElClaim {
    Identity identity;
    char *path;
    const char *owner;
    int order;
} Claim;

/* Takes one name of a path. `known` exists, and `way` is what lies beyond it; both have room for the path.
 * The way is in lower case, because the games' file systems do not tell cases apart. */
static void step(char *known, char *way, const char *name, size_t length) {
    if (length == 0 || (length == 1 && name[0] == '.')) {
        return;
    }
    if (!*way) {
        char *end = known + strlen(known);
        sprintf(end, "%.*s/", (int)length, name);
        end[length] = 0;
        bool exists = el_file_status(known).kind != EL_PATH_MISSING;
        end[exists ? length : 0] = exists ? '/' : 0;
        if (exists) {
            return;
        }
    } else if (length == 2 && name[0] == '.' && name[1] == '.') {
        *strrchr(way, '/') = 0;
        return;
    }
    way += strlen(way);
    *way++ = '/';
    for (size_t i = 0; i < length; i++) {
        *way++ = (char)tolower((unsigned char)name[i]);
    }
    *way = 0;
}

static bool identify(const char *path, Identity *identity, ElError *error) {
    size_t room = strlen(path) + sizeof "/.";
    char *known = el_allocate(2, room, error);
    if (!known) {
        return false;
    }
    char *way = known + room;
    size_t root = 0;
    while (el_is_separator(path[root])) {
        known[root++] = '/';
    }
    for (const char *name = path + root; *name;) {
        size_t length = 0;
        while (name[length] && !el_is_separator(name[length])) {
            length++;
        }
        step(known, way, name, length);
        name += length + (name[length] != 0);
    }
    size_t end = strlen(known);
    if (end > root) {
        known[end - 1] = 0;
    }
    ElFileStatus status = el_file_status(*known ? known : ".");
    *identity = (Identity){status.device, status.number, XXH3_64bits(way, strlen(way))};
    free(known);
    return true;
}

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
    if (!identify(path, &claim.identity, error)) {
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
static int by_identity(const void *first, const void *second) {
    const Claim *a = first;
    const Claim *b = second;
    int order = memcmp(&a->identity, &b->identity, sizeof a->identity);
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
    qsort(claims->items, (size_t)claims->count, sizeof *claims->items, by_identity);
    const Claim *clash = NULL;
    for (const Claim *claim = claims->items + 1; claim < claims->items + claims->count; claim++) {
        if (claim->owner && memcmp(&claim[-1].identity, &claim->identity, sizeof claim->identity) == 0 &&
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
