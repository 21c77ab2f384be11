find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

file(GLOB binding_sources CONFIGURE_DEPENDS *.c)
Python_add_library(_core MODULE WITH_SOABI ${binding_sources})

if(SKBUILD)
  # A wheel holds no symbolic links, so its library is one file under the soname.
  set_property(TARGET polyloom PROPERTY VERSION)
  set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN")
  install(TARGETS _core polyloom LIBRARY DESTINATION polyloom NAMELINK_SKIP)
endif()
target_link_libraries(_core PRIVATE polyloom Python::NumPy)

# python/ in the build tree is an importable package that links to the sources.
set(package ${PROJECT_BINARY_DIR}/python/polyloom)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB linked ${package}/*)
foreach(link IN LISTS linked)
  if(IS_SYMLINK ${link})
    file(REMOVE ${link})
  endif()
endforeach()
file(MAKE_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/polyloom/*)
list(FILTER package_files EXCLUDE REGEX "__pycache__$")
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
