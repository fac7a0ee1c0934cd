jitfarm_library(coordinator jitfarm_dashboards PkgConfig::sqlite3 PkgConfig::libmicrohttpd)
