file(GLOB shim CONFIGURE_DEPENDS shim/*.c)
add_library(jitfarm-shim SHARED ${shim})
jitfarm_helper(jitfarm-shim)

file(GLOB host CONFIGURE_DEPENDS host/*.c)
add_executable(jitfarm-host ${host})
set_target_properties(jitfarm-host PROPERTIES ENABLE_EXPORTS ON)
jitfarm_helper(jitfarm-host)

# The drivers are installed as source, so that building jitfarm needs no .NET SDK.
foreach(folder driver benchmark_driver)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cs)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME)
    configure_file(${source} ${PROJECT_BINARY_DIR}/lib/jitfarm/${folder}/${name} COPYONLY)
  endforeach()
  install(FILES ${sources} DESTINATION lib/jitfarm/${folder})
endforeach()
