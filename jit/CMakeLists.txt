jitfarm_library(jit PkgConfig::glib-2.0 PkgConfig::libuv PkgConfig::libzstd PkgConfig::capstone
                PkgConfig::libxxhash PkgConfig::libgit2 ${LIBCSV} m)
