#!/bin/sh
# Cargo's runner: qemu.sh CPU ELF [--uart]
set -eu
cpu=$1
elf=$(realpath "$2")
shift 2
# In this folder, cargo would build xtask for the microcontroller.
cd "$(dirname "$0")/../.."
exec cargo xtask run --cpu "$cpu" "$elf" "$@"
