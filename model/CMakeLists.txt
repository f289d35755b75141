file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(model STATIC ${sources})
target_link_libraries(model PUBLIC PkgConfig::GMP m)

file(GLOB primitives CONFIGURE_DEPENDS term/primitives*.h)
embed_files(model embedded_primitives ${primitives})
include(ops/tables.cmake)
include(isa/tables.cmake)
