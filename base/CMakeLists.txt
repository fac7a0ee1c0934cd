jitfarm_library(base PkgConfig::glib-2.0 PkgConfig::libuv PkgConfig::libzstd PkgConfig::jansson
                PkgConfig::libsodium ${LIBCSV} m)
