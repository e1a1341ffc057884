# Finds what the library links, for its own build and for programs that link the installed static library.
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(EYELEVEL_MODULES REQUIRED IMPORTED_TARGET ${EYELEVEL_MODULES})
set(EYELEVEL_DEPENDENCIES PkgConfig::EYELEVEL_MODULES meshoptimizer::meshoptimizer OpenMP::OpenMP_C m)
