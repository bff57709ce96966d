include(GNUInstallDirs)

# Debian keeps libMLIR outside the loader's path.
set_target_properties(stairwell stairwell-cli stairwell-opt PROPERTIES
                      INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS stairwell stairwell-cli stairwell-opt)
install(DIRECTORY resources/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/stairwell)
install(FILES resources/desktop/stairwell.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/desktop/stairwell.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES resources/icons/stairwell.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY docs/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stairwell PATTERN man EXCLUDE)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stairwell)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stairwell RENAME copyright)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/Stairwell)
configure_package_config_file(cmake/StairwellConfig.cmake.in installed/StairwellConfig.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
# The build folder serves as a package too.
configure_package_config_file(cmake/StairwellConfig.cmake.in StairwellConfig.cmake
                              INSTALL_DESTINATION . PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(StairwellConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/installed/StairwellConfig.cmake
              ${PROJECT_BINARY_DIR}/StairwellConfigVersion.cmake DESTINATION ${package_folder})

# What scripts/make_archive.py gathers besides the libraries that the programs name.
pkg_get_variable(graphviz_libraries libgvc libdir)
file(GENERATE OUTPUT toolchain.json CONTENT "{
  \"version\": \"${PROJECT_VERSION}\",
  \"llvm_tools\": \"${LLVM_TOOLS_BINARY_DIR}\",
  \"llvm_libraries\": \"${LLVM_LIBRARY_DIR}\",
  \"graphviz_plugins\": \"${graphviz_libraries}/graphviz\",
  \"qmake\": \"$<TARGET_FILE:Qt6::qmake>\"
}
")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME stairwell)
set(CPACK_PACKAGE_CONTACT "The Stairwell developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for watching ML models being compiled")
set(CPACK_PACKAGE_DESCRIPTION
    "Opens ONNX models and MLIR, shows the IR, the dataflow graph and the memory
pool after every pass, and runs or exports the result.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The linker is started at run time, and OpenMP loaded for an input's own `omp` ops, where
# dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libomp5-19 | libomp-x.y, lld-22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, fonts-wqy-microhei, qt6-translations-l10n")
include(CPack)
