/* Texture coordinates by planar projection: an island grows from a triangle over its neighbours, for as long
 * as they face its way and lie over none that it already has. */
#include "export/shell.h"

#include "export/raster.h"

/* Texels per model unit: twice the source's, so that resampling twice does not blur it. */
static const float FINEST = 2;
/* Texels that all triangles may cover. With the charts' waste, that about fills 4096 x 4096. */
static const float MOST_TEXELS = 6e6F;
/* Texels round an island, since blending reaches that far. */
static const float MARGIN = 1;

/* The least cosine between a triangle and its island, by which its texture is squeezed one way. A triangle
 * of a few texels has no detail to lose, and is not worth an island of its own. */
static const float LEAST_FACING = 0.5F;
static const float LEAST_FACING_IF_SMALL = 0.25F;
static const float SMALL_TEXELS = 12;

/* Texels. A centre this close to a side may be on it, and so in the neighbour too. */
static const float ON_A_SIDE = 0.01F;

enum {
    CLAIM_SIDE = 512 /* texels after which the map of claims repeats, so a larger island meets itself */
};

/* A point's place in the last island that had it. */
typedef struct Use {
    uint32_t island, vertex;
} Use;

/* Islands are numbered from 1. */
typedef struct Unwrapping {
    const ElShell *shell;
    float density;      /* texels per model unit */
    ElVector *normals;  /* by point */
    Use *uses;          /* by point */
    uint32_t *opposite; /* by index: the triangle across the edge that starts there */
    bool *taken;        /* by triangle */
    uint32_t *members;  /* the triangles of the island in hand */
    uint32_t *claims;   /* by texel: the last island to cover it */
    uint32_t island;
    size_t member_count;
    ElAxes axes; /* of the island's texture; `away` is the way that it faces */
} Unwrapping;

static size_t next_index(size_t index) {
    return index % 3 == 2 ? index - 2 : index + 1;
}

static ElVector corner_of(const ElShell *shell, size_t triangle, int corner) {
    return shell->points[shell->indices[3 * triangle + (size_t)corner]];
}

/* Its length is twice the triangle's area. */
static ElVector facing(const ElShell *shell, size_t triangle) {
    ElVector first = corner_of(shell, triangle, 0);
    return el_cross(el_subtract(corner_of(shell, triangle, 1), first),
                    el_subtract(corner_of(shell, triangle, 2), first));
}

static void measure(Unwrapping *unwrapping) {
    const ElShell *shell = unwrapping->shell;
    ElVector *normals = unwrapping->normals;
    double area = 0;
    for (size_t triangle = 0; triangle < shell->index_count / 3; triangle++) {
        ElVector outward = facing(shell, triangle);
        area += el_length(outward) / 2;
        for (size_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
            normals[shell->indices[i]] = el_add(normals[shell->indices[i]], outward);
        }
    }
    for (size_t i = 0; i < shell->point_count; i++) {
        normals[i] = el_length(normals[i]) > 0 ? el_normalise(normals[i]) : (ElVector){0, 0, 1};
    }
    unwrapping->density = el_minf(FINEST, sqrtf(MOST_TEXELS / (float)area));
}

/* The edges that leave each point are chained, and searched for the one that runs back. */
static bool find_opposites(const Unwrapping *unwrapping, ElPool *pool, ElError *error) {
    const ElShell *shell = unwrapping->shell;
    uint32_t *latest = el_pool_allocate(pool, shell->point_count, sizeof *latest, error);
    uint32_t *earlier = el_pool_allocate(pool, shell->index_count, sizeof *earlier, error);
    if (pool->failed) {
        return false;
    }
    for (uint32_t i = 0; i < shell->index_count; i++) {
        earlier[i] = latest[shell->indices[i]];
        latest[shell->indices[i]] = i;
    }
    for (size_t i = 0; i < shell->index_count; i++) {
        uint32_t back = latest[shell->indices[next_index(i)]];
        while (back > 0 && shell->indices[next_index(back)] != shell->indices[i]) {
            back = earlier[back];
        }
        unwrapping->opposite[i] = back / 3;
    }
    return true;
}

