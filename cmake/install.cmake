# What `cmake --install` and the .deb hold. Nothing in it names its prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/eyelevel")

install(TARGETS eyelevel_command)
install(TARGETS eyelevel_shared EXPORT shared)
install(TARGETS eyelevel_static EXPORT static)
install(DIRECTORY include/eyelevel TYPE INCLUDE)
install(FILES docs/eyelevel.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES data/eyelevel.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME eyelevel)
install(DIRECTORY anims calib data DESTINATION "${CMAKE_INSTALL_DATADIR}/eyelevel" PATTERN "*.bash" EXCLUDE)
install(DIRECTORY docs TYPE DOC PATTERN "*.1" EXCLUDE)
install(FILES README.md LICENSE TYPE DOC)

install(EXPORT shared NAMESPACE eyelevel:: DESTINATION "${package_folder}")
install(EXPORT static NAMESPACE eyelevel:: DESTINATION "${package_folder}")
configure_file(cmake/eyelevel-config.cmake.in eyelevel-config.cmake @ONLY)
write_basic_package_version_file(eyelevel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dependencies.cmake "${PROJECT_BINARY_DIR}/eyelevel-config.cmake"
              "${PROJECT_BINARY_DIR}/eyelevel-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH includes_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
# Libs.private rather than Requires.private, which would have users of the shared library install every -dev.
list(TRANSFORM EYELEVEL_MODULES_STATIC_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/eyelevel.pc.in eyelevel.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/eyelevel.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The eyelevel project")
set(CPACK_PACKAGE_DESCRIPTION "Finds the camera behind a sprite's directions, carves the model and redraws every
frame from another elevation. Holds the command, the library and its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
