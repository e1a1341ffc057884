/* info on a pixel-art building: its mask, to write a band table from, and what the table's bands measure. */
#include "units.h"

static const uint64_t SPRITE_OPTIONS = BIT(OPT_CALIB) | BIT(OPT_TILT) | BIT(OPT_AXIS_DX) |
                                       BIT(OPT_GROUND_DY) | BIT(OPT_DIRECTIONS) | BIT(OPT_KEEP_SHADOWS) |
                                       BIT(OPT_PALETTE);

/* Darker pixels get heavier marks, so that outlines and course lines show where the bands part. */
static void spell_row(const ElImage *image, int row, char text[EL_MAX_ART_SIDE + 1]) {
    static const char MARKS[] = "#%+:";
    for (int column = 0; column < image->width; column++) {
        ElPixel pixel = image->pixels[row * image->width + column];
        text[column] = pixel.a ? MARKS[(pixel.r + 2 * pixel.g + pixel.b) / 256] : '.';
    }
    text[image->width] = 0;
}

static void print_mask(const char *input, const ElArt *art, const ElBandTable *table) {
    printf("%s: a picture of %d x %d pixels", input, art->image.width, art->image.height);
    if (art->enlargement > 1) {
        printf(", enlarged %d times", art->enlargement);
    }
    puts("\nThe background is \".\", and the building runs from dark to light as \"#%+:\".\n");
    for (int row = 0; row < art->image.height; row++) {
        char text[EL_MAX_ART_SIDE + 1];
        spell_row(&art->image, row, text);
        printf("%3d %s", row, text);
        for (int i = 0; i < table->count; i++) {
            if (row >= table->bands[i].first && row <= table->bands[i].last) {
                printf(" %s", el_band_kind_name(table->bands[i].kind));
            }
        }
        putchar('\n');
    }
}

static void print_measures(const ElBandTable *table, const ElArtMeasures *measures) {
    printf("\nThe model is %d wide, %d deep and %d high, with %d voxels and %d pane%s.\n", measures->width,
           measures->depth, measures->height, measures->voxels, measures->panes, plural(measures->panes));
    for (int i = 0; i < table->count; i++) {
        const ElBand *band = &table->bands[i];
        const ElBandMeasures *found = &measures->bands[i];
        printf("Rows %d-%d, %s: %d wide, %d high", band->first, band->last, el_band_kind_name(band->kind),
               found->width, found->height);
        if (found->panes > 0) {
            printf(", %d pane%s", found->panes, plural(found->panes));
        }
        if (found->period > 0) {
            printf(", period %d row%s", found->period, plural(found->period));
        }
        if (found->taper_rows > 0) {
            printf(", taper of %d columns over %d rows", found->taper_columns, found->taper_rows);
        }
        if (found->arc_rows > 0) {
            printf(", arc of %d row%s", found->arc_rows, plural(found->arc_rows));
        }
        putchar('\n');
    }
}

static json_t *json_art(const ElArt *art) {
    json_t *rows = json_array();
    for (int row = 0; row < art->image.height; row++) {
        char text[EL_MAX_ART_SIDE + 1];
        spell_row(&art->image, row, text);
        rows = append(rows, json_string(text));
    }
    return json_pack("{s:s, s:i, s:i, s:i, s:o}", "format", "picture", "width", art->image.width, "height",
                     art->image.height, "enlargement", art->enlargement, "mask", rows);
}

static json_t *json_measures(const ElBandTable *table, const ElArtMeasures *measures) {
    json_t *bands = json_array();
    for (int i = 0; i < table->count; i++) {
        const ElBand *band = &table->bands[i];
        const ElBandMeasures *found = &measures->bands[i];
        bands = append(bands, json_pack("{s:[ii], s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:i}", "rows",
                                        band->first, band->last, "kind", el_band_kind_name(band->kind),
                                        "width", found->width, "height", found->height, "panes", found->panes,
                                        "period", found->period, "taper_rows", found->taper_rows,
                                        "taper_columns", found->taper_columns, "arc_rows", found->arc_rows));
    }
    return json_pack("{s:[iii], s:i, s:i, s:o}", "size", measures->width, measures->depth, measures->height,
                     "voxels", measures->voxels, "panes", measures->panes, "bands", bands);
}

static bool measure(const char *path, const ElArt *art, ElBandTable *table, ElArtMeasures *measures,
                    ElError *error) {
    if (!el_band_table_read(path, art, table, error)) {
        return false;
    }
    ElModel *model = el_model_from_bands(art, table, measures, error);
    bool ok = model || blame(path, error);
    el_model_free(model);
    return ok;
}

bool run_building_info(const Arguments *arguments, json_t *result, ElError *error) {
    const char *input = arguments->inputs.items[0];
    const char *bands = text_of(arguments, OPT_BANDS);
    if (!refuse_options(arguments, SPRITE_OPTIONS, "does not apply to one picture; a sheet needs --grid",
                        error)) {
        return false;
    }
    ElArt art = {0};
    ElBandTable table = {0};
    ElArtMeasures measures = {0};
    if (!el_art_read(input, text_of(arguments, OPT_MASK), &art, error)) {
        if (!bands && error->kind == EL_ERROR_INPUT) {
            say("%s is read as one building; a sheet of frames needs --grid WxH", input);
        }
        return false;
    }
    bool ok = add_members(result, json_art(&art), error) &&
              (!bands || (measure(bands, &art, &table, &measures, error) &&
                          add_members(result, json_measures(&table, &measures), error)));
    if (ok && !arguments->json) {
        print_mask(input, &art, &table);
        if (bands) {
            print_measures(&table, &measures);
        } else {
            puts("\nGive a building's rows their kinds in a table, for --bands. A sheet of frames needs "
                 "--grid WxH.");
        }
    }
    el_art_free(&art);
    return ok;
}
