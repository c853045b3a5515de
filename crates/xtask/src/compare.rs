//! Says where firmware's answer parts from the host's.

use std::fmt::Debug;

use anyhow::{Result, bail};

pub fn text(firmware: &str, host: &str) -> Result<()> {
    items("character", &Vec::from_iter(firmware.chars()), &Vec::from_iter(host.chars()))
}

pub fn ids(firmware: &[u32], host: &[u32]) -> Result<()> {
    items("id", firmware, host)
}

fn items<T: PartialEq + Debug>(unit: &str, firmware: &[T], host: &[T]) -> Result<()> {
    match (0..firmware.len().max(host.len())).find(|&index| firmware.get(index) != host.get(index)) {
        Some(index) => bail!("{unit} {index} is {:?}, and on the host {:?}", firmware.get(index), host.get(index)),
        None => Ok(()),
    }
}
