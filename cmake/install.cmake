# `cmake --install build`, and `cpack --config build/CPackConfig.cmake -B build` for a Debian
# package. The catalog and the fuzzers' sources are inside the binary, so it needs no other file.
install(TARGETS lowproof)
# For a user's own C model.
install(FILES lowerings/lowering.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lowproof)

# Installs what `lowproof OPTION` prints, so that it cannot differ from the option tables.
function(install_printed option path destination)
  set(output ${PROJECT_BINARY_DIR}/${path})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:lowproof>\" ${option}
                                OUTPUT_FILE \"${output}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${output} DESTINATION ${destination} ${ARGN})
endfunction()
install_printed(--man-page lowproof.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(--bash-completion lowproof.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
                RENAME lowproof)

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lowproof project")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks that a function computes the same before and after a pass of LLVM.
It proves that with Z3 or refutes it with a concrete input, and it fuzzes
lowerings and runs campaigns against real compilers.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the libraries: a compiler to test, clang for proofs that run every input, and libFuzzer.
# A campaign does without AFL++.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-22, clang, libclang-rt-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, lld-22, qemu-user")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cvc5, z3")
include(CPack)
