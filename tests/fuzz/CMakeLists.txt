# libFuzzer targets, one per parser. They need Clang: see the "fuzz" preset.
add_library(fuzz_targets OBJECT targets.cpp)
helixgrad_configure(fuzz_targets TEST)
target_link_libraries(fuzz_targets PUBLIC helixgrad_tools)

foreach(parser sequences tables bed gtf model_file)
  add_executable(fuzz_${parser})
  target_link_libraries(fuzz_${parser} PRIVATE fuzz_targets)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer LINKER:--defsym=LLVMFuzzerTestOneInput=fuzz_${parser})
endforeach()
