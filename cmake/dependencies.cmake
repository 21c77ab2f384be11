function(refuse_missing what debian_package fedora_package)
  message(FATAL_ERROR "Polyloom needs ${what}, which was not found. Install it with\n"
                      "  apt install ${debian_package}    (Debian, Ubuntu)\n"
                      "  dnf install ${fedora_package}    (Fedora)\n"
                      "or add the folder that it is installed in to CMAKE_PREFIX_PATH.")
endfunction()

# Defines the target PkgConfig::<module>.
function(require_library module debian_package fedora_package)
  pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
  if(NOT ${module}_FOUND)
    refuse_missing("${module} with its headers" ${debian_package} ${fedora_package})
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  refuse_missing(pkg-config pkg-config pkgconf-pkg-config)
endif()

require_library(isl libisl-dev isl-devel)
require_library(gmp libgmp-dev gmp-devel) # isl links to it
require_library(libffi libffi-dev libffi-devel)
require_library(jansson libjansson-dev jansson-devel)

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  refuse_missing(xxhash.h libxxhash-dev xxhash-devel)
endif()
