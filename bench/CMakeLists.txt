find_package(benchmark REQUIRED)

add_executable(helixgrad_bench main.cpp layers.cpp networks.cpp)
helixgrad_configure(helixgrad_bench)
target_link_libraries(helixgrad_bench PRIVATE helixgrad::helixgrad benchmark::benchmark)
