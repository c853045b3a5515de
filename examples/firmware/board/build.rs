//! Picks the board that has the target's processor, and gives the linker its memory map.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let board = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => "microbit",
        "thumbv7m-none-eabi" | "thumbv7em-none-eabihf" => "mps2",
        "riscv32imc-unknown-none-elf" => "virt",
        other => return Err(format!("no board is known for the target {other}").into()),
    };
    let out_dir = env::var("OUT_DIR")?;
    fs::copy(format!("memory/{board}.x"), Path::new(&out_dir).join("memory.x"))?;
    println!("cargo::rustc-link-search={out_dir}");
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-check-cfg=cfg(board, values(\"microbit\", \"mps2\", \"virt\"))");
    println!("cargo::rustc-cfg=board=\"{board}\"");
    Ok(())
}
