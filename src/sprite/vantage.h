/* How a redrawn picture shows its unit. */
#ifndef EL_SPRITE_VANTAGE_H
#define EL_SPRITE_VANTAGE_H

typedef struct ElVantage {
    double tilt, axis_dx, ground_dy; /* as in the unit's ElCalibration */
    double elevation;                /* degrees */
    double zoom;                     /* texels to a box pixel of the source */
    /* Texels from the corner to the point of the axis that the source has on its centre row. A change of the
     * ground or of the target moves the picture with that point. */
    double column, row;
} ElVantage;

#endif
