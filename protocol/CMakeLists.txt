jitfarm_library(protocol jitfarm_jit PkgConfig::nanomsg PkgConfig::libcurl)
set_source_files_properties(wire/message.c PROPERTIES COMPILE_DEFINITIONS
                            JITFARM_VERSION="${PROJECT_VERSION}")
