# What `cmake --install` gives. Files find each other by relative paths, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libgraph)

install(TARGETS graph graph_static EXPORT graph INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/graph TYPE INCLUDE PATTERN testing.h EXCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
# The manual and the examples name the data sets by their paths in a checkout, so keep that layout.
install(DIRECTORY docs datasets TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN downloads EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples TYPE DOC FILES_MATCHING PATTERN *.c)
# The library loads the GraphBLAS reference from its own folder.
if(TARGET graph_reference)
    install(TARGETS graph_reference LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/graph)
install(EXPORT graph NAMESPACE graph:: FILE graphConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(graphConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/graphConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(static_dependencies graph_static INTERFACE_LINK_LIBRARIES)
list(JOIN static_dependencies " -l" static_dependencies)
configure_file(cmake/graph.pc.in graph.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/graph.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(TARGET graphtool)
    set_target_properties(graphtool PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    install(TARGETS graphtool)

    set(man_page ${PROJECT_BINARY_DIR}/graphtool.1)
    add_custom_command(OUTPUT ${man_page}
                       COMMAND ${PROJECT_SOURCE_DIR}/scripts/man-page $<TARGET_FILE:graphtool>
                               ${man_page}
                       DEPENDS graphtool scripts/man-page VERBATIM)
    add_custom_target(graphtool_man_page ALL DEPENDS ${man_page})
    install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES scripts/completion.bash RENAME graphtool
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# graphtool-mpi is a separate component, so that the packages leave it out and do not need MPI.
if(TARGET graphtool-mpi)
    set_target_properties(graphtool-mpi PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}
                          INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS graphtool-mpi COMPONENT mpi)
endif()
