# What lets other builds find an installation, wherever it has been moved to, and the packages that CPack makes.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/granum)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/granumConfig.cmake.in package/granumConfig.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/granumConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT granum NAMESPACE granum:: FILE granumTargets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/package/granumConfig.cmake ${PROJECT_BINARY_DIR}/package/granumConfigVersion.cmake
              ${CMAKE_CURRENT_LIST_DIR}/GranumEnable.cmake
        DESTINATION ${package_folder})

string(REGEX REPLACE "[^/]+" ".." from_pkgconfig_to_prefix ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/granum.pc.in package/granum.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/granum.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/granum)
install(DIRECTORY docs DESTINATION share/doc/granum)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Granum developers")
  set(CPACK_PACKAGE_DESCRIPTION "One binary runs them on OpenMP, CUDA or HIP, and building it needs no GPU.")
  set(CPACK_PACKAGE_FILE_NAME granum-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdlpack-dev, mpi-default-dev, python3")
  include(CPack)
endif()
