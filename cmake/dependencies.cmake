# Finds what the library links, for its own build and for programs that link the installed static library.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EYELEVEL_MODULES REQUIRED IMPORTED_TARGET ${EYELEVEL_MODULES})

# meshoptimizer has no pkg-config file, and its CMake package cannot be loaded to compile for another system.
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
set_property(TARGET PkgConfig::EYELEVEL_MODULES APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES
             "${MESHOPTIMIZER_INCLUDE_DIR}")
set_property(TARGET PkgConfig::EYELEVEL_MODULES APPEND PROPERTY INTERFACE_LINK_LIBRARIES
             "${MESHOPTIMIZER_LIBRARY}")

set(EYELEVEL_DEPENDENCIES PkgConfig::EYELEVEL_MODULES OpenMP::OpenMP_C m)
