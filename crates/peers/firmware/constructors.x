SECTIONS {
  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(.init_array .init_array.*));
    __init_array_end = .;
  } > FLASH
} INSERT AFTER .rodata;
