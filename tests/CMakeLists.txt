pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC eyelevel eyelevel_internals PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:eyelevel_command>")
add_dependencies(test_support eyelevel_command)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Apple's linker cannot redirect calls.
if(APPLE)
  set_target_properties(test_allocation PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(test_allocation PROPERTIES DISABLED ON)
else()
  target_link_options(test_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()

# Only tests/fuzz/run builds these.
add_executable(fuzz_seeds EXCLUDE_FROM_ALL fuzz/seeds.c)
target_link_libraries(fuzz_seeds PRIVATE test_support)
add_executable(fuzz_parsers EXCLUDE_FROM_ALL fuzz/parsers.c)
target_link_libraries(fuzz_parsers PRIVATE eyelevel eyelevel_internals)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)

# They change the thread count. Stacks of two frames let the suppression match only libomp's own allocations.
set_tests_properties(test_rebuild test_safety PROPERTIES ENVIRONMENT
  "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp':malloc_context_size=2")
