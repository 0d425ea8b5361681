find_package(PkgConfig REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# matiz_simd_library(NAME [DEPENDENCY...]) is matiz_library for a folder of Highway kernels.
# Highway includes a source once for each instruction set, so they cannot share a unity file.
function(matiz_simd_library name)
  matiz_library(${name} ${ARGN} PkgConfig::hwy)
  set_target_properties(matiz_${name} PROPERTIES UNITY_BUILD OFF)
  # Results must not depend on the instruction set, so the compiler may fuse nothing by itself.
  # Unoptimised kernels are too slow even for tests.
  target_compile_options(matiz_${name} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2;-ffp-contract=off>")
  # Processors without AVX2 get the portable code.
  target_compile_definitions(matiz_${name} PRIVATE
                             "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
endfunction()
