cmake_minimum_required(VERSION 3.20)
project(Polyloom VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    $<$<C_COMPILER_ID:GNU>:-Wno-clobbered>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(isl REQUIRED IMPORTED_TARGET isl)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c capi/*.c)
add_library(polyloom_objects OBJECT ${sources})
target_include_directories(polyloom_objects PUBLIC src capi/include)
target_compile_definitions(polyloom_objects PUBLIC _GNU_SOURCE POLYLOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(polyloom_objects PUBLIC PkgConfig::isl PkgConfig::ffi Threads::Threads
                                              ${CMAKE_DL_LIBS} m)

add_library(polyloom SHARED)
target_link_libraries(polyloom PRIVATE polyloom_objects)
set_target_properties(polyloom PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
