MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 4M
}

_vocab_partition = 0x21000000;
_data_partition  = 0x21800000;
