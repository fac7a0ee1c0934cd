# Links glib_order.c into every program, in front of each function that it has a WRAP line for.
set(source ${CMAKE_CURRENT_LIST_DIR}/glib_order.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
file(READ ${source} text)
string(REGEX MATCHALL "\nWRAP\\([a-z_]+" wrapped "${text}")
list(TRANSFORM wrapped REPLACE "\nWRAP\\(" "LINKER:--wrap=")

add_library(glib_order STATIC ${source})
target_link_libraries(glib_order PUBLIC PkgConfig::glib-2.0)
target_link_options(glib_order INTERFACE ${wrapped})
link_libraries(glib_order)
