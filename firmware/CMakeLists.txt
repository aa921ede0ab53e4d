cmake_minimum_required(VERSION 3.21)
project(roost_firmware C)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

option(ROOST_EXAMPLES "Build the port's example and, on a host, the tests" ${PROJECT_IS_TOP_LEVEL})
option(ROOST_WERROR "Make warnings errors" ${PROJECT_IS_TOP_LEVEL})
option(ROOST_SANITIZE "Build with ASan and UBSan; with Clang, also the fuzz test" OFF)
set(ROOST_EXAMPLE_PERIOD_MS 10000 CACHE STRING "The time between the examples' readings")

if(ROOST_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

# Before the warnings, which other people's sources need not meet.
include(cmake/libraries.cmake)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${ROOST_WERROR}>:-Werror>)
endif()

set(core bytes cbor commands envelope exchange floats identity poll readings record registration start timing)
list(TRANSFORM core REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.c")
add_library(roost STATIC ${core})
target_include_directories(roost PUBLIC include)
add_library(roost::roost ALIAS roost)

# Built only for a program that links it.
function(add_part name sources)
  add_library(roost_${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(roost_${name} PUBLIC roost ${ARGN})
  add_library(roost::${name} ALIAS roost_${name})
endfunction()

set(channel channel derive edhoc handshake oscore)
list(TRANSFORM channel REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/channel/\\0.c")
add_part(oscore "${channel}")

foreach(library IN LISTS crypto_libraries)
  add_library(roost_${library} STATIC crypto/${library}.c)
  target_link_libraries(roost_${library} PUBLIC roost vendor_${library})
  add_library(roost::${library} ALIAS roost_${library})
  add_part(${library}_session crypto/${library}_session.c roost_${library})
endforeach()

set(link counters frame levels link lowpan negotiation)
list(TRANSFORM link REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/link/\\0.c")
if(TARGET vendor_bearssl)
  add_part(link "${link};crypto/bearssl_link.c" vendor_bearssl)
  add_part(zep ports/zep/zep.c)
  target_include_directories(roost_zep PUBLIC ports/zep)
endif()

if(ROOST_BOARD)
  add_subdirectory(ports/${ROOST_BOARD})
elseif(UNIX)
  add_subdirectory(ports/posix)
  if(ROOST_EXAMPLES AND NOT CMAKE_CROSSCOMPILING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(tools)
  endif()
endif()
