# The shared and the static library, which export the API and nothing else.
include(GNUInstallDirs)

add_library(eyelevel_shared SHARED ${library_objects})
set_target_properties(eyelevel_shared PROPERTIES EXPORT_NAME eyelevel VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# An archive has no exports of its own, so its objects are joined into one and their hidden names made local.
# GCC gives OpenMP's locks public names whatever the visibility, so both libraries hide those by name.
set(archive_objects ${library_objects})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(eyelevel_shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
  set(archive_objects "${PROJECT_BINARY_DIR}/eyelevel.o")
  add_custom_command(OUTPUT "${archive_objects}" DEPENDS ${library_objects} COMMAND_EXPAND_LISTS VERBATIM
    COMMAND "${CMAKE_LINKER}" -r $<$<STREQUAL:${CMAKE_C_COMPILER_ID},GNU>:-d> -o "${archive_objects}" ${library_objects}
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden --wildcard --localize-symbol=.gomp_* "${archive_objects}"
    COMMENT "Hiding the static library's internals")
endif()
add_library(eyelevel_static STATIC ${archive_objects})
set_target_properties(eyelevel_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)
add_dependencies(eyelevel_static eyelevel) # which has every object built first

foreach(library eyelevel_shared eyelevel_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME eyelevel)
  target_link_libraries(${library} PRIVATE ${EYELEVEL_DEPENDENCIES})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
