/* The shape prior: a small U-Net (Ronneberger et al., 2015) of submanifold sparse convolutions (Graham et
 * al., 2018), which turns what the views say about each site into its distance from the surface.
 * `./dev fit` fits its weights to random procedural units. */
#ifndef EL_PRIOR_NETWORK_H
#define EL_PRIOR_NETWORK_H

#include "core/dispatch.h"
#include "prior/lattice.h"

enum {
    EL_FEATURE_COUNT = 20, /* that it takes for each site */
    EL_CHANNEL_BLOCK = 16, /* channels that are worked out together; every width is a multiple */
    /* Weights and values are of 16 bits, with a sign, and have this many of them after the point. */
    EL_WEIGHT_BITS = 12,
    EL_VALUE_BITS = 9,
};

/* Its lattices, from the finest. The cells are only those near the surface that the nodes give. */
enum {
    EL_CELLS,
    EL_NODES,
    EL_LATTICE_COUNT = 5
};

/* The stages that callers fill or read. Channel 0 of a result is the distance, in units of its lattice; that
 * of the cells is to be added to the nodes'. */
enum {
    EL_NODE_FEATURES = 0,
    EL_NODE_RESULT = 21,
    EL_CELL_FEATURES = 22,
    EL_CELL_RESULT = 27,
    EL_STAGE_TOTAL
};

typedef enum ElOperation {
    EL_INPUT,
    EL_POINTWISE,  /* linear, from each site alone */
    EL_CONVOLVE,   /* over its neighbours */
    EL_DOWNSAMPLE, /* over its children */
    EL_UPSAMPLE,   /* trilinear from its parents, with no weights */
} ElOperation;

/* A stage's values are its operation on those of `input`, plus those of `skip`, through a leaky ReLU unless
 * it is pointwise. */
typedef struct ElStageDesign {
    ElOperation operation;
    int level, width;
    int input, skip; /* stages; a skip of 0 is none */
} ElStageDesign;

extern const ElStageDesign EL_NETWORK[EL_STAGE_TOTAL];

#define EL_LEAK 0.1F /* the ReLU's slope below zero */

/* One run of the network. Start it zeroed but for its weights. */
typedef struct ElInference {
    const int16_t *weights;
    bool keeps_values; /* of every stage, as fitting needs; otherwise each goes after its last use */
    ElLattice lattices[EL_LATTICE_COUNT];
    int16_t *values[EL_STAGE_TOTAL]; /* a row for each site, after one of zeros; release them with free */
} ElInference;

/* A stage, ready to be worked out. */
typedef struct ElStageWork {
    ElOperation operation;
    int count, width, input_width;
    int tap_count;
    const ElTaps *taps;
    const ElShares *shares;
    const int16_t *weights, *input, *skip;
    int16_t *output;
} ElStageWork;

/* Where a stage's weights start; with EL_STAGE_TOTAL, how many there are. */
int el_weights_before(int stage);

/* Stored weights are little-endian: for each stage, a row for each tap and input channel, then the biases.
 * This interleaves each pair of rows, as the kernel multiplies them. Release the result with free. */
int16_t *el_weights_unpack(const uint8_t *stored, ElError *error);

/* The fitted weights. */
extern const unsigned char EL_STORED_WEIGHTS[];
extern const size_t EL_STORED_WEIGHTS_SIZE;

/* Makes room for a stage's values, and returns those of its first site. */
int16_t *el_stage_allocate(ElInference *inference, int stage, ElError *error);
ElStageWork el_stage_work(const ElInference *inference, int stage);

/* Works out the stages after the features at `first`, up to and including `last`. */
bool el_network_run(ElInference *inference, int first, int last, ElError *error);

/* The distance that a result gives a site, counted from 0. */
static inline float el_stage_result(const ElInference *inference, int stage, int site) {
    return (float)inference->values[stage][(site + 1) * EL_NETWORK[stage].width] / (1 << EL_VALUE_BITS);
}

/* Releases the values of the stages from `first` on. */
void el_network_release(ElInference *inference, int first);

/* Works out the sites from `first` up to `end`, counted from 0. */
EL_DECLARE_KERNEL(void, el_stage_run, (const ElStageWork *work, int first, int end));

#endif
