//! The arguments and their help.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Exact tokenizers for microcontrollers, and the tools to make and try them
#[derive(Parser)]
#[command(name = "flashtok", version)]
#[command(after_help = "Examples:
  flashtok show builtin:bpe --text 'Turn on the kitchen light.'
  flashtok encode hf:openai-community/gpt2 story.txt
  flashtok compile tokenizer.json -o vocab.ftk

Exit codes:
  0  success, or the reader closed the pipe
  1  the text or ids are bad
  2  the arguments are bad
  3  the vocabulary cannot be read or made
  4  a file cannot be read or written")]
pub enum Command {
    /// Turn text into ids
    #[command(after_help = "Examples:
  flashtok encode builtin:words --text 'Turn on the light.'
  flashtok encode tokenizer.json --lines commands.txt
  flashtok encode vocab.ftk books/*.txt --separate --format u16 -o train.bin")]
    Encode(Encode),
    /// Turn ids into text
    #[command(after_help = "Examples:
  echo '[15496, 995]' | flashtok decode hf:openai-community/gpt2
  flashtok decode vocab.ftk train.bin --format u16")]
    Decode(Decode),
    /// Show a text with its tokens coloured, and their ids
    #[command(after_help = "Examples:
  flashtok show builtin:bpe --text 'Set a timer for ten minutes.'
  flashtok show tokenizer.model --lines")]
    Show(Show),
    /// Count the ids of each document
    #[command(after_help = "Examples:
  flashtok count tokenizer.json prompt.txt
  flashtok count vocab.ftk --lines commands.txt | sort -n | tail -1")]
    Count(Count),
    /// Describe a vocabulary, and how well it fits a text
    #[command(after_help = "Examples:
  flashtok inspect model.gguf
  flashtok inspect vocab.ftk commands.txt")]
    Inspect(Inspect),
    /// Compile a tokenizer into a .ftk file or a C header
    #[command(after_help = "Examples:
  flashtok compile tokenizer.json -o vocab.ftk
  flashtok compile vocab.txt --lowercase true --encode-only -o vocab.ftk
  flashtok compile tokenizer.model --emit c --name llama -o llama.h")]
    Compile(Compile),
    /// Make a vocabulary from a corpus
    #[command(subcommand)]
    #[command(after_help = "Examples:
  flashtok train word commands.txt --lowercase -o vocab.ftk
  flashtok train bpe stories.txt --size 1000 -o tokenizer.json")]
    Train(Train),
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  source <(flashtok completions bash)
  flashtok completions fish > ~/.config/fish/completions/flashtok.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct VocabArgs {
    /// A .ftk or tokenizer file, a model's folder, hf:OWNER/MODEL, builtin:words or builtin:bpe
    #[arg(value_name = "VOCAB")]
    pub name: PathBuf,
    /// Whether the model of a BERT vocab.txt is uncased
    #[arg(long, value_name = "BOOL", help_heading = IMPORT)]
    pub lowercase: Option<bool>,
    /// The split pattern of a .tiktoken or merges.txt: gpt2, cl100k, llama3, qwen2, qwen3.5, o200k, tekken or digits
    #[arg(long, value_name = "NAME|REGEX", help_heading = IMPORT)]
    pub pattern: Option<String>,
    /// A special token of a .tiktoken file; repeat for more
    #[arg(long, value_name = "TOKEN=ID", value_parser = token_and_id, help_heading = IMPORT)]
    pub special: Vec<(String, u32)>,
}

const IMPORT: &str = "For files that leave a choice open";

fn token_and_id(argument: &str) -> Result<(String, u32), &'static str> {
    let parsed = argument.rsplit_once('=').and_then(|(token, id)| Some((token.into(), id.parse().ok()?)));
    parsed.ok_or("give a token and its id, such as '<|endoftext|>=50256'")
}

#[derive(Args)]
pub struct Texts {
    /// Text files; - is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Take this text instead of a file
    #[arg(short, long, conflicts_with = "files", allow_hyphen_values = true)]
    pub text: Option<String>,
}

#[derive(Args)]
pub struct Records {
    /// Each line is a document
    #[arg(long)]
    pub lines: bool,
    /// Each line is a document as a JSON string
    #[arg(long, conflicts_with = "lines")]
    pub jsonl: bool,
}

#[derive(Args)]
pub struct Choices {
    /// Add no tokens around a document
    #[arg(long)]
    pub no_template: bool,
    /// Start each document with the template's opening token
    #[arg(long, value_name = "BOOL")]
    pub bos: Option<bool>,
    /// End each document with the template's closing token
    #[arg(long, value_name = "BOOL")]
    pub eos: Option<bool>,
    /// What special tokens spelled out in the text are [default: ignore; recognize with a word vocabulary]
    #[arg(long, value_name = "POLICY")]
    pub specials: Option<Specials>,
    /// What becomes of a word that a word or character vocabulary lacks
    #[arg(long, value_name = "POLICY", default_value = "replace")]
    pub unknown: Unknown,
    /// What becomes of bytes that are not UTF-8
    #[arg(long, value_name = "POLICY", default_value = "error")]
    pub invalid_utf8: InvalidUtf8,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Specials {
    Recognize,
    Ignore,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Unknown {
    Replace,
    Error,
    Skip,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum InvalidUtf8 {
    Error,
    Replace,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum IdFormat {
    Text,
    U16,
    U32,
}

#[derive(Args)]
pub struct Encode {
    #[command(flatten)]
    pub common: Count,
    /// How ids are written: as text (JSON arrays with --jsonl), or little-endian binary
    #[arg(long, default_value = "text")]
    pub format: IdFormat,
    /// Put the end-of-text token before each document but the first [default: true for whole files with a word or
    /// character vocabulary]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub separate: Option<bool>,
    /// Write this file, if all goes well, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    pub vocab: VocabArgs,
    #[command(flatten)]
    pub texts: Texts,
    #[command(flatten)]
    pub records: Records,
    #[command(flatten)]
    pub choices: Choices,
    /// How many threads encode [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Decode {
    #[command(flatten)]
    pub vocab: VocabArgs,
    /// A file of ids [default: standard input]
    pub file: Option<PathBuf>,
    /// Read a JSON array on each line, and write a JSON string for it
    #[arg(long)]
    pub jsonl: bool,
    /// Write special tokens [default: as the vocabulary's own tool does]
    #[arg(long)]
    pub keep_specials: bool,
    /// Leave special tokens out
    #[arg(long, conflicts_with = "keep_specials")]
    pub skip_specials: bool,
    /// How the ids are written: as text, or little-endian binary
    #[arg(long, default_value = "text")]
    pub format: IdFormat,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub vocab: VocabArgs,
    #[command(flatten)]
    pub texts: Texts,
    /// Each line is a document
    #[arg(long)]
    pub lines: bool,
    #[command(flatten)]
    pub choices: Choices,
}

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    pub vocab: VocabArgs,
    #[command(flatten)]
    pub texts: Texts,
    #[command(flatten)]
    pub tables: Tables,
}

#[derive(Args)]
pub struct Tables {
    /// Lay the tables out for the fewest instructions or the least flash [default: speed]
    #[arg(long, value_name = "GOAL")]
    pub optimize: Option<Optimize>,
    /// Leave out the tables that only decoding needs
    #[arg(long)]
    pub encode_only: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Optimize {
    Speed,
    Size,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub vocab: VocabArgs,
    #[command(flatten)]
    pub product: Product,
}

#[derive(Args)]
pub struct Product {
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub tables: Tables,
    /// Write a .ftk file, or a C header with the same bytes [default: c if OUT ends in .h or .c, else ftk]
    #[arg(long, value_name = "KIND")]
    pub emit: Option<Emit>,
    /// The name of the C array, and the prefix of its macros [default: vocab]
    #[arg(long = "name", value_name = "NAME")]
    pub array_name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    Ftk,
    C,
}

#[derive(Subcommand)]
pub enum Train {
    /// One id for each word or punctuation mark
    #[command(after_help = "Examples:
  flashtok train word commands.txt --lowercase --max-size 500 -o vocab.ftk
  flashtok train word --tokens words.txt --unknown '[UNK]' -o vocab.ftk")]
    Word {
        #[command(flatten)]
        common: TrainWords,
        /// The characters that are pieces by themselves [default: ,.:;?_!"()']
        #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true)]
        punctuation: Option<String>,
    },
    /// One id for each character
    #[command(after_help = "Example:
  flashtok train char names.txt --bos '<s>' -o vocab.ftk")]
    Char(TrainWords),
    /// Byte-level BPE, as a .ftk or, if OUT ends in .json, as a tokenizer.json
    #[command(after_help = "Examples:
  flashtok train bpe stories.txt --size 1000 -o vocab.ftk
  flashtok train bpe stories.txt --size 1000 -o tokenizer.json")]
    Bpe(TrainBpe),
}

#[derive(Args)]
pub struct TrainWords {
    /// Text files; - is standard input
    #[arg(required_unless_present = "tokens")]
    pub corpus: Vec<PathBuf>,
    /// Take these tokens instead of training: one a line, or a .json map from token to id
    #[arg(long, value_name = "FILE", conflicts_with_all = ["corpus", "max_size"])]
    pub tokens: Option<PathBuf>,
    /// Lowercase the corpus, and each text that is encoded
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub lowercase: Option<bool>,
    /// Keep the most frequent pieces, up to this many ids with the special tokens
    #[arg(long, value_name = "N")]
    pub max_size: Option<usize>,
    /// Rename <|endoftext|>
    #[arg(long, value_name = "TOKEN")]
    pub end_of_text: Option<String>,
    /// Rename <|unk|>
    #[arg(long, value_name = "TOKEN")]
    pub unknown: Option<String>,
    /// Add the token that `encode --bos true` starts with
    #[arg(long, value_name = "TOKEN")]
    pub bos: Option<String>,
    /// Add the token that `encode --eos true` ends with, in place of the end-of-text token
    #[arg(long, value_name = "TOKEN")]
    pub eos: Option<String>,
    /// Add a padding token
    #[arg(long, value_name = "TOKEN")]
    pub pad: Option<String>,
    /// Add another special token; repeat for more
    #[arg(long, value_name = "TOKEN")]
    pub special: Vec<String>,
    #[command(flatten)]
    pub product: Product,
}

#[derive(Args)]
pub struct TrainBpe {
    /// Text files; - is standard input
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// How many ids to make, with the 256 bytes and the special tokens
    #[arg(long, value_name = "N")]
    pub size: usize,
    /// A special token, in place of <|endoftext|>; repeat for more. The first one separates documents
    #[arg(long, value_name = "TOKEN")]
    pub special: Vec<String>,
    #[command(flatten)]
    pub product: Product,
}
