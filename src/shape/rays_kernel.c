#include "shape/rays.h"

#include "shape/sampling.h"

/* Texels. The least step still finds a part one cell thick; the most cannot jump from beyond the band that
 * the prior corrects to inside the solid. */
static const float LEAST_STRIDE = 0.5F;
static const float MOST_STRIDE = 2.5F;

/* Texels. A ray that runs along a surface goes as far as should change its distance by the first, up to the
 * second. */
static const float LEVEL_CHANGE = 0.35F;
static const float GRAZING_STRIDE = 1.5F;

/* Texels by which a ray must draw away from a part that it has grazed, before it is past that part. */
static const float PARTING = 0.7F;

/* Texels. A ray that misses by more has no contact. */
static const float NEAR_MISS = 1.5F;

/* All rays in flight take a step, and those that go on are packed together again, so no lane idles. */
enum {
    MOST_IN_FLIGHT = 256, /* few enough to stay in the nearest cache */
    ROOM = MOST_IN_FLIGHT + EL_LANES,
};

typedef enum Field {
    NUMBER, /* of the ray, as an int's bits */
    AT,
    DISTANCE, /* this and the next two are as in ElContact */
    DEEPEST,
    CLEARANCE,
    RESULT_FIELDS,
    END = RESULT_FIELDS,
    STRIDE,
    BEFORE,  /* the distance to the surface, a step ago */
    ASIDE_X, /* this and the next two lead from the camera's axis to the ray, in cells */
    ASIDE_Y,
    ASIDE_Z,
    FIELD_COUNT,
} Field;

typedef struct Flight {
    int count;
    float fields[FIELD_COUNT][ROOM];
} Flight;

typedef struct Casting {
    ElSolid solid;
    ElProjection camera;
    float half_texel;
    ElRay *rays;
} Casting;

static inline void board(Flight *flight, const Floats *fields, int field_count, unsigned lanes) {
    int count = flight->count;
#pragma GCC unroll 11
    for (int field = 0; field < field_count; field++) {
        v_store(flight->fields[field] + count, v_compress(fields[field], lanes));
    }
    flight->count = count + __builtin_popcount(lanes);
}

static inline void launch(const Casting *casting, Ints numbers, int count, Flight *flight) {
    const ElProjection *camera = &casting->camera;
    const ElRay *rays = casting->rays;
    Ints at = numbers * (int)(sizeof *rays / 4);
    float scale = 1 / (camera->zoom * casting->solid.spacing);
    Vectors aside = v_unproject(
        &camera->axes,
        (Vectors){(v_float(v_gather_words(&rays->x, at)) + 0.5F - camera->column) * scale,
                  (v_float(v_gather_words(&rays->y, at)) + 0.5F - camera->row) * scale, v_all(0)});
    const Floats fields[FIELD_COUNT] = {[NUMBER] = (Floats)numbers,
                                        [AT] = v_gather(&rays->start, at),
                                        [CLEARANCE] = v_all(EL_SOLID_REACH),
                                        [END] = v_gather(&rays->end, at),
                                        [BEFORE] = v_all(EL_FAR),
                                        [ASIDE_X] = aside.x,
                                        [ASIDE_Y] = aside.y,
                                        [ASIDE_Z] = aside.z};
    board(flight, fields, FIELD_COUNT, v_lane_bits(v_first(count) & (fields[AT] < fields[END])));
}

/* `change` is that of the distance over the last stride. */
static inline Floats next_stride(Floats distance, Floats change, Floats stride) {
    Floats level_run =
        v_min(LEVEL_CHANGE * stride / v_max(v_abs(change), v_all(1e-3F)), v_all(GRAZING_STRIDE));
    return v_clamp(v_max(distance, level_run), LEAST_STRIDE, MOST_STRIDE);
}

