MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(RAM) + LENGTH(RAM))
    LONG(reset | 1)
    *(.text .text.*)
  } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  data_source = LOADADDR(.data);
  .bss : { __bss_start__ = .; *(.bss .bss.* COMMON) __bss_end__ = .; } > RAM
  end = ALIGN(8);
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}
