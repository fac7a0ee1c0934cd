pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC jitfarm_coordinator jitfarm_worker PkgConfig::cmocka)
target_compile_definitions(test_support PRIVATE SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

# One program for each file: unit/ holds cmocka suites, programs/ what other tests start.
file(GLOB sources CONFIGURE_DEPENDS unit/*.c programs/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} test_support)
  if(source MATCHES "/unit/[^/]*$")
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()
