# find_package(classert) gives:
#
#   classert::classert           link this to have a program checked; it brings OpenCL with it
#   classert_KERNEL_INCLUDE_DIR  the folder of assert.cl, for builds that run without the library
#
# Every path is found from this file's own, so the installed tree can be moved.

if(CMAKE_VERSION VERSION_LESS 3.13)
  set(classert_FOUND FALSE)
  set(classert_NOT_FOUND_MESSAGE "classert needs CMake 3.13 or later")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

function(_classert_import)
  # The real path, because /lib is often a link to /usr/lib.
  get_filename_component(libdir "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
  set(library "${libdir}/libclassert.so")

  # One level down for lib and lib64, two for lib/x86_64-linux-gnu.
  get_filename_component(prefix "${libdir}" DIRECTORY)
  if(NOT EXISTS "${prefix}/include/classert.h")
    get_filename_component(prefix "${prefix}" DIRECTORY)
  endif()

  foreach(file "${library}" "${prefix}/include/classert.h" "${prefix}/share/classert/assert.cl")
    if(NOT EXISTS "${file}")
      get_filename_component(name "${file}" NAME)
      set(classert_FOUND FALSE PARENT_SCOPE)
      set(classert_NOT_FOUND_MESSAGE "the tree around ${libdir} has no ${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()

  set(classert_KERNEL_INCLUDE_DIR "${prefix}/share/classert" PARENT_SCOPE)
  if(TARGET classert::classert)
    return()
  endif()

  # The library sees a host's calls only if it comes before the OpenCL loader. Link options come
  # before every library, in whatever order the project lists those.
  add_library(classert::classert SHARED IMPORTED)
  set_target_properties(classert::classert PROPERTIES
    IMPORTED_LOCATION "${library}"
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL
    INTERFACE_LINK_OPTIONS "SHELL:-Wl,--push-state,--no-as-needed \"${library}\" -Wl,--pop-state")
endfunction()

_classert_import()
