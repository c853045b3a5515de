//! A stock `phf::OrderedSet` of words, behind flashtok's splitter.

#![no_std]
#![no_main]

static WORDS: phf::OrderedSet<&str> = include!(concat!(env!("OUT_DIR"), "/vocab"));

#[inline(never)]
fn encode(line: &str, ids: &mut [u32]) -> Option<usize> {
    let mut len = 0;
    for word in flashtok::WordSplitter::DEFAULT.split(line) {
        *ids.get_mut(len)? = WORDS.get_index(word).unwrap_or(WORDS.len() - 1) as u32;
        len += 1;
    }
    Some(len)
}

#[board::entry]
fn main() -> ! {
    harness::measure(encode)
}
