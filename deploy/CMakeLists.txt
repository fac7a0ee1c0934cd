include(GNUInstallDirs)
install(TARGETS jitfarm)
