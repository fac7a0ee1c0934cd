file(GLOB sources CONFIGURE_DEPENDS shim/*.c)
add_library(crossgen2_shim MODULE ${sources})
jitfarm_helper(crossgen2_shim)
