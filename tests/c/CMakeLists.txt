require_library(cmocka libcmocka-dev libcmocka-devel)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE polyloom_objects PkgConfig::cmocka)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT POLYLOOM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/${name})
endforeach()

# The Python tests build their own copy. This one gets the warnings and the linter.
add_library(mock_cuda OBJECT mock/cuda.c)
target_include_directories(mock_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)

target_sources(test_allocation PRIVATE allocation/allocator.c allocation/trials.c)
target_compile_definitions(test_allocation PRIVATE
                           MODEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/allocation/toy.model")
foreach(function arena_alloc arena_copy arena_string list_grow)
  target_link_options(test_allocation PRIVATE LINKER:--wrap=${function})
endforeach()
