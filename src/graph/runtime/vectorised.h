/* SIMD dispatch for loops on the host. */
#pragma once

/* Compiles a function for each SIMD width, and picks one when the library loads. Clang 14 exports
 * the resolver even of a static function, so no two such functions may share a name. The
 * sanitizers' checks keep loops scalar, so there the copies would only treble the time to compile.
 */
#if defined(__x86_64__) && !defined(GRAPH_SANITIZE)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif
