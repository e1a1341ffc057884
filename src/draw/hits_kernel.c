/* From rays to coverage: an edge covers a texel by a half, less the ray's clearance. */
#include "draw/canvas.h"

#include "core/simd.h"
#include "shape/rays.h"

/* Texels of the picture. A ray is inside the outline, however little it enters the solid, when none about it
 * has more clearance than the first; at the second it may be on an edge. */
static const float SURROUNDED = 0.25F;
static const float BESIDE_EDGE = 0.5F;

/* Texels behind a contact within which another ray's may be on the same surface, seen at a slant. */
static const float SAME_PART = 12.0F;

/* The rays' contacts by texel, with a border. A contact that is not there has a clearance of EL_SOLID_REACH.
 */
typedef struct Contacts {
    int height;
    float *distances[EL_CONTACTS_PER_RAY], *clearances[EL_CONTACTS_PER_RAY];
} Contacts;

static void map_contacts(const Contacts *contacts, const ElRay *rays, int count) {
    for (const ElRay *ray = rays; ray < rays + count; ray++) {
        for (int i = 0, at = ray->x * contacts->height + ray->y; i < EL_CONTACTS_PER_RAY; i++) {
            contacts->distances[i][at] = i < ray->contact_count ? ray->contacts[i].distance : 0;
            contacts->clearances[i][at] =
                i < ray->contact_count ? ray->contacts[i].clearance : EL_SOLID_REACH;
        }
    }
}

/* An edge's clearance grows from texel to texel. That of a thin plate, met face on, is shallow all over, and
 * the plate is opaque all the same. */
static inline Floats surrounded(const Contacts *contacts, int at, Floats distances, float zoom) {
    Floats most = v_all(-EL_FAR);
    for (int i = 0; i < 9; i++) {
        int other = at + (i / 3 - 1) * contacts->height + i % 3 - 1;
        Floats least = v_all(EL_SOLID_REACH);
        for (int k = 0; k < EL_CONTACTS_PER_RAY; k++) {
            Ints same_part = v_load(contacts->distances[k] + other) < distances + SAME_PART;
            least = v_select(same_part, v_min(least, v_load(contacts->clearances[k] + other)), least);
        }
        most = v_max(most, least);
    }
    return v_select(most < (float)EL_SOLID_REACH, v_ramp(most * zoom, BESIDE_EDGE, SURROUNDED), v_all(0));
}

static inline void list_hits(ElCanvas *canvas, const Contacts *contacts, int x, int y) {
    float zoom = canvas->camera.zoom;
    int at = x * contacts->height + y;
    Floats distances[EL_CONTACTS_PER_RAY];
    Floats shares[EL_CONTACTS_PER_RAY];
    Floats covered = v_all(0);
    for (int i = 0; i < EL_CONTACTS_PER_RAY; i++) {
        distances[i] = v_load(contacts->distances[i] + at);
        Floats clearance = v_load(contacts->clearances[i] + at);
        Floats coverage =
            v_select(clearance < (float)EL_SOLID_REACH, v_clamp(0.5F - clearance * zoom, 0, 1), v_all(0));
        Ints partial = (coverage > 0) & (coverage < 1);
        if (v_any(partial)) {
            coverage =
                v_select(partial, v_max(coverage, surrounded(contacts, at, distances[i], zoom)), coverage);
        }
        /* Two grazes are mostly one edge met twice, so they do not add up. */
        shares[i] = coverage - covered;
        covered = v_max(covered, coverage);
    }
    for (unsigned lanes = v_lane_bits(v_first(canvas->height - y) & (covered > 0)); lanes;
         lanes &= lanes - 1) {
        for (int i = 0, lane = __builtin_ctz(lanes); i < EL_CONTACTS_PER_RAY; i++) {
            canvas->hits[canvas->hit_count] = (ElHit){x, y + lane, distances[i][lane], shares[i][lane]};
            canvas->hit_count += shares[i][lane] > 0;
        }
    }
}

static bool find_hits(ElCanvas *canvas, const ElRay *rays, int count, ElError *error) {
    Contacts contacts = {.height = canvas->height + 2};
    size_t room = (size_t)(canvas->width + 2) * (size_t)contacts.height + EL_LANES;
    float *maps = el_reallocate(NULL, room, 2 * sizeof(float) * EL_CONTACTS_PER_RAY, error);
    if (!maps) {
        return false;
    }
    for (size_t at = 0; at < 2 * room * EL_CONTACTS_PER_RAY; at++) {
        maps[at] = EL_SOLID_REACH;
    }
    for (int i = 0; i < EL_CONTACTS_PER_RAY; i++) {
        contacts.distances[i] = maps + 2 * room * i + contacts.height + 1;
        contacts.clearances[i] = contacts.distances[i] + room;
    }
    map_contacts(&contacts, rays, count);
    for (int x = 0; x < canvas->width; x++) {
        for (int y = 0; y < canvas->height; y += EL_LANES) {
            list_hits(canvas, &contacts, x, y);
        }
    }
    free(maps);
    return true;
}

bool EL_KERNEL(el_cast_hits)(ElCanvas *canvas, const ElSolid *solid, const ElRangeMap *range,
                             const uint8_t *wanted, ElError *error) {
    ElRay *rays = el_reallocate(NULL, (size_t)canvas->width * (size_t)canvas->height, sizeof *rays, error);
    if (!rays) {
        return false;
    }
    int count = EL_KERNEL(el_aim_rays)(range, &canvas->camera, canvas->width, canvas->height, wanted, rays);
    EL_KERNEL(el_cast_rays)(solid, &canvas->camera, rays, count);
    canvas->hits = el_reallocate(NULL, (size_t)count * EL_CONTACTS_PER_RAY, sizeof(ElHit), error);
    bool ok = canvas->hits && find_hits(canvas, rays, count, error);
    free(rays);
    return ok;
}
