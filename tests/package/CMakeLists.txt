# A user's project, which builds EXAMPLE against each installed library.
cmake_minimum_required(VERSION 3.24)
project(example LANGUAGES C)
find_package(eyelevel 0.2 REQUIRED COMPONENTS static)

add_executable(cmake-shared "${EXAMPLE}")
target_link_libraries(cmake-shared PRIVATE eyelevel::eyelevel)
add_executable(cmake-static "${EXAMPLE}")
target_link_libraries(cmake-static PRIVATE eyelevel::static)
