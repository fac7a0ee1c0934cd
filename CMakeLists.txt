cmake_minimum_required(VERSION 3.20)
project(jitfarm VERSION 0.2.0 LANGUAGES C)

option(JITFARM_STRICT "Treat warnings as errors" OFF)
option(JITFARM_SANITIZE "Build with ASan and UBSan" OFF)
option(JITFARM_THREAD_SANITIZE "Build with ThreadSanitizer; see tests/threads/run" OFF)
option(JITFARM_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wundef -Wwrite-strings)
if(JITFARM_STRICT)
  add_compile_options(-Werror)
endif()
if(JITFARM_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(JITFARM_THREAD_SANITIZE)
  add_compile_options(-Og -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
foreach(package glib-2.0 libuv nanomsg libzstd capstone libcurl sqlite3 jansson libmicrohttpd
                libsodium libxxhash libgit2 libarchive)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(LIBCSV csv REQUIRED)
if(JITFARM_THREAD_SANITIZE)
  include(tests/threads/wrappers.cmake)
endif()

# Every C file below the calling folder, but for helpers, becomes the library jitfarm_<name>.
function(jitfarm_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/engines/[^/]+/(shim|host)/[^/]+$")
  add_library(jitfarm_${name} STATIC ${sources})
  target_link_libraries(jitfarm_${name} PUBLIC ${ARGN})
endfunction()

# Makes a target one of the files in lib/jitfarm; see jit/engines/common/helpers.h. It shares a
# process with a JIT, so it has no sanitizer, and lets C++ exceptions through.
add_custom_target(helpers)
function(jitfarm_helper target)
  set(folder ${PROJECT_BINARY_DIR}/lib/jitfarm)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder}
                        LIBRARY_OUTPUT_DIRECTORY ${folder} C_VISIBILITY_PRESET hidden
                        LINK_LIBRARIES "${CMAKE_DL_LIBS};pthread")
  target_compile_options(${target} PRIVATE -fno-sanitize=all -fexceptions)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  install(TARGETS ${target} DESTINATION lib/jitfarm)
  add_dependencies(helpers ${target})
endfunction()

foreach(folder base jit protocol worker dashboards coordinator cli deploy)
  add_subdirectory(${folder})
endforeach()
if(JITFARM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
