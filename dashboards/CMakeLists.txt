jitfarm_library(dashboards jitfarm_protocol)

# The web page is one script and one style sheet, which web_page.c takes in whole.
find_file(JITFARM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, as in Debian's libjs-chart.js")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS web/*/*.js)
file(GLOB styles CONFIGURE_DEPENDS web/style/*.css)
list(PREPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/web/strict.js)
add_custom_command(OUTPUT page.js COMMAND ${CMAKE_COMMAND} -E cat ${scripts} > page.js
                   DEPENDS ${scripts})
add_custom_command(OUTPUT page.css COMMAND ${CMAKE_COMMAND} -E cat ${styles} > page.css
                   DEPENDS ${styles})
set(built ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(
  web/web_page.c PROPERTIES
  OBJECT_DEPENDS "${built}/page.js;${built}/page.css;${JITFARM_CHART_JS}"
  COMPILE_DEFINITIONS "BUILT_FOLDER=\"${built}\";CHART_JS=\"${JITFARM_CHART_JS}\"")
