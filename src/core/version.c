#include "eyelevel/eyelevel.h"

const char *el_version(void) {
    return EYELEVEL_VERSION;
}
