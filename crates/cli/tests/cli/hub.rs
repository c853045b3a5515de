//! `hf:` names, against a stand-in for Hugging Face on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use crate::shell::*;

const LISTING: &str = r#"{"id": "owner/bert", "sha": "1", "siblings": [
    {"rfilename": "model.safetensors"}, {"rfilename": "vocab.txt"}, {"rfilename": "tokenizer_config.json"}]}"#;

/// Serves `bert/` as the model `owner/bert`, until it is asked for `owner/stop`. Gives its address, and each path.
fn serve(shell: &Shell) -> (String, Receiver<String>) {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), shell.path("bert"));
    let (address, (sender, paths)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let name = path.strip_prefix("/owner/bert/resolve/main/");
            let file = name.and_then(|name| std::fs::read_to_string(folder.join(name)).ok());
            let body = file.or((path == "/api/models/owner/bert").then(|| LISTING.into()));
            let (status, body) = body.map_or((404, String::new()), |body| (200, body));
            let (len, tag) = (body.len(), name.unwrap_or("none"));
            // As with some mirrors, only the answer to HEAD describes the file.
            let is_head = head[0].starts_with("HEAD");
            let (headers, body) = if is_head {
                (format!("ETag: {tag}\r\nX-Repo-Commit: 1\r\n"), String::new())
            } else {
                (String::new(), body)
            };
            sender.send(path.to_owned()).unwrap();
            write!(stream, "HTTP/1.0 {status} -\r\n{headers}Content-Length: {len}\r\n\r\n{body}").unwrap();
            if path.contains("owner/stop") {
                break;
            }
        }
    });
    (address, paths)
}

#[test]
fn only_tokenizer_files_are_fetched_and_then_work_offline() {
    let shell = Shell::new();
    let (address, paths) = serve(&shell);
    let encode = |model: &str| {
        let mut command = shell.command(&format!("encode hf:{model}"));
        Done::of(command.env_clear().env("HF_HOME", shell.path("cache")).env("HF_ENDPOINT", &address), b"Lights")
    };
    assert_eq!(encode("owner/bert").ok(), "2 5 6 3\n");
    encode("owner/stop").says(BAD_VOCAB, "hf:owner/stop: there is no such model");
    assert!(paths.iter().all(|path| !path.contains("safetensors")));
    assert_eq!(encode("owner/bert").ok(), "2 5 6 3\n");
    encode("../up").says(BAD_USAGE, "not a model's name");
}
