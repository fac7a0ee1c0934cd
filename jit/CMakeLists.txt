jitfarm_library(jit jitfarm_base PkgConfig::capstone PkgConfig::libxxhash PkgConfig::libgit2
                PkgConfig::libarchive)
# Estimates must come out the same on every processor.
target_compile_options(jitfarm_jit PRIVATE -ffp-contract=off)
