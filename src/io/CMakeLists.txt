file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
target_sources(graph_objects PRIVATE ${sources})

# Global, because the targets that link the objects are in other folders.
find_package(ZLIB REQUIRED GLOBAL)
find_package(EXPAT REQUIRED GLOBAL)
find_package(LibArchive REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
target_link_libraries(graph_objects PUBLIC
    ZLIB::ZLIB EXPAT::EXPAT LibArchive::LibArchive PkgConfig::ZSTD PkgConfig::DEFLATE
    PkgConfig::UTF8PROC)
