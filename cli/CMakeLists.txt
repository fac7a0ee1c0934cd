# commands/NAME.c defines command_NAME; the list of them is written to commands.inc.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM commands REPLACE "^.*/([a-z_]+)\\.c$" "COMMAND(\\1)\n")
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(jitfarm ${sources})
target_include_directories(jitfarm PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(jitfarm jitfarm_coordinator jitfarm_worker)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS
                            JITFARM_VERSION="${PROJECT_VERSION}")
