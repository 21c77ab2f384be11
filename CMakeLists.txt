cmake_minimum_required(VERSION 3.20)
project(Polyloom VERSION 0.1.0 LANGUAGES C DESCRIPTION "A polyhedral kernel compiler")

option(POLYLOOM_PYTHON "Build the Python package" OFF)
option(POLYLOOM_TESTS "Build the C tests and examples; needs CMocka" OFF)
option(POLYLOOM_FUZZ "Build the fuzzers; needs Clang" OFF)
set(POLYLOOM_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    $<$<C_COMPILER_ID:GNU>:-Wno-clobbered>)
if(POLYLOOM_SANITIZE)
  add_compile_options(-fsanitize=${POLYLOOM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${POLYLOOM_SANITIZE})
endif()
if(POLYLOOM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c capi/*.c)
file(GLOB_RECURSE digested CONFIGURE_DEPENDS src/*.[ch] capi/*.[ch])
list(JOIN digested "\n" digested_lines)
file(CONFIGURE OUTPUT digested.txt CONTENT "${digested_lines}")
add_custom_command(OUTPUT source_digest.c DEPENDS ${digested} ${PROJECT_BINARY_DIR}/digested.txt
                   COMMAND ${CMAKE_COMMAND} -DLIST=digested.txt -DOUTPUT=source_digest.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake VERBATIM)

# Tests link to the objects, so that they reach what the shared library hides.
add_library(polyloom_objects OBJECT ${sources} source_digest.c)
target_include_directories(polyloom_objects PUBLIC src capi/include)
target_include_directories(polyloom_objects SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_compile_definitions(polyloom_objects PUBLIC _GNU_SOURCE POLYLOOM_VERSION="${PROJECT_VERSION}")
target_compile_options(polyloom_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(polyloom_objects PUBLIC PkgConfig::isl PkgConfig::libffi PkgConfig::jansson
                                              Threads::Threads ${CMAKE_DL_LIBS} m)

set(version_script ${PROJECT_SOURCE_DIR}/capi/polyloom.map)
add_library(polyloom SHARED)
add_library(Polyloom::polyloom ALIAS polyloom)
target_link_libraries(polyloom PRIVATE polyloom_objects)
target_include_directories(polyloom INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Background builds run this library's code, so it stays loaded after dlclose.
target_link_options(polyloom PRIVATE LINKER:--version-script=${version_script}
                    LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
set_target_properties(polyloom PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                                          LINK_DEPENDS ${version_script})

if(POLYLOOM_PYTHON)
  add_subdirectory(bindings/python)
endif()
if(POLYLOOM_TESTS)
  enable_testing()
  add_subdirectory(tests/c)
  add_subdirectory(examples/c)
endif()
if(POLYLOOM_TESTS OR POLYLOOM_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
