# The compilers and libraries of the wheel. The sysroot sets the oldest glibc that it runs on.
channels:
  - conda-forge
dependencies:
  - sysroot_linux-64=2.28
  - gcc_impl_linux-64=12
  - gxx_impl_linux-64=12
  - _openmp_mutex=*=*gnu
  - expat=2.8
  - hdf5=1.14.6=nompi*
  - jansson=2.15
  # The other build links LZO, which is under the GPL.
  - libarchive=3.8=lgpl*
  - libdeflate=1.26
  - libutf8proc=2.11
  - zlib=1.3
  - zstd=1.5
  # These two are here for their licences. The machine's own toolkit compiles the kernels.
  - cuda-cccl_linux-64=13.0
  - cuda-cudart_linux-64=13.0
  - patchelf
  - pkg-config
  - python=3.12
  - pip
  - pip:
      - auditwheel==6.8.2
      - cmake==4.5.2
      - nanobind==3.1.0
      - ninja==1.13.2
      - scikit-build-core==1.2.1
      - scipy-openblas32==0.3.34.481.8
