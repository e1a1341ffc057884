#include "sprite/flood.h"

int el_flood(bool *open, int width, int height, ElConnection connection, int start, int *patch) {
    static const int STEPS[EL_BY_CORNERS_TOO][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                                    {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    if (!open[start]) {
        return 0;
    }
    int count = 0;
    open[start] = false;
    patch[count++] = start;
    for (int done = 0; done < count; done++) {
        int column = patch[done] % width;
        int row = patch[done] / width;
        for (int i = 0; i < (int)connection; i++) {
            int x = column + STEPS[i][0];
            int y = row + STEPS[i][1];
            if (x >= 0 && x < width && y >= 0 && y < height && open[y * width + x]) {
                open[y * width + x] = false;
                patch[count++] = y * width + x;
            }
        }
    }
    return count;
}