/* Returns the lanes that go on. */
static inline Ints step(const Casting *casting, Floats *ray) {
    const ElSolid *solid = &casting->solid;
    Vectors axis = v_along(v_spread(el_to_cells(solid, (ElVector){0})), el_origin_ray(&casting->camera),
                           ray[AT] * (1 / solid->spacing));
    Floats here =
        solid_distances(solid, v_add_scaled(axis, (Vectors){ray[ASIDE_X], ray[ASIDE_Y], ray[ASIDE_Z]},
                                            1 + casting->camera.perspective * ray[AT]));
    Ints nearer = here < ray[CLEARANCE];
    Floats inside = v_min(here, v_all(0)) / v_max(ray[BEFORE] - here, v_all(1e-6F));
    Floats crossing = ray[AT] + ray[STRIDE] * inside;
    ray[DISTANCE] = v_select(nearer & (ray[CLEARANCE] > 0), crossing, ray[DISTANCE]);
    ray[DEEPEST] = v_select(nearer, ray[AT], ray[DEEPEST]);
    ray[CLEARANCE] = v_min(here, ray[CLEARANCE]);
    Ints parted = (ray[CLEARANCE] < casting->half_texel) & (here > ray[CLEARANCE] + PARTING);
    Ints going = (here > -casting->half_texel) & (ray[AT] < ray[END]) & ~parted;
    ray[STRIDE] = next_stride(here, here - ray[BEFORE], ray[STRIDE]);
    ray[AT] = v_select(going, ray[AT] + ray[STRIDE], ray[AT]);
    ray[BEFORE] = here;
    return going;
}

static inline void advance(const Casting *casting, const Flight *flight, Flight *going, Flight *stopped) {
    going->count = stopped->count = 0;
    for (int first = 0; first < flight->count; first += EL_LANES) {
        Floats fields[FIELD_COUNT];
#pragma GCC unroll 11
        for (int field = 0; field < FIELD_COUNT; field++) {
            fields[field] = v_load(flight->fields[field] + first);
        }
        unsigned aboard = v_lane_bits(v_first(flight->count - first));
        unsigned lanes = v_lane_bits(step(casting, fields)) & aboard;
        board(going, fields, FIELD_COUNT, lanes);
        board(stopped, fields, RESULT_FIELDS, aboard & ~lanes);
    }
}

/* Notes a stopped ray's contact, and says whether it has more to find. */
static inline bool note_contact(const Casting *casting, ElRay *ray, const Flight *stopped, int i) {
    float clearance = stopped->fields[CLEARANCE][i];
    if (clearance < (ray->contact_count ? casting->half_texel : NEAR_MISS)) {
        /* The last place is for the nearest miss, or for what stops the ray. */
        int place = el_min(ray->contact_count, EL_CONTACTS_PER_RAY - 1);
        if (place == ray->contact_count || clearance < ray->contacts[place].clearance) {
            ray->contacts[place] =
                (ElContact){stopped->fields[DISTANCE][i], stopped->fields[DEEPEST][i], clearance};
        }
        ray->contact_count = place + 1;
    }
    ray->start = stopped->fields[AT][i];
    return clearance > -casting->half_texel && ray->start < ray->end;
}

static inline void land(const Casting *casting, const Flight *stopped, Flight *flight) {
    int32_t unfinished[ROOM];
    int count = 0;
    for (int i = 0; i < stopped->count; i++) {
        memcpy(&unfinished[count], &stopped->fields[NUMBER][i], sizeof *unfinished);
        count += note_contact(casting, &casting->rays[unfinished[count]], stopped, i);
    }
    for (int first = 0; first < count; first += EL_LANES) {
        launch(casting, v_gather_words(unfinished + first, v_up_to(count - first)), count - first, flight);
    }
}

void EL_KERNEL(el_cast_rays)(const ElSolid *solid, const ElProjection *camera, ElRay *rays, int count) {
    /* Copies, which no store to a ray can change, let the compiler keep what it works out from them. */
    const Casting casting = {*solid, *camera, 0.5F / camera->zoom, rays};
    Flight flights[2] = {0};
    Flight stopped;
    for (int next = 0, turn = 0; next < count || flights[turn].count > 0; turn = !turn) {
        for (; next < count && flights[turn].count + EL_LANES <= MOST_IN_FLIGHT; next += EL_LANES) {
            launch(&casting, v_up_to(count - next) + next, count - next, &flights[turn]);
        }
        advance(&casting, &flights[turn], &flights[!turn], &stopped);
        land(&casting, &stopped, &flights[!turn]);
    }
}
