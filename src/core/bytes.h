/* Little-endian binary data: a growing buffer to write, and a bounded cursor to read.
 * Both remember a failure, so a run of calls needs one check at its end. */
#ifndef EL_CORE_BYTES_H
#define EL_CORE_BYTES_H

#include "core/memory.h"

/* Start it zeroed, and free it with el_buffer_free. */
typedef struct ElBuffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed; /* memory ran out; later calls do nothing */
} ElBuffer;

/* Makes room for `size` further bytes, so that adding them moves nothing. */
bool el_buffer_reserve(ElBuffer *buffer, size_t size);

/* Adds `size` zero bytes and returns them, or NULL. The pointer lasts until the buffer next grows. */
uint8_t *el_buffer_extend(ElBuffer *buffer, size_t size);
void el_buffer_add(ElBuffer *buffer, const void *data, size_t size);
void el_buffer_u8(ElBuffer *buffer, uint32_t value);
void el_buffer_u16(ElBuffer *buffer, uint32_t value);
void el_buffer_u32(ElBuffer *buffer, uint32_t value);
void el_buffer_f32(ElBuffer *buffer, float value);

/* Adds text, without its terminator. */
void el_buffer_print(ElBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails if any addition did. */
bool el_buffer_check(const ElBuffer *buffer, ElError *error);
void el_buffer_free(ElBuffer *buffer);

typedef struct ElReader {
    const uint8_t *data;
    size_t size, at;
    bool overrun; /* something past the end was asked for; it read as zero */
} ElReader;

/* Steps over `size` bytes and returns them, or NULL. */
const uint8_t *el_read_bytes(ElReader *reader, size_t size);
int el_read_u8(ElReader *reader);
int el_read_u16(ElReader *reader);
int el_read_i16(ElReader *reader);
uint32_t el_read_u32(ElReader *reader);

bool el_starts_with(const uint8_t *data, size_t size, const char *text);

static inline uint32_t el_load_u16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t el_load_u32(const uint8_t *bytes) {
    return el_load_u16(bytes) | el_load_u16(bytes + 2) << 16;
}

static inline void el_store_u16(uint8_t *bytes, uint32_t value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static inline void el_store_u32(uint8_t *bytes, uint32_t value) {
    el_store_u16(bytes, value);
    el_store_u16(bytes + 2, value >> 16);
}

#endif
