# `cmake --install` and CPack.

install(TARGETS clconform)
install(DIRECTORY baselines examples schema DESTINATION ${CMAKE_INSTALL_DATADIR}/clconform)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(NOT WIN32)
    install(FILES packaging/clconform.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES packaging/completion.bash RENAME clconform
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install(FILES packaging/completion.zsh RENAME _clconform DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

# The package for a vendor's own suite.
get_property(parts GLOBAL PROPERTY CLCONFORM_PARTS)
foreach(part IN LISTS parts)
    set_target_properties(clconform_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
list(TRANSFORM parts PREPEND clconform_)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/clconform)
install(TARGETS ${parts} ${suites} EXPORT clconformTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/clconform
        OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/clconform)
install(EXPORT clconformTargets NAMESPACE clconform:: DESTINATION ${package})
install(DIRECTORY harness/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clconform)

include(CMakePackageConfigHelpers)
configure_file(cmake/clconformConfig.cmake.in package/clconformConfig.cmake @ONLY)
write_basic_package_version_file(package/clconformConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Dependencies.cmake cmake/Suites.cmake ${PROJECT_BINARY_DIR}/package/clconformConfig.cmake
              ${PROJECT_BINARY_DIR}/package/clconformConfigVersion.cmake DESTINATION ${package})

# A .deb takes its architecture and dependencies from the host's dpkg, so a cross build makes none.
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
    set(CPACK_GENERATOR TGZ DEB)
else()
    set(CPACK_GENERATOR TGZ)
endif()

string(TOLOWER "clconform-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_VENDOR "The clconform developers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A conformance suite for the queries, extensions and external semaphores of OpenCL
drivers. A pass is not Khronos certification.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd, libvulkan1, cmake, libjansson-dev, opencl-c-headers")
include(CPack)
