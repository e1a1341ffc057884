# cmake -DINPUT=file -DOUTPUT=file.c -DNAME=ARRAY -P embed.cmake writes a file's bytes as a C array, with its size.
file(READ "${INPUT}" digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE "${OUTPUT}" "#include <stddef.h>
const unsigned char ${NAME}[] = {${bytes}};
const size_t ${NAME}_SIZE = sizeof ${NAME};
")
