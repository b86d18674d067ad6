file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})

# Once a test has loaded this, it answers to OpenBLAS's name.
add_library(serial_blas MODULE serial_blas/serial_blas.c)
target_include_directories(serial_blas PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(serial_blas PRIVATE ${CMAKE_DL_LIBS})
target_link_options(serial_blas PRIVATE LINKER:-soname,libopenblas.so.0)
set_target_properties(serial_blas PROPERTIES C_VISIBILITY_PRESET default)
add_dependencies(graph_tests serial_blas)
