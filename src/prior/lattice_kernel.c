#include "prior/lattice.h"

#include "core/simd.h"

void EL_KERNEL(el_lattice_surround)(const ElLattice *coarse, const ElVector *points, int count,
                                    ElTaps *parents, ElShares *shares) {
    const int *size = coarse->size.at;
    for (int first = 0; first < count; first += EL_LANES) {
        Vectors loaded = v_load_points(points + first, count - first);
        const Floats places[3] = {loaded.x, loaded.y, loaded.z};
        Floats weights[3][2];
        Ints corner = {0};
        for (int axis = 0; axis < 3; axis++) {
            Floats within = places[axis] - (0.5F + (float)coarse->low.at[axis]);
            Ints whole = v_truncate(v_clamp(within, 0, (float)size[axis] - 2));
            weights[axis][1] = v_clamp(within - v_float(whole), 0, 1);
            weights[axis][0] = 1 - weights[axis][1];
            corner = corner * size[axis] + whole;
        }
        Ints numbers[EL_TAPS];
        Floats found[EL_TAPS];
        Floats total = v_all(1e-6F);
#pragma GCC unroll 8
        for (int tap = 0; tap < EL_TAPS; tap++) {
            numbers[tap] = v_gather_words(
                coarse->numbers + ((tap >> 2) * size[1] + (tap >> 1 & 1)) * size[2] + (tap & 1), corner);
            found[tap] =
                v_select(numbers[tap] != 0,
                         weights[0][tap >> 2] * weights[1][tap >> 1 & 1] * weights[2][tap & 1], v_all(0));
            total += found[tap];
        }
        for (int tap = 0; tap < EL_TAPS; tap++) {
            found[tap] *= 1 / total;
        }
        for (int lane = 0; lane < el_min(count - first, EL_LANES); lane++) {
            for (int tap = 0; tap < EL_TAPS; tap++) {
                parents[first + lane].sites[tap] = numbers[tap][lane];
                shares[first + lane].shares[tap] = found[tap][lane];
            }
        }
    }
}
