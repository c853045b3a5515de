//! Prints figures as Markdown.

use std::fmt::{self, Display, Formatter};

/// Its first column is a name, and the others are figures.
pub struct Table {
    title: String,
    rows: Vec<String>,
}

impl Table {
    pub fn new(title: &str, columns: &[&str]) -> Self {
        let rule = format!("|---|{}", "--:|".repeat(columns.len() - 1));
        Self { title: title.into(), rows: vec![format!("| {} |", columns.join(" | ")), rule] }
    }

    pub fn push(&mut self, name: &str, figures: impl IntoIterator<Item = String>) {
        self.rows.push(format!("| {name} | {} |", Vec::from_iter(figures).join(" | ")));
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "### {}\n\n{}", self.title, self.rows.join("\n"))
    }
}

/// In units of 1,000 bytes.
pub fn kilobytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / 1000.0)
}
