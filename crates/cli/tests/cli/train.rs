use crate::shell::*;

#[test]
fn word_options_shape_the_vocabulary() {
    let shell = Shell::new();
    let options = "--lowercase --punctuation * --max-size 8 --end-of-text T --unknown U --bos B --eos E --pad P";
    shell.run(&format!("train word - {options} --special S -o v.ftk"), "On*on*ON, off on").ok();
    assert_eq!(shell.run("decode v.ftk", "0 1 2 3 4 5 6 7").ok(), "* on T U B E P S");
    assert_eq!(shell.run("encode v.ftk --bos true --eos true", "ON*off").ok(), "4 1 0 3 5\n");
}

#[test]
fn characters_have_an_id_each() {
    let shell = Shell::new();
    shell.run("train char - -o v.ftk", "ba é").ok();
    assert_eq!(shell.run("encode v.ftk", "ab éz").ok(), "1 2 0 3 5\n");
    shell.run("train char - --punctuation * -o v.ftk", "a").says(BAD_USAGE, "--punctuation");
}

#[test]
fn listed_tokens_keep_their_ids() {
    let shell = Shell::new();
    shell.write("list.txt", "on\r\n[UNK]\r\nlight\r\n");
    shell.run("train word --tokens list.txt --unknown [UNK] -o v.ftk", "").ok();
    assert_eq!(shell.run("encode v.ftk", "light on off").ok(), "2 0 1\n");
    shell.write("counts.txt", "on\nlight 12\n");
    shell.run("train word --tokens counts.txt -o v.ftk", "").says(BAD_VOCAB, "line 2, \"light 12\", has white space");
    shell.run("train word corpus.txt --tokens list.txt -o v.ftk", "").says(BAD_USAGE, "--tokens");
    shell.run("train word --tokens list.txt -o list.txt", "").says(BAD_USAGE, "both");
}

#[test]
fn bpe_is_the_same_as_ftk_and_as_json() {
    let shell = Shell::new();
    for name in ["v.ftk", "v.json"] {
        shell.run(&format!("train bpe corpus.txt --size 263 --special <a> --special <b> -o {name}"), "").ok();
        assert_eq!(shell.run(&format!("encode {name} --specials recognize"), "<b>light<a>").ok(), "1 262 0\n");
    }
    shell.run("train bpe corpus.txt --size 1000 -o v.ftk", "").says(0, "warning: the corpus gives only");
    shell.run("train bpe corpus.txt --size 10 -o v.ftk", "").says(BAD_VOCAB, "too small");
    shell.run("train bpe corpus.txt --size 260 --encode-only -o v.json", "").says(BAD_USAGE, "do not apply");
}

#[test]
fn a_bad_corpus_leaves_the_old_vocabulary() {
    let (shell, train) = (Shell::new(), "train word bad.txt -o w.ftk");
    let before = shell.read("w.ftk");
    shell.run(train, "").says(BAD_FILE, "bad.txt");
    for (corpus, cause) in [(&b" \n"[..], "empty"), (b"caf\xE9 ", "UTF-8"), (b"version https://git-lfs", "Git LFS")] {
        shell.write("bad.txt", corpus);
        let done = shell.run(train, "");
        assert!(done.stderr.contains("bad.txt: "));
        done.says(BAD_VOCAB, cause);
    }
    assert_eq!(shell.read("w.ftk"), before);
    shell.run("train word corpus.txt -o corpus.txt", "").says(BAD_USAGE, "both");
    shell.run("train word corpus.txt -o v.json", "").says(BAD_USAGE, "only `train bpe`");
}
