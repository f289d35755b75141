# Every tests/**/test_*.c is a cmocka program and every tests/**/test_*.sh a script. Both run in the
# project's root, with LOWPROOF naming the binary. Exit 77 means skipped. The scripts in tests/full
# run only under `ci/test --full`; those in tests/release only against the optimised build.
pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka mpfr)

file(GLOB support CONFIGURE_DEPENDS support/*.c oracle/isa/driver/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC harness PkgConfig::TESTING)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c test_*.sh)
foreach(path IN LISTS tests)
  string(REGEX REPLACE "/test_|/" "_" name ${path})
  string(REGEX REPLACE "\\.(c|sh)$" "" name ${name})
  string(REGEX MATCH "^[^/]+" folder ${path})
  if(path MATCHES "\\.c$")
    add_executable(${name} ${path})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  endif()
  set_tests_properties(${name} PROPERTIES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} SKIP_RETURN_CODE 77 LABELS ${folder} TIMEOUT 3600
    ENVIRONMENT "LOWPROOF=${PROJECT_BINARY_DIR}/lowproof;G_SLICE=always-malloc")
endforeach()

# The longest start first, so that no core is idle at the end.
set_tests_properties(release_known_bugs harness_check_code PROPERTIES COST 100)

# ci/fuzz-parsers links these with libFuzzer. They are named here so that clang-tidy has their flags.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${fuzz_targets})
target_link_libraries(fuzz_targets PRIVATE harness)
