# For each crypto library at hand: the board's example, the program that measures costs, and the library linked alone.
# The including folder sets board_sources and board_link_options.

set(common ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(board OBJECT ${board_sources} ${common}/board.c ${common}/slip.c)
target_include_directories(board PUBLIC ${common})
target_link_libraries(board PUBLIC roost)
target_link_options(board PUBLIC ${board_link_options})

# Further arguments are the optional parts to link.
function(add_images name library definitions)
  add_executable(node-${name}.elf example.c)
  target_compile_definitions(node-${name}.elf PRIVATE PERIOD_MS=${ROOST_EXAMPLE_PERIOD_MS}UL)
  target_link_libraries(node-${name}.elf board)

  add_executable(costs-${name}.elf ${common}/costs.c)
  target_include_directories(costs-${name}.elf PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(costs-${name}.elf board)

  add_executable(alone-${name}.elf)
  target_include_directories(alone-${name}.elf PRIVATE ${common})
  target_link_options(alone-${name}.elf PRIVATE -nostartfiles
    LINKER:-e,board_crypto,--defsym=board_random=0,--defsym=heap_start=0,--defsym=heap_end=0)

  foreach(image node costs alone)
    target_sources(${image}-${name}.elf PRIVATE ${common}/with_${library}.c)
    target_compile_definitions(${image}-${name}.elf PRIVATE ${definitions})
    target_link_libraries(${image}-${name}.elf roost::${library} ${ARGN})
  endforeach()
endfunction()

foreach(library IN LISTS crypto_libraries)
  add_images(${library} ${library} "")
endforeach()

# Every function of Roost, with the compiler's helpers and the C library's string functions that they call.
add_executable(alone-roost.elf $<TARGET_OBJECTS:roost>)
set_target_properties(alone-roost.elf PROPERTIES LINKER_LANGUAGE C)
target_link_options(alone-roost.elf PRIVATE -nostartfiles LINKER:-e,roost_poll,--no-gc-sections)