static ElVector flattened(const Unwrapping *unwrapping, ElVector point) {
    return (ElVector){el_dot(point, unwrapping->axes.right) * unwrapping->density,
                      el_dot(point, unwrapping->axes.down) * unwrapping->density, 1};
}

/* Fails if the island already has one of its texels. Those before that one stay claimed, which does no harm.
 */
static bool claim_texels(const Unwrapping *unwrapping, size_t triangle) {
    ElVector corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = flattened(unwrapping, corner_of(unwrapping->shell, triangle, i));
    }
    ElRaster raster = el_raster(corners);
    ElTexelRange rows = el_raster_rows(&raster, -ON_A_SIDE);
    for (int row = rows.first; row < rows.end; row++) {
        ElTexelRange columns = el_raster_columns(&raster, row, -ON_A_SIDE);
        uint32_t *claims = unwrapping->claims + (unsigned)row % CLAIM_SIDE * CLAIM_SIDE;
        for (int column = columns.first; column < columns.end; column++) {
            if (claims[(unsigned)column % CLAIM_SIDE] == unwrapping->island) {
                return false;
            }
            claims[(unsigned)column % CLAIM_SIDE] = unwrapping->island;
        }
    }
    return true;
}

static bool faces_island(const Unwrapping *unwrapping, size_t triangle, ElVector way) {
    ElVector outward = facing(unwrapping->shell, triangle);
    float texels = el_length(outward) / 2 * unwrapping->density * unwrapping->density;
    return el_dot(outward, way) >
           el_length(outward) * (texels < SMALL_TEXELS ? LEAST_FACING_IF_SMALL : LEAST_FACING);
}

static void add_member(Unwrapping *unwrapping, size_t triangle) {
    unwrapping->taken[triangle] = true;
    unwrapping->members[unwrapping->member_count++] = (uint32_t)triangle;
}

static ElAxes axes_facing(ElVector way) {
    way = el_length(way) > 0 ? el_normalise(way) : (ElVector){0, 0, 1};
    ElVector right =
        el_normalise(el_cross(fabsf(way.z) < 0.5F ? (ElVector){0, 0, 1} : (ElVector){1, 0, 0}, way));
    return (ElAxes){right, el_cross(way, right), way};
}

static void grow_island(Unwrapping *unwrapping, size_t seed) {
    unwrapping->island++;
    unwrapping->member_count = 0;
    unwrapping->axes = axes_facing(facing(unwrapping->shell, seed));
    claim_texels(unwrapping, seed);
    add_member(unwrapping, seed);
    for (size_t i = 0; i < 3 * unwrapping->member_count; i++) {
        size_t next = unwrapping->opposite[3 * (size_t)unwrapping->members[i / 3] + i % 3];
        if (!unwrapping->taken[next] && faces_island(unwrapping, next, unwrapping->axes.away) &&
            claim_texels(unwrapping, next)) {
            add_member(unwrapping, next);
        }
    }
}

/* Turns the axes to the island's principal ones, so that it lies flat in a small box. */
static void lay_lengthways(Unwrapping *unwrapping) {
    size_t count = 3 * unwrapping->member_count;
    ElVector mean = {0};
    for (size_t i = 0; i < count; i++) {
        mean = el_along(mean, corner_of(unwrapping->shell, unwrapping->members[i / 3], (int)(i % 3)),
                        1 / (float)count);
    }
    float wider = 0; /* the mean offset's direction, at twice its angle so that opposite ones agree */
    float skew = 0;
    for (size_t i = 0; i < count; i++) {
        ElVector corner = corner_of(unwrapping->shell, unwrapping->members[i / 3], (int)(i % 3));
        ElVector offset = flattened(unwrapping, el_subtract(corner, mean));
        wider += offset.x * offset.x - offset.y * offset.y;
        skew += 2 * offset.x * offset.y;
    }
    ElAxes *axes = &unwrapping->axes;
    ElVector longest =
        el_along(el_scale(axes->right, wider + sqrtf(wider * wider + skew * skew)), axes->down, skew);
    axes->right = el_length(longest) > 0 ? el_normalise(longest) : axes->down;
    axes->down = el_cross(axes->away, axes->right);
}

