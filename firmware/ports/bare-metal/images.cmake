# For each crypto library at hand: the board's example, the program that measures costs, and the library linked alone.
# The including folder sets board_sources and board_link_options.

set(common ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(board OBJECT ${board_sources} ${common}/board.c ${common}/slip.c)
target_include_directories(board PUBLIC ${common})
target_link_libraries(board PUBLIC roost)
target_link_options(board PUBLIC ${board_link_options})

foreach(library IN LISTS crypto_libraries)
  add_executable(node-${library}.elf example.c ${common}/with_${library}.c)
  target_compile_definitions(node-${library}.elf PRIVATE PERIOD_MS=${ROOST_EXAMPLE_PERIOD_MS}UL)
  target_link_libraries(node-${library}.elf board roost::${library})

  add_executable(costs-${library}.elf ${common}/costs.c ${common}/with_${library}.c)
  target_include_directories(costs-${library}.elf PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(costs-${library}.elf board roost::${library})

  add_executable(alone-${library}.elf ${common}/with_${library}.c)
  target_include_directories(alone-${library}.elf PRIVATE ${common})
  target_link_libraries(alone-${library}.elf roost::${library})
  target_link_options(alone-${library}.elf PRIVATE -nostartfiles
    LINKER:-e,board_crypto,--defsym=board_random=0,--defsym=heap_start=0,--defsym=heap_end=0)
endforeach()

# Every function of Roost, with the compiler's helpers and the C library's string functions that they call.
add_executable(alone-roost.elf $<TARGET_OBJECTS:roost>)
set_target_properties(alone-roost.elf PROPERTIES LINKER_LANGUAGE C)
target_link_options(alone-roost.elf PRIVATE -nostartfiles LINKER:-e,roost_poll,--no-gc-sections)
