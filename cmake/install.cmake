# The library, its header, and package files that still work when the prefix is moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Polyloom)
install(TARGETS polyloom EXPORT Polyloom)
install(FILES capi/include/polyloom.h TYPE INCLUDE)
install(EXPORT Polyloom NAMESPACE Polyloom:: FILE PolyloomConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(PolyloomConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/PolyloomConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/polyloom.pc.in polyloom.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/polyloom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
