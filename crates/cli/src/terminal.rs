//! Keeps users' text from driving the terminal.

use std::io::{self, Write};

/// `text` with control characters spelled out, apart from those in `kept`.
pub fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for char in text.chars() {
        let reorders = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (char.is_control() || reorders) && !kept.contains(&char) {
            escaped.extend(char.escape_default());
        } else {
            escaped.push(char);
        }
    }
    escaped
}

/// Writes a line to standard error.
pub fn tell(label: &str, message: &str) {
    // There is nowhere to report that this failed.
    let _ = writeln!(io::stderr(), "{label}: {}", escape(message, &[]));
}
