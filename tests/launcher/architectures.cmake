# Checks the choice of architectures on what other machines print. Run it with cmake -P.
cmake_policy(SET CMP0057 NEW)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/architectures.cmake)

function(expect local_gpus expected)
    choose_architectures(chosen "${local_gpus}" "sm_70\nsm_75\nsm_86\nsm_89\nsm_90\n")
    if(NOT chosen STREQUAL "${expected};75-virtual")
        message(SEND_ERROR "'${local_gpus}' gives ${chosen}, and should give ${expected} and PTX")
    endif()
endfunction()

expect("8.6\n8.9\n8.6\n" "86-real;89-real")
expect("" 90-real)
expect("7.0\n7.5\n" 75-real)
expect("12.0\n" 90-real)
expect("Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 570.1\n"
       90-real)
