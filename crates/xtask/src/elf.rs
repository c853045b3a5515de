//! Reads sizes, symbols and source lines from firmware.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use crate::paths;

pub struct Symbol {
    pub name: String,
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
}

pub struct Elf {
    pub path: PathBuf,
    /// In order of address.
    pub symbols: Vec<Symbol>,
    pub text_bytes: u64,
    pub constant_bytes: u64,
    data_bytes: u64,
    zeroed_bytes: u64,
}

impl Elf {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file = object::File::parse(&*bytes).with_context(|| format!("cannot read {}", path.display()))?;
        let total = |kinds: &[SectionKind]| {
            // riscv-rt declares all free RAM as a section.
            let counted = file.sections().filter(|section| section.name() != Ok(".stack"));
            counted.filter(|section| kinds.contains(&section.kind())).map(|section| section.size()).sum()
        };
        let mut symbols = Vec::new();
        for symbol in file.symbols() {
            let is_function = symbol.kind() == SymbolKind::Text;
            let name = format!("{:#}", rustc_demangle::demangle(symbol.name()?));
            // The lowest bit of a function's address marks Thumb code.
            let address = symbol.address() & !u64::from(is_function);
            symbols.push(Symbol { name, address, size: symbol.size(), is_function });
        }
        symbols.sort_by_key(|symbol| symbol.address);
        Ok(Self {
            path: path.into(),
            symbols,
            text_bytes: total(&[SectionKind::Text]),
            constant_bytes: total(&[SectionKind::ReadOnlyData, SectionKind::ReadOnlyString]),
            data_bytes: total(&[SectionKind::Data]),
            zeroed_bytes: total(&[SectionKind::UninitializedData]),
        })
    }

    pub fn flash_bytes(&self) -> u64 {
        self.text_bytes + self.constant_bytes + self.data_bytes
    }

    pub fn static_ram_bytes(&self) -> u64 {
        self.data_bytes + self.zeroed_bytes
    }

    /// The first symbol whose name ends with `suffix`.
    pub fn symbol(&self, suffix: &str) -> Result<&Symbol> {
        let found = self.symbols.iter().find(|symbol| symbol.name.ends_with(suffix));
        found.with_context(|| format!("{} has no symbol {suffix}", self.path.display()))
    }

    /// The function or static that `address` is in.
    pub fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        let after = self.symbols.partition_point(|symbol| symbol.address <= address);
        self.symbols[..after].iter().rev().find(|symbol| address < symbol.address + symbol.size)
    }

    pub fn source_map(&self) -> Result<SourceMap> {
        addr2line::Loader::new(&self.path).map(SourceMap).map_err(|error| anyhow!("{}: {error}", self.path.display()))
    }
}

pub struct SourceMap(addr2line::Loader);

pub struct Place {
    pub function: String,
    /// A file and a line number. The checkout's files are relative to it.
    pub line: String,
    pub is_in_checkout: bool,
}

impl SourceMap {
    /// Where the instruction at `address` comes from, and then each call that it was inlined through.
    pub fn places(&self, address: u64) -> Result<Vec<Place>> {
        let mut frames = self.0.find_frames(address).map_err(|error| anyhow!("{error}"))?;
        let mut places = Vec::new();
        while let Some(frame) = frames.next()? {
            let (Some(function), Some(location)) = (frame.function, frame.location) else { continue };
            let file = Path::new(location.file.unwrap_or_default());
            let relative = file.strip_prefix(paths::root("")).ok();
            let line = format!("{}:{}", relative.unwrap_or(file).display(), location.line.unwrap_or_default());
            places.push(Place { function: function.demangle()?.into(), line, is_in_checkout: relative.is_some() });
        }
        Ok(places)
    }
}
