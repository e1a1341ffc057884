# cmake -DINPUT=page.html -DOUTPUT=file.html -P inline.cmake writes a page with its style sheets and scripts inside it.
cmake_minimum_required(VERSION 3.24)
file(READ "${INPUT}" page)
get_filename_component(folder "${INPUT}" DIRECTORY)

function(inline reference element)
  string(REGEX MATCHALL "${reference}" tags "${page}")
  foreach(tag IN LISTS tags)
    string(REGEX REPLACE "${reference}" "\\1" name "${tag}")
    file(READ "${folder}/${name}" text)
    string(REPLACE "${tag}" "<${element}>\n${text}</${element}>" page "${page}")
  endforeach()
  set(page "${page}" PARENT_SCOPE)
endfunction()

inline("<link rel=\"stylesheet\" href=\"([^\"]+)\">" style)
inline("<script src=\"([^\"]+)\"></script>" script)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "@page@" @ONLY NEWLINE_STYLE UNIX)
