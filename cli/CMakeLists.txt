# commands/NAME.c defines command_NAME; the list of them is written to commands.inc.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM commands REPLACE "^.*/([a-z_]+)\\.c$" "COMMAND(\\1)\n")
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
# A library, so that a test can link the same commands with another table of engines.
add_library(jitfarm_cli OBJECT ${sources})
target_include_directories(jitfarm_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(jitfarm_cli PUBLIC jitfarm_coordinator jitfarm_worker)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS
                            JITFARM_VERSION="${PROJECT_VERSION}")

add_executable(jitfarm)
target_link_libraries(jitfarm jitfarm_cli)
add_dependencies(jitfarm helpers)
