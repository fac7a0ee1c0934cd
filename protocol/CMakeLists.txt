jitfarm_library(protocol jitfarm_jit PkgConfig::jansson PkgConfig::libsodium PkgConfig::nanomsg
                PkgConfig::libcurl)
