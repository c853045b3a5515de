# Defines the library target `flashtok`, which Cargo builds for FLASHTOK_RUST_TARGET.
cmake_minimum_required(VERSION 3.15)

set(FLASHTOK_RUST_TARGET "" CACHE STRING "Rust's name for the processor, such as thumbv7em-none-eabihf")
set(FLASHTOK_VOCAB "" CACHE FILEPATH "A tokenizer file to build in, as flashtok_embedded")
option(FLASHTOK_ALSO_LOAD "Keep the flashtok_family_* tables beside FLASHTOK_VOCAB, which makes its code larger" OFF)
set(FLASHTOK_STAGES "" CACHE STRING "The optional stages that the vocabulary needs, as a number. Empty means all")
set(FLASHTOK_OPT_LEVEL 3 CACHE STRING "3 for speed, or s for size")
set(FLASHTOK_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

# Cross toolchains often confine the search to their own root.
find_program(FLASHTOK_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT FLASHTOK_CARGO)
  message(FATAL_ERROR "flashtok needs cargo: install Rust, or set FLASHTOK_CARGO")
endif()
if(CMAKE_CROSSCOMPILING AND NOT FLASHTOK_RUST_TARGET)
  message(FATAL_ERROR "Set FLASHTOK_RUST_TARGET to Rust's name for the processor, such as thumbv7em-none-eabihf")
endif()

set(cargo
  "${CMAKE_COMMAND}" -E env
  CARGO_PROFILE_RELEASE_LTO=fat CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_PANIC=abort
  "CARGO_PROFILE_RELEASE_OPT_LEVEL=${FLASHTOK_OPT_LEVEL}" "FLASHTOK_STAGES=${FLASHTOK_STAGES}"
  "FLASHTOK_VOCAB=${FLASHTOK_VOCAB}"
  "${FLASHTOK_CARGO}" rustc --release --lib
  --manifest-path "${CMAKE_CURRENT_LIST_DIR}/Cargo.toml" --target-dir "${FLASHTOK_TARGET_DIR}")
if(FLASHTOK_VOCAB)
  list(APPEND cargo --features embed)
endif()
if(FLASHTOK_ALSO_LOAD)
  list(APPEND cargo --features also-load)
endif()
if(FLASHTOK_RUST_TARGET)
  list(APPEND cargo --target "${FLASHTOK_RUST_TARGET}")
endif()

# Cargo's archive also holds Rust's own memcpy and arithmetic, which would replace the C library's in
# the whole program. This object is flashtok alone.
set(object "${CMAKE_CURRENT_BINARY_DIR}/flashtok${CMAKE_C_OUTPUT_EXTENSION}")
add_custom_target(flashtok_cargo
  COMMAND ${cargo} -- "--emit=obj=${object}"
  BYPRODUCTS "${object}"
  USES_TERMINAL VERBATIM)

add_library(flashtok STATIC "${object}")
add_dependencies(flashtok flashtok_cargo)
set_target_properties(flashtok PROPERTIES LINKER_LANGUAGE C)
target_include_directories(flashtok INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
# Without this, every family stays in the program.
target_link_options(flashtok INTERFACE "LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>")
