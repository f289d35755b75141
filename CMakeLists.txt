cmake_minimum_required(VERSION 3.22)
project(lowproof VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Prove or refute compiler lowerings")

option(LOWPROOF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests, which need cmocka and MPFR" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions stay on in every build: stopping is better than a wrong verdict.
set(CMAKE_C_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
if(LOWPROOF_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(model)
add_subdirectory(smt)
add_subdirectory(lowerings)
add_subdirectory(harness)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
