//! `inspect`.

use flashtok::build::Compiled;
use flashtok::{Options, Side, Unknown};

use crate::args::Inspect;
use crate::encode::{Framing, Plan};
use crate::failure::Result;
use crate::input::Input;
use crate::output::Output;
use crate::terminal;

type Rows = Vec<(String, String)>;

fn rows<N: ToString, V: ToString>(rows: impl IntoIterator<Item = (N, V)>) -> Rows {
    rows.into_iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

fn section(title: &str, rows: &Rows) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = rows.iter().map(|(name, value)| format!("  {name:width$}  {}\n", terminal::escape(value, &[])));
    format!("{title}\n{}", lines.collect::<String>())
}

fn summary(compiled: &Compiled) -> Rows {
    let tokenizer = compiled.tokenizer();
    let info = tokenizer.info();
    let stored = |len: usize, side: Side| {
        format!("to {len} ids on the {}, if asked for", if side == Side::Left { "left" } else { "right" })
    };
    let mut summary = rows([
        ("family", compiled.family().to_owned()),
        ("ids", info.size().to_string()),
        ("fingerprint", format!("{:#018x}", compiled.ftk().fingerprint())),
        ("least scratch", format!("{} bytes", 4 * tokenizer.scratch_words(Options::new()))),
    ]);
    summary.extend(rows(info.truncation().map(|(len, side, _)| ("truncation", stored(len, side)))));
    summary.extend(rows(info.padding().map(|(len, side)| ("padding", stored(len, side)))));
    summary
}

fn specials(compiled: &Compiled) -> Rows {
    let info = *compiled.tokenizer().info();
    let roles =
        [("BOS", info.bos_id()), ("EOS", info.eos_id()), ("padding", info.pad_id()), ("unknown", info.unknown_id())];
    let mut texts: std::collections::BTreeMap<u32, &str> =
        roles.iter().filter_map(|(_, id)| Some(((*id)?, ""))).collect();
    texts.extend(compiled.specials().iter().map(|(text, id)| (*id, text.as_str())));
    rows(texts.into_iter().map(|(id, text)| {
        let names: Vec<&str> = roles.iter().filter(|role| role.1 == Some(id)).map(|role| role.0).collect();
        (
            id,
            if names.is_empty() {
                text.into()
            } else {
                format!("{text} ({})", names.join(", ")).trim_start().to_owned()
            },
        )
    }))
}

fn flash(compiled: &Compiled) -> Rows {
    let total = compiled.bytes().len();
    let sizes = compiled.table_sizes().into_iter().chain([("total", total)]);
    rows(sizes.map(|(name, size)| (name, format!("{size:>width$} bytes", width = total.to_string().len()))))
}

fn fit(compiled: &Compiled, inputs: &[Input]) -> Result<Rows> {
    let tokenizer = compiled.tokenizer();
    let (info, options) = (tokenizer.info(), Options::new().no_template());
    let cannot_replace = info.is_word_level() && info.unknown_id().is_none();
    let options = if cannot_replace { options.unknown(Unknown::Skip) } else { options };
    let progress = Input::progress("encoding", inputs, false);
    let (mut bytes, mut tokens, mut unknown) = (0, 0, 0);
    Plan::new(&tokenizer, options, Framing::Files, inputs)?.run(None, &progress.0, None, |chunk| {
        bytes += chunk.text_bytes as u64;
        tokens += chunk.ids.len() as u64;
        unknown += chunk.ids.iter().filter(|&&id| Some(id) == info.unknown_id()).count() as u64;
        Ok(())
    })?;
    let mut fit = rows([("bytes", bytes), ("tokens", tokens)]);
    if tokens > 0 {
        fit.extend(rows([
            ("bytes a token", format!("{:.2}", bytes as f64 / tokens as f64)),
            ("unknown tokens", format!("{unknown} ({:.2}%)", 100.0 * unknown as f64 / tokens as f64)),
        ]));
    }
    Ok(fit)
}

pub fn run(args: &Inspect) -> Result<()> {
    let has_text = args.texts.text.is_some() || !args.texts.files.is_empty();
    let inputs = has_text.then(|| Input::of_texts(&args.texts)).transpose()?;
    let compiled = args.tables.compile(args.vocab.open()?)?;
    let mut sections = vec![
        ("Vocabulary", summary(&compiled)),
        ("Pipeline", rows(compiled.pipeline())),
        ("Special tokens", specials(&compiled)),
        ("Flash", flash(&compiled)),
    ];
    if let Some(inputs) = inputs {
        sections.push(("Text", fit(&compiled, &inputs)?));
    }
    sections.retain(|(_, rows)| !rows.is_empty());
    let report: Vec<String> = sections.iter().map(|(title, rows)| section(title, rows)).collect();
    Output::STDOUT.write(|sink| sink.write(report.join("\n").as_bytes()))
}
