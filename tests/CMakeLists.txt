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

# Not timed: this only keeps the benchmark in step with the coordinator.
add_test(NAME bench_accept COMMAND bench_accept --shards 20 --workers 2 --files)
set_tests_properties(bench_accept PROPERTIES TIMEOUT 120)

# libFuzzer needs clang, so any other build only checks that the harnesses compile.
option(JITFARM_FUZZ "Link the fuzzers; see tests/fuzz/run" OFF)
file(GLOB harnesses CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${harnesses})
  get_filename_component(name ${source} NAME_WE)
  if(JITFARM_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz_${name} jitfarm_coordinator)
endforeach()

# Preloaded into programs that have no sanitizer too, so it has none, and links no library.
file(GLOB faults CONFIGURE_DEPENDS faults/*.c)
add_library(faults MODULE ${faults})
set_target_properties(faults PROPERTIES LINK_LIBRARIES "${CMAKE_DL_LIBS}")
target_include_directories(faults PRIVATE ${libcurl_INCLUDE_DIRS} ${libmicrohttpd_INCLUDE_DIRS})
target_compile_options(faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_compile_definitions(faults PRIVATE CURL_DISABLE_TYPECHECK)
target_link_options(faults PRIVATE -fno-sanitize=all)

# Any other build only checks that these compile, and tells the linter how.
if(NOT JITFARM_THREAD_SANITIZE)
  add_library(thread_wrappers OBJECT threads/glib_order.c threads/libuv_close.c)
  target_link_libraries(thread_wrappers PkgConfig::glib-2.0)
endif()

# The product's commands with another table of engines, which hides the library's.
add_executable(jitfarm_with_script_engine engine/script_engine.c)
target_link_libraries(jitfarm_with_script_engine jitfarm_cli)
