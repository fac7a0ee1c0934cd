jitfarm_library(jit jitfarm_base PkgConfig::capstone PkgConfig::libxxhash PkgConfig::libgit2
                PkgConfig::libarchive)