/* Its vertices' u and v count from its chart's corner. */
static void add_island(const Unwrapping *unwrapping, ElMesh *mesh, ElBuffer *islands) {
    const ElShell *shell = unwrapping->shell;
    size_t count = 3 * unwrapping->member_count;
    ElVector low = {INFINITY, INFINITY, 1};
    ElVector high = {-INFINITY, -INFINITY, 1};
    for (size_t i = 0; i < count; i++) {
        ElVector flat = flattened(unwrapping, corner_of(shell, unwrapping->members[i / 3], (int)(i % 3)));
        low = el_lowest(low, flat);
        high = el_highest(high, flat);
    }
    ElIsland island = {.chart = {.width = (int)ceilf(high.x - low.x + 2 * MARGIN),
                                 .height = (int)ceilf(high.y - low.y + 2 * MARGIN)},
                       .first = el_mesh_index_count(mesh),
                       .end = el_mesh_index_count(mesh) + count};
    el_buffer_add(islands, &island, sizeof island);
    for (size_t i = 0; i < count; i++) {
        uint32_t point = shell->indices[3 * (size_t)unwrapping->members[i / 3] + i % 3];
        Use *use = &unwrapping->uses[point];
        if (use->island != unwrapping->island) {
            *use = (Use){unwrapping->island, (uint32_t)el_mesh_vertex_count(mesh)};
            ElVector flat = el_subtract(flattened(unwrapping, shell->points[point]), low);
            ElVertex vertex = {shell->points[point], unwrapping->normals[point], flat.x + MARGIN,
                               flat.y + MARGIN};
            el_buffer_add(&mesh->vertices, &vertex, sizeof vertex);
        }
        el_buffer_add(&mesh->indices, &use->vertex, sizeof use->vertex);
    }
}

/* An island's vertices follow one another, in the order of their first use. */
static bool pack_islands(ElMesh *mesh, const ElBuffer *list, ElError *error) {
    ElIsland *islands = (ElIsland *)list->data;
    size_t count = list->size / sizeof *islands;
    if (!el_charts_pack(&islands->chart, count, sizeof *islands, &mesh->texture, error)) {
        return false;
    }
    ElVertex *vertices = el_mesh_vertices(mesh);
    size_t end = el_mesh_vertex_count(mesh);
    for (size_t i = count; i-- > 0;) {
        while (end > el_mesh_indices(mesh)[islands[i].first]) {
            end--;
            vertices[end].u += (float)islands[i].chart.left;
            vertices[end].v += (float)islands[i].chart.top;
        }
    }
    return true;
}

bool el_shell_unwrap(const ElShell *shell, ElMesh *mesh, ElBuffer *islands, ElError *error) {
    *mesh = (ElMesh){0};
    size_t triangles = shell->index_count / 3;
    ElPool pool = {0};
    Unwrapping unwrapping = {
        .shell = shell,
        .normals = el_pool_allocate(&pool, shell->point_count, sizeof(ElVector), error),
        .uses = el_pool_allocate(&pool, shell->point_count, sizeof(Use), error),
        .opposite = el_pool_allocate(&pool, shell->index_count, sizeof(uint32_t), error),
        .taken = el_pool_allocate(&pool, triangles, sizeof(bool), error),
        .members = el_pool_allocate(&pool, triangles, sizeof(uint32_t), error),
        .claims = el_pool_allocate(&pool, (size_t)CLAIM_SIDE * CLAIM_SIDE, sizeof(uint32_t), error),
    };
    bool ok = find_opposites(&unwrapping, &pool, error);
    if (ok) {
        measure(&unwrapping);
    }
    for (size_t seed = 0; ok && seed < triangles; seed++) {
        if (!unwrapping.taken[seed]) {
            grow_island(&unwrapping, seed);
            lay_lengthways(&unwrapping);
            add_island(&unwrapping, mesh, islands);
        }
    }
    el_pool_free(&pool);
    return ok && el_buffer_check(&mesh->vertices, error) && el_buffer_check(&mesh->indices, error) &&
           el_buffer_check(islands, error) && pack_islands(mesh, islands, error);
}
