/* Text files as editors save them. */
#ifndef EL_FORMATS_TEXT_H
#define EL_FORMATS_TEXT_H

#include "core/file.h"

/* A description of the most frames that a sprite can have takes about half of this. */
#define EL_LARGEST_TEXT (16 * EL_MIB)

enum {
    EL_LONGEST_LINE = 1024,          /* bytes */
    EL_LARGEST_COORDINATE = 1000000, /* pixels: the longest side that a picture can have */
};

/* Steps over a UTF-8 byte-order mark. Fails on UTF-16, which is told apart by its own mark. */
bool el_text_start(ElReader *text, const char *file, ElError *error);

/* Copies the next line, without the space around it and cut to fit. False at the end of the text. */
bool el_text_line(ElReader *text, char line[EL_LONGEST_LINE]);

/* Reads up to `most` whole numbers with commas or spaces between them. Returns how many, and moves `text` to
 * what follows them. */
int el_text_integers(const char **text, int most, int *numbers);

#endif
