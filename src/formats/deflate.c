/* Each strip is flushed to a whole byte, so that the strips can simply be joined (RFC 1950 and 1951). */
#include "formats/deflate.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/vector.h"

#include <zlib.h>

enum {
    LEVEL = 3,               /* zlib's default takes twice the time to save a twentieth */
    MEMORY_LEVEL = 8,        /* zlib's default */
    STRIP_SIZE = 512 * 1024, /* bytes; each strip starts with no history, which costs under a hundredth */
};

static const uint8_t HEADER[] = {0x78, 0x5E}; /* deflate, with a window of 32 KiB, at a fast level */

typedef struct Strip {
    ElBuffer packed;
    uLong checksum, size; /* of its rows */
} Strip;

typedef struct Packer {
    ElRowSource *source;
    const void *context;
    int row_count, strip_rows;
    size_t row_size;
    Strip *strips;
} Packer;

static bool pack(uint8_t *bytes, bool last, Strip *strip, ElError *error) {
    z_stream zlib = {0};
    if (deflateInit2(&zlib, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
    }
    zlib.next_in = bytes;
    zlib.avail_in = (uInt)strip->size;
    do {
        uint8_t chunk[16384];
        zlib.next_out = chunk;
        zlib.avail_out = sizeof chunk;
        deflate(&zlib, last ? Z_FINISH : Z_SYNC_FLUSH);
        el_buffer_add(&strip->packed, chunk, sizeof chunk - zlib.avail_out);
    } while (zlib.avail_out == 0);
    deflateEnd(&zlib);
    strip->checksum = adler32(adler32(0, NULL, 0), bytes, (uInt)strip->size);
    return el_buffer_check(&strip->packed, error);
}

static bool pack_strip(void *context, int index, ElError *error) {
    const Packer *packer = context;
    int first = index * packer->strip_rows;
    int count = el_min(packer->strip_rows, packer->row_count - first);
    uint8_t *bytes = el_reallocate(NULL, (size_t)count, packer->row_size, error);
    for (int i = 0; bytes && i < count; i++) {
        packer->source(packer->context, first + i, bytes + (size_t)i * packer->row_size);
    }
    Strip *strip = &packer->strips[index];
    strip->size = (uLong)((size_t)count * packer->row_size);
    bool ok = bytes && pack(bytes, first + count == packer->row_count, strip, error);
    free(bytes);
    return ok;
}

bool el_deflate_rows(ElRowSource *source, const void *context, int row_count, size_t row_size,
                     ElBuffer *stream, ElError *error) {
    int strip_rows = (int)(STRIP_SIZE / row_size) + 1;
    int count = (row_count + strip_rows - 1) / strip_rows;
    Packer packer = {source,     context,  row_count,
                     strip_rows, row_size, el_allocate((size_t)count, sizeof(Strip), error)};
    bool ok = packer.strips && el_parallel_for(count, pack_strip, &packer, error);
    uLong checksum = adler32(0, NULL, 0);
    el_buffer_add(stream, HEADER, sizeof HEADER);
    for (int i = 0; packer.strips && i < count; i++) {
        Strip *strip = &packer.strips[i];
        if (ok) {
            el_buffer_add(stream, strip->packed.data, strip->packed.size);
            checksum = adler32_combine(checksum, strip->checksum, (z_off_t)strip->size);
        }
        el_buffer_free(&strip->packed);
    }
    for (int shift = 24; shift >= 0; shift -= 8) {
        el_buffer_u8(stream, (uint8_t)(checksum >> shift));
    }
    free(packer.strips);
    return ok && el_buffer_check(stream, error);
}
