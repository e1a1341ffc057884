#include "core/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool el_buffer_reserve(ElBuffer *buffer, size_t size) {
    if (!buffer->failed && (!buffer->data || size > buffer->capacity - buffer->size)) {
        size_t needed = size > SIZE_MAX - buffer->size ? SIZE_MAX : buffer->size + size;
        size_t roomy = buffer->capacity + buffer->capacity / 2;
        size_t capacity = needed > roomy ? needed : roomy;
        ElError ignored = {0};
        uint8_t *data = el_reallocate(buffer->data, capacity, 1, &ignored);
        buffer->failed = !data;
        if (data) {
            buffer->data = data;
            buffer->capacity = capacity;
        }
    }
    return !buffer->failed;
}

uint8_t *el_buffer_extend(ElBuffer *buffer, size_t size) {
    if (!el_buffer_reserve(buffer, size)) {
        return NULL;
    }
    uint8_t *added = buffer->data + buffer->size;
    buffer->size += size;
    return memset(added, 0, size);
}

void el_buffer_add(ElBuffer *buffer, const void *data, size_t size) {
    if (size > 0 && el_buffer_reserve(buffer, size)) {
        memcpy(buffer->data + buffer->size, data, size);
        buffer->size += size;
    }
}

static void add_low_bytes(ElBuffer *buffer, uint32_t value, size_t count) {
    uint8_t bytes[4];
    el_store_u32(bytes, value);
    el_buffer_add(buffer, bytes, count);
}

void el_buffer_u8(ElBuffer *buffer, uint32_t value) {
    add_low_bytes(buffer, value, 1);
}

void el_buffer_u16(ElBuffer *buffer, uint32_t value) {
    add_low_bytes(buffer, value, 2);
}

void el_buffer_u32(ElBuffer *buffer, uint32_t value) {
    add_low_bytes(buffer, value, 4);
}

void el_buffer_f32(ElBuffer *buffer, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    el_buffer_u32(buffer, bits);
}

void el_buffer_print(ElBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (el_buffer_reserve(buffer, length + 1)) {
        va_start(arguments, format);
        vsnprintf((char *)buffer->data + buffer->size, length + 1, format, arguments);
        va_end(arguments);
        buffer->size += length;
    }
}

bool el_buffer_check(const ElBuffer *buffer, ElError *error) {
    return !buffer->failed || EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

void el_buffer_free(ElBuffer *buffer) {
    free(buffer->data);
    *buffer = (ElBuffer){0};
}

const uint8_t *el_read_bytes(ElReader *reader, size_t size) {
    if (reader->at > reader->size || size > reader->size - reader->at) {
        reader->overrun = true;
        return NULL;
    }
    reader->at += size;
    return reader->data + (reader->at - size);
}

int el_read_u8(ElReader *reader) {
    const uint8_t *bytes = el_read_bytes(reader, 1);
    return bytes ? *bytes : 0;
}

int el_read_u16(ElReader *reader) {
    const uint8_t *bytes = el_read_bytes(reader, 2);
    return bytes ? (int)el_load_u16(bytes) : 0;
}

int el_read_i16(ElReader *reader) {
    int value = el_read_u16(reader);
    return value > INT16_MAX ? value - (UINT16_MAX + 1) : value;
}

uint32_t el_read_u32(ElReader *reader) {
    const uint8_t *bytes = el_read_bytes(reader, 4);
    return bytes ? el_load_u32(bytes) : 0;
}

bool el_starts_with(const uint8_t *data, size_t size, const char *text) {
    return size >= strlen(text) && memcmp(data, text, strlen(text)) == 0;
}
