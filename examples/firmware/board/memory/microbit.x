/* The micro:bit's own 16 KB of RAM. QEMU is told to give it more flash than its 256 KB. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 16K
}

_vocab_partition = 0x00400000;
_data_partition  = 0x00C00000;
