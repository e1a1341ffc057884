cmake_minimum_required(VERSION 3.24)
project(eyelevel VERSION 0.2.0 DESCRIPTION "Redraws top-down game sprites from eye level" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(EYELEVEL_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Without fused multiply-add, every build of a kernel gives the same bytes.
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -ffp-contract=off -fno-math-errno -fno-trapping-math
                    -fno-semantic-interposition)

set(EYELEVEL_MODULES libpng zlib gsl libzstd jansson libxxhash libwebpmux libwebp)
include(cmake/dependencies.cmake)

add_library(eyelevel_internals INTERFACE)
target_include_directories(eyelevel_internals INTERFACE include src)
target_link_libraries(eyelevel_internals INTERFACE ${EYELEVEL_DEPENDENCIES})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
set(weights "${PROJECT_SOURCE_DIR}/src/prior/weights.bin")
add_custom_command(OUTPUT weights.c DEPENDS "${weights}" cmake/embed.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${weights}" -DOUTPUT=weights.c -DNAME=EL_STORED_WEIGHTS
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB viewer_sources CONFIGURE_DEPENDS src/report/viewer/*)
add_custom_command(OUTPUT viewer.c BYPRODUCTS viewer.html DEPENDS ${viewer_sources} cmake/inline.cmake cmake/embed.cmake
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${PROJECT_SOURCE_DIR}/src/report/viewer/page.html" -DOUTPUT=viewer.html
          -P "${PROJECT_SOURCE_DIR}/cmake/inline.cmake"
  COMMAND "${CMAKE_COMMAND}" -DINPUT=viewer.html -DOUTPUT=viewer.c -DNAME=EL_VIEWER
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" VERBATIM)
# Whatever can change a picture is hashed, to key the cache and the batch's records.
file(GLOB_RECURSE ingredients CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/* include/* cmake/*)
list(APPEND ingredients CMakeLists.txt)
list(TRANSFORM ingredients PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE ingredient_paths)
file(CONFIGURE OUTPUT ingredients.txt CONTENT "${ingredients}")
add_custom_command(OUTPUT fingerprint.c DEPENDS ${ingredient_paths} "${PROJECT_BINARY_DIR}/ingredients.txt" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=ingredients.txt -DOUTPUT=fingerprint.c
          -P "${PROJECT_SOURCE_DIR}/cmake/fingerprint.cmake")
add_library(eyelevel_objects OBJECT ${library_sources} weights.c viewer.c fingerprint.c)
target_link_libraries(eyelevel_objects PRIVATE eyelevel_internals)
target_compile_definitions(eyelevel_objects PRIVATE EL_LIBRARY_BUILD EYELEVEL_VERSION="${PROJECT_VERSION}")
set(library_objects $<TARGET_OBJECTS:eyelevel_objects>)

# Each *_kernel.c is compiled again for each instruction set: see src/core/dispatch.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/*_kernel.c)
  set(avx2_options -mavx2)
  set(avx512_options -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni -mprefer-vector-width=512)
  foreach(set IN ITEMS avx2 avx512)
    add_library(eyelevel_${set} OBJECT ${kernel_sources})
    target_link_libraries(eyelevel_${set} PRIVATE eyelevel_internals)
    # GCC cannot align Windows's stack past 16 bytes, so aligned spills would crash there.
    target_compile_options(eyelevel_${set} PRIVATE ${${set}_options}
      $<$<AND:$<PLATFORM_ID:Windows>,$<C_COMPILER_ID:GNU>>:-Wa,-muse-unaligned-vector-move>)
    target_compile_definitions(eyelevel_${set} PRIVATE EL_BUILD_${set})
    list(APPEND library_objects $<TARGET_OBJECTS:eyelevel_${set}>)
  endforeach()
  target_compile_definitions(eyelevel_internals INTERFACE EL_HAS_X86_KERNELS)
endif()

# The library with its internal functions in reach, for tests and benchmarks. It is not installed.
add_library(eyelevel STATIC ${library_objects})
set_target_properties(eyelevel PROPERTIES OUTPUT_NAME eyelevel_open)
target_link_libraries(eyelevel PRIVATE ${EYELEVEL_DEPENDENCIES})
target_include_directories(eyelevel PUBLIC include)

include(cmake/libraries.cmake)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
if(command_sources)
  add_library(eyelevel_command_objects OBJECT ${command_sources})
  target_include_directories(eyelevel_command_objects PRIVATE include)
  target_link_libraries(eyelevel_command_objects PRIVATE PkgConfig::EYELEVEL_MODULES)
  add_executable(eyelevel_command)
  set_target_properties(eyelevel_command PROPERTIES OUTPUT_NAME eyelevel)
  target_link_libraries(eyelevel_command PRIVATE eyelevel_command_objects eyelevel_static)
  include(cmake/install.cmake)
endif()

add_executable(eyelevel_benchmark EXCLUDE_FROM_ALL benchmarks/api.c)
target_link_libraries(eyelevel_benchmark PRIVATE eyelevel)

# Fits the shape prior: see ./dev fit.
file(GLOB fitting_sources CONFIGURE_DEPENDS tools/prior/*.c)
add_executable(fit_prior EXCLUDE_FROM_ALL ${fitting_sources})
target_link_libraries(fit_prior PRIVATE eyelevel eyelevel_internals)

if(EYELEVEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  set_target_properties(fit_prior PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
