if(ROOST_EXAMPLES)
  set(board_sources board.c emulator.c)
  set(board_link_options -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/mps2.ld)
  include(../bare-metal/images.cmake)
  # tools/costs.py finds the deepest stack in the call graph.
  target_compile_options(roost PRIVATE -fcallgraph-info=su)
endif()
