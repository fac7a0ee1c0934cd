jitfarm_library(protocol jitfarm_jit PkgConfig::jansson PkgConfig::libsodium PkgConfig::nanomsg
                PkgConfig::libcurl)
set_source_files_properties(message.c PROPERTIES COMPILE_DEFINITIONS
                            JITFARM_VERSION="${PROJECT_VERSION}")
