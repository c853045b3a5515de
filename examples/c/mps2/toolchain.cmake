set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# These two must name the same processor and the same way of passing floats.
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m3 -mthumb")
set(FLASHTOK_RUST_TARGET thumbv7m-none-eabi CACHE STRING "")
