#include "formats/webp.h"

#include "core/parallel.h"

#include <webp/encode.h>
#include <webp/mux.h>

static const float LOSSY_QUALITY = 88; /* of 100: lower blurs a small sprite's detail */

/* More effort saves a few percent, at several times the time. */
typedef struct Effort {
    int method;     /* of 6 */
    float lossless; /* of 100 */
} Effort;

static const Effort ANIMATION_EFFORT = {1, 20};
static const Effort LEAST_EFFORT = {0, 0};

typedef struct Encoding {
    const ElWebpAnimation *animation;
    WebPMemoryWriter *frames;
} Encoding;

/* With valid settings, nothing else can go wrong in the library. */
static bool fail_for_memory(ElError *error) {
    return EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

static bool compress(const ElWebpStill *still, Effort effort, WebPMemoryWriter *writer, ElError *error) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) {
        return fail_for_memory(error);
    }
    config.lossless = !still->lossy;
    config.quality = still->lossy ? LOSSY_QUALITY : effort.lossless;
    config.method = effort.method;
    const ElImage *image = &still->image;
    picture.use_argb = !still->lossy;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = writer;
    bool fits = image->width == still->width && image->height == still->height;
    bool ok = WebPPictureImportRGBA(&picture, &image->pixels->r, image->width * (int)sizeof(ElPixel)) &&
              (fits || WebPPictureRescale(&picture, still->width, still->height)) &&
              WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return ok || fail_for_memory(error);
}

bool el_webp_encode_still(const ElWebpStill *still, ElBuffer *webp, ElError *error) {
    WebPMemoryWriter writer = {0};
    bool ok = compress(still, LEAST_EFFORT, &writer, error);
    if (ok) {
        el_buffer_add(webp, writer.mem, writer.size);
    }
    WebPMemoryWriterClear(&writer);
    return ok && el_buffer_check(webp, error);
}

static bool encode_frame(void *context, int index, ElError *error) {
    const Encoding *encoding = context;
    const ElWebpAnimation *animation = encoding->animation;
    ElWebpStill frame = {.width = animation->width, .height = animation->height};
    bool ok = animation->draw(animation->context, index, &frame.image, error) &&
              compress(&frame, ANIMATION_EFFORT, &encoding->frames[index], error);
    el_image_free(&frame.image);
    return ok;
}

static bool assemble(const Encoding *encoding, ElBuffer *webp, ElError *error) {
    WebPMux *mux = WebPMuxNew();
    bool ok = mux && WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){.loop_count = 0}) == WEBP_MUX_OK;
    for (int i = 0; ok && i < encoding->animation->frame_count; i++) {
        WebPMuxFrameInfo frame = {.bitstream = {encoding->frames[i].mem, encoding->frames[i].size},
                                  .duration = encoding->animation->milliseconds,
                                  .id = WEBP_CHUNK_ANMF,
                                  .blend_method = WEBP_MUX_NO_BLEND};
        ok = WebPMuxPushFrame(mux, &frame, 0) == WEBP_MUX_OK;
    }
    WebPData file = {0};
    ok = ok && WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    if (ok) {
        el_buffer_add(webp, file.bytes, file.size);
    }
    WebPDataClear(&file);
    WebPMuxDelete(mux);
    return ok ? el_buffer_check(webp, error) : fail_for_memory(error);
}

bool el_webp_encode(const ElWebpAnimation *animation, ElBuffer *webp, ElError *error) {
    if (animation->width > WEBP_MAX_DIMENSION || animation->height > WEBP_MAX_DIMENSION) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the animation would be %d x %d pixels, and WebP's limit is %d",
                       animation->width, animation->height, WEBP_MAX_DIMENSION);
    }
    Encoding encoding = {animation, el_allocate(animation->frame_count, sizeof(WebPMemoryWriter), error)};
    if (!encoding.frames) {
        return false;
    }
    bool ok = el_parallel_for(animation->frame_count, encode_frame, &encoding, error) &&
              assemble(&encoding, webp, error);
    for (int i = 0; i < animation->frame_count; i++) {
        WebPMemoryWriterClear(&encoding.frames[i]);
    }
    free(encoding.frames);
    return ok;
}
