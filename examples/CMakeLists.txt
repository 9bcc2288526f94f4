# Each example checks its own result, so they run as tests.
foreach(name own_network own_op scan)
  add_executable(example_${name} ${name}.cpp)
  helixgrad_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE helixgrad::helixgrad)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
