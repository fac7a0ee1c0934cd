# What `cmake --install` installs, and the Debian package of it (the target `package`).
include(GNUInstallDirs)

add_custom_command(
  OUTPUT jitfarm.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/make-man-page $<TARGET_FILE:jitfarm> jitfarm.1.gz
  DEPENDS jitfarm package/make-man-page package/jitfarm.1.in
  VERBATIM)
add_custom_target(man_page ALL DEPENDS jitfarm.1.gz)

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS jitfarm)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jitfarm.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES package/completion.bash DESTINATION ${share}/bash-completion/completions
        RENAME jitfarm)
# Debian's zsh looks in a folder of its own for what packages install.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${CMAKE_CURRENT_SOURCE_DIR}/package/completion.zsh\" RENAME _jitfarm
       DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${share}/zsh/\${folder}\")")
install(DIRECTORY systemd/ DESTINATION lib/systemd/system FILES_MATCHING PATTERN "jitfarm-*")
install(DIRECTORY ../docs/ TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The jitfarm contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compares the code that two .NET JITs generate")
set(CPACK_PACKAGE_DESCRIPTION
    "jitfarm compiles collections of methods with a base and a diff JIT, on one
machine or on many, and reports what changed.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The libraries that it links are added to these. The engines and JITs need libstdc++.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, util-linux (>= 2.33), libstdc++6")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client")
include(CPack)
