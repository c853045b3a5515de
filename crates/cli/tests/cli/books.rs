//! Known figures for public texts and vocabularies, from the folder that FLASHTOK_DATA names.

use crate::shell::*;

fn shell_with(files: &[(&str, &str)]) -> Shell {
    let (shell, data) = (Shell::new(), std::env::var("FLASHTOK_DATA").expect("FLASHTOK_DATA names the data folder"));
    for (name, source) in files {
        shell.write(name, std::fs::read(format!("{data}/{source}")).unwrap());
    }
    shell
}

const TEA: &str = "Hello, do you like tea? <|endoftext|> In the sunlit terraces of the palace.";

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn word_vocabularies_give_the_books_ids() {
    let shell = shell_with(&[("verdict", "text/the-verdict.txt"), ("queen", "text/the-queen-of-spades.txt")]);
    shell.run("train word verdict -o v.ftk", "").ok();
    assert_eq!(shell.run("count v.ftk verdict", "").ok(), "4690\n");
    let ids = "1131 5 355 1126 628 975 10 1130 55 988 956 984 722 988 1131 7\n";
    assert_eq!(shell.run("encode v.ftk", TEA).ok(), ids);
    shell.run("encode v.ftk --unknown error", "Mayonesa").says(BAD_INPUT, "0..8");

    shell.run("train word queen --punctuation ,.:;?_!\"()'* -o q.ftk", "").ok();
    assert_eq!(shell.run("count q.ftk queen", "").ok(), "11884\n");
    let ids = "2193 4 713 2186 1214 1938 10 2192 104 1958 2193 2193 1383 1958 2193 6\n";
    assert_eq!(shell.run("encode q.ftk", TEA).ok(), ids);
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn shakespeare_trains_and_comes_back() {
    let shell = shell_with(&[("plays", "text/tinyshakespeare.txt")]);
    shell.run("train bpe plays --size 1000 -o bpe.ftk", "").ok();
    assert_eq!(shell.run("count bpe.ftk plays", "").ok(), "462884\n");
    shell.run("train char plays -o char.ftk", "").ok();
    let ids = shell.run("encode char.ftk plays", "").ok();
    assert!(shell.run("decode char.ftk", ids).bytes() == shell.read("plays"));
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn threads_do_not_change_the_ids_of_real_vocabularies() {
    let texts = [
        ("en", "text/tinyshakespeare.txt"),
        ("zh", "text/zh-sanguo-yanyi.txt"),
        ("ru", "text/ru-kapitanskaya-dochka.txt"),
        ("marks", "text/NormalizationTest.txt"),
    ];
    let vocabs = [
        ("qwen2.json", "vocab/qwen2/tokenizer.json"),
        ("llama2.model", "vocab/llama2/tokenizer.model"),
        ("t5.model", "vocab/t5/spiece.model"),
        ("bert.json", "vocab/bert-uncased/tokenizer.json"),
    ];
    let shell = shell_with(&[texts, vocabs].concat());
    for (vocab, _) in vocabs {
        shell.run(&format!("compile {vocab} -o v.ftk"), "").ok();
        let encode = |threads| shell.run(&format!("encode v.ftk en zh ru marks --threads {threads}"), "").ok();
        assert!(encode(1) == encode(4), "{vocab}");
    }
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn bytes_without_a_token_are_reported() {
    let shell = shell_with(&[("smol.json", "vocab/smollm2/tokenizer.json")]);
    shell.run("encode smol.json", "a\x04b").says(0, "1 byte has no token and was left out");
}
