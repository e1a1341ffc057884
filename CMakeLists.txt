cmake_minimum_required(VERSION 3.21)
project(eyelevel VERSION 0.1.0 DESCRIPTION "Redraws top-down game sprites from eye level" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(EYELEVEL_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Without fused multiply-add, every build of a kernel gives the same bytes.
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -ffp-contract=off -fno-math-errno -fno-trapping-math)

find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET libpng gsl libzstd jansson libxxhash)

add_library(eyelevel_internals INTERFACE)
target_include_directories(eyelevel_internals INTERFACE include src)
target_link_libraries(eyelevel_internals INTERFACE PkgConfig::DEPENDENCIES OpenMP::OpenMP_C m)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
add_library(eyelevel STATIC ${library_sources})
target_link_libraries(eyelevel PRIVATE eyelevel_internals)
target_include_directories(eyelevel PUBLIC include)

# Each *_kernel.c is compiled a second time for AVX2: see src/core/dispatch.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/*_kernel.c)
  if(kernel_sources)
    add_library(eyelevel_avx2 OBJECT ${kernel_sources})
    target_link_libraries(eyelevel_avx2 PRIVATE eyelevel_internals)
    target_compile_options(eyelevel_avx2 PRIVATE -mavx2)
    target_compile_definitions(eyelevel_avx2 PRIVATE EL_AVX2_BUILD)
    target_sources(eyelevel PRIVATE $<TARGET_OBJECTS:eyelevel_avx2>)
  endif()
  target_compile_definitions(eyelevel_internals INTERFACE EL_HAS_AVX2_KERNELS)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
if(command_sources)
  add_executable(eyelevel_command ${command_sources})
  set_target_properties(eyelevel_command PROPERTIES OUTPUT_NAME eyelevel)
  target_link_libraries(eyelevel_command PRIVATE eyelevel)
endif()

if(EYELEVEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
