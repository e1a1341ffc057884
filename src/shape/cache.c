/* An entry is a hash of the rest, then a zstd frame: a Header, the spans, and each span's cells. It is in the
 * machine's own byte order, which the key takes in along with the numbers that it hashes. */
#include "shape/cache.h"

#include "core/file.h"
#include "core/fingerprint.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 1, /* the fastest: storing must cost less than carving again */
    LARGEST_ENTRY_MIB = 1024,
};

typedef struct Header {
    int size_x, size_y, size_z;
    ElCell low;
} Header;

char *el_cache_entry(const char *folder, const ElViews *views, const ElSolid *steady, ElError *error) {
    const ElDepthScale *scale = &views->depth_scale;
    const float common[] = {views->tilt, (float)views->layers, el_origin_level(scale, views->tilt),
                            scale->per_texel, (float)scale->clip_level};
    uint64_t key =
        XXH3_64bits_withSeed(common, sizeof common, XXH3_64bits(EL_FINGERPRINT, strlen(EL_FINGERPRINT)));
    for (const ElView *view = views->view; view < views->view + views->count; view++) {
        size_t area = (size_t)el_view_area(view);
        const int shape[] = {view->width, view->height, (int)view->cut_off, views->hard_edged};
        key = XXH3_64bits_withSeed(&view->camera, sizeof view->camera, key);
        key = XXH3_64bits_withSeed(shape, sizeof shape, key);
        key = XXH3_64bits_withSeed(view->texels, area * sizeof *view->texels, key);
        key = XXH3_64bits_withSeed(view->coverage, area, key);
        key = XXH3_64bits_withSeed(view->levels, area, key);
    }
    if (steady) {
        key = XXH3_64bits_withSeed(&steady->low, sizeof steady->low, key);
        key = XXH3_64bits_withSeed(steady->cells,
                                   el_column_index(steady, steady->size_x, 0) * (size_t)steady->size_z, key);
    }
    return el_string_print(error, "%s/%016" PRIx64 ".shape", folder, key);
}

static bool read_columns(ElReader *reader, ElSolid *solid) {
    size_t columns = el_column_index(solid, solid->size_x, 0);
    const uint8_t *spans = el_read_bytes(reader, columns * sizeof(ElSpan));
    if (!spans) {
        return false;
    }
    memcpy(solid->spans, spans, columns * sizeof(ElSpan));
    for (size_t column = 0; column < columns; column++) {
        ElSpan span = solid->spans[column];
        const uint8_t *cells = el_read_bytes(reader, (size_t)(span.end - span.first));
        if (!cells || span.first < 0 || span.end > solid->size_z) {
            return false;
        }
        memcpy(solid->cells + column * (size_t)solid->size_z + span.first, cells,
               (size_t)(span.end - span.first));
    }
    return true;
}

static bool unpack(const uint8_t *packed, size_t packed_size, ElSolid *solid, ElError *error) {
    size_t size = (size_t)ZSTD_getFrameContentSize(packed, packed_size);
    uint8_t *plain = el_allocate(size, 1, error);
    Header header;
    bool ok = plain && size >= sizeof header && ZSTD_decompress(plain, size, packed, packed_size) == size;
    if (ok) {
        memcpy(&header, plain, sizeof header);
        *solid = (ElSolid){header.size_x, header.size_y, header.size_z, header.low, 1, NULL, NULL};
        ok = el_solid_allocate(solid, error) &&
             read_columns(&(ElReader){plain, size, sizeof header, false}, solid);
    }
    free(plain);
    return ok;
}

bool el_cache_load(const char *entry, ElSolid *solid) {
    ElError ignored = {0};
    ElBuffer file = {0};
    uint64_t hash = 0;
    bool ok = el_file_read(entry, LARGEST_ENTRY_MIB * EL_MIB, &file, &ignored) && file.size > sizeof hash;
    if (ok) {
        memcpy(&hash, file.data, sizeof hash);
        const uint8_t *packed = file.data + sizeof hash;
        size_t size = file.size - sizeof hash;
        ok = hash == XXH3_64bits(packed, size) && unpack(packed, size, solid, &ignored);
    }
    if (!ok) {
        el_solid_free(solid);
    }
    el_buffer_free(&file);
    return ok;
}

static bool pack_and_write(const char *entry, const ElBuffer *plain, ElError *error) {
    size_t room = ZSTD_compressBound(plain->size);
    uint64_t *file = el_allocate(sizeof *file + room, 1, error);
    if (!file) {
        return false;
    }
    size_t size = ZSTD_compress(file + 1, room, plain->data, plain->size, ZSTD_LEVEL);
    bool ok =
        !ZSTD_isError(size) || EL_FAIL(error, EL_ERROR_MEMORY, "%s: %s", entry, ZSTD_getErrorName(size));
    if (ok) {
        file[0] = XXH3_64bits(file + 1, size);
        ok = el_folder_create_for(entry, error) && el_file_write(entry, file, sizeof *file + size, error);
    }
    free(file);
    return ok;
}

bool el_cache_store(const char *entry, const ElSolid *solid, ElError *error) {
    size_t columns = el_column_index(solid, solid->size_x, 0);
    Header header = {solid->size_x, solid->size_y, solid->size_z, solid->low};
    ElBuffer plain = {0};
    el_buffer_add(&plain, &header, sizeof header);
    el_buffer_add(&plain, solid->spans, columns * sizeof(ElSpan));
    for (size_t column = 0; column < columns; column++) {
        ElSpan span = solid->spans[column];
        el_buffer_add(&plain, solid->cells + column * (size_t)solid->size_z + span.first,
                      (size_t)(span.end - span.first));
    }
    bool ok = el_buffer_check(&plain, error) && pack_and_write(entry, &plain, error);
    el_buffer_free(&plain);
    return ok;
}
