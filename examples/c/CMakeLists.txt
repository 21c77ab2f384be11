cmake_minimum_required(VERSION 3.20)
project(PolyloomExample LANGUAGES C)

if(NOT TARGET Polyloom::polyloom)
  find_package(Polyloom 0.1 REQUIRED)
endif()

add_executable(matvec matvec.c)
target_link_libraries(matvec PRIVATE Polyloom::polyloom)

find_package(MPI QUIET COMPONENTS C)
if(MPI_FOUND)
  foreach(example broadcast halo)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE Polyloom::polyloom MPI::MPI_C)
  endforeach()
endif()
