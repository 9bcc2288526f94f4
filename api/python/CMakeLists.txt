# The Python package. In a build tree it can be imported from <build>/python; a wheel is the install component "python".
if(NOT HELIXGRAD_TOOLS)
  message(FATAL_ERROR "The Python package shares the program's tables and scores, so it needs HELIXGRAD_TOOLS")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.4 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/helixgrad)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(helixgrad_python NB_STATIC NB_DOMAIN helixgrad NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
helixgrad_configure(helixgrad_python)
set_target_properties(helixgrad_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
# The time is spent in the library, so these need little optimising. GCC then misreads a moved std::variant.
target_compile_options(helixgrad_python PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(helixgrad_python PRIVATE helixgrad_tools)
if(NOT APPLE) # export the module's entry alone, so that no other module's C++ can mix with this one's
  target_link_options(helixgrad_python PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
endif()

file(GLOB package_files CONFIGURE_DEPENDS helixgrad/*.py helixgrad/*.pyi helixgrad/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS helixgrad_python LIBRARY DESTINATION helixgrad COMPONENT python)
  install(FILES ${package_files} DESTINATION helixgrad COMPONENT python)
  install(TARGETS helixgrad_program RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()

if(HELIXGRAD_TESTS)
  function(helixgrad_add_python_test name)
    add_test(NAME python_package_${name} COMMAND ${Python_EXECUTABLE} -B ${ARGN})
    set_tests_properties(python_package_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
      "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MPLBACKEND=agg;HELIXGRAD_PROGRAM=$<TARGET_FILE:helixgrad_program>")
  endfunction()
  helixgrad_add_python_test(tests -m unittest discover -s ${PROJECT_SOURCE_DIR}/tests/python_package)
  helixgrad_add_python_test(stubs ${PROJECT_SOURCE_DIR}/tests/python_package/stubs.py)
  file(GLOB notebooks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/notebooks/*.py)
  foreach(notebook IN LISTS notebooks)
    cmake_path(GET notebook STEM name)
    helixgrad_add_python_test(${name} ${notebook})
  endforeach()
endif()
