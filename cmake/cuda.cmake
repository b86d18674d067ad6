# Finds nvcc, chooses the architectures and sets GRAPH_HAS_CUDA.

set(GRAPH_HAS_CUDA OFF)
if(NOT GRAPH_CUDA)
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(GRAPH_NVCC nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
    if(GRAPH_NVCC)
        set(CMAKE_CUDA_COMPILER ${GRAPH_NVCC})
    elseif(GRAPH_CUDA STREQUAL "AUTO")
        message(NOTICE "nvcc was not found: building for the CPU alone.")
        return()
    else()
        message(FATAL_ERROR "nvcc was not found; install the CUDA toolkit, or set GRAPH_CUDA=OFF.")
    endif()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE local_gpus ERROR_QUIET)
    set(nvcc $ENV{CUDACXX})
    if(CMAKE_CUDA_COMPILER)
        set(nvcc ${CMAKE_CUDA_COMPILER})
    endif()
    execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known_codes ERROR_QUIET)
    choose_architectures(architectures "${local_gpus}" "${known_codes}")
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures")
endif()

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
    message(FATAL_ERROR "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is too old; install CUDA 12.4 or "
                        "newer, or set GRAPH_CUDA=OFF.")
endif()

# ptxas reports each kernel's registers and shared memory only if GRAPH_PTXAS_REPORT asks.
option(GRAPH_PTXAS_REPORT "Print each kernel's resources as it is compiled" OFF)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-Wall,-Wextra,-ffp-contract=off>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CONFIG:Debug>>:-G>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${GRAPH_PTXAS_REPORT}>>:-Xptxas=-v>")
# As for C++, in compilers.cmake.
if(NOT CMAKE_CUDA_HOST_COMPILER MATCHES "clang")
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-gnu-unique>")
endif()
set(GRAPH_HAS_CUDA ON)
