jitfarm_library(jit jitfarm_base PkgConfig::capstone PkgConfig::libxxhash PkgConfig::libgit2
                PkgConfig::libarchive)
# Estimates must come out the same on every processor.
target_compile_options(jitfarm_jit PRIVATE -ffp-contract=off)

# An engine that has helpers builds them itself.
file(GLOB builds CONFIGURE_DEPENDS engines/*/CMakeLists.txt)
foreach(build ${builds})
  get_filename_component(folder ${build} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
