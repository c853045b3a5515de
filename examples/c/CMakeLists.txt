cmake_minimum_required(VERSION 3.15)
project(example C)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/vocab.h")
  message(FATAL_ERROR "First run `flashtok compile tokenizer.json -o vocab.h` in ${CMAKE_CURRENT_SOURCE_DIR}")
endif()

add_subdirectory(../../crates/capi flashtok)

add_executable(example main.c)
target_compile_options(example PRIVATE -Wall -Wextra -Werror)
target_link_libraries(example PRIVATE flashtok)

if(CMAKE_CROSSCOMPILING)
  target_sources(example PRIVATE mps2/startup.c)
  target_link_options(example PRIVATE
    --specs=nano.specs --specs=rdimon.specs -nostartfiles "-T${CMAKE_CURRENT_SOURCE_DIR}/mps2/link.ld")
endif()
