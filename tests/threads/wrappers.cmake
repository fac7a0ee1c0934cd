# Links this folder's C files into every program. glib_order.c is put in front of each function
# that it has a WRAP line for.
set(glib_order ${CMAKE_CURRENT_LIST_DIR}/glib_order.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${glib_order})
file(READ ${glib_order} text)
string(REGEX MATCHALL "\nWRAP\\([a-z_]+" wrapped "${text}")
list(TRANSFORM wrapped REPLACE "\nWRAP\\(" "LINKER:--wrap=")

add_library(thread_wrappers OBJECT ${glib_order} ${CMAKE_CURRENT_LIST_DIR}/libuv_close.c)
target_link_libraries(thread_wrappers PUBLIC PkgConfig::glib-2.0 ${CMAKE_DL_LIBS})
target_link_options(thread_wrappers INTERFACE ${wrapped})
link_libraries(thread_wrappers)
