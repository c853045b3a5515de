"""Trains rustbpe on standard input, and prints the CPU seconds and how many ids the text then takes."""

import json
import sys
import time

import rustbpe

GPT2_PATTERN: str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

# flashtok, like tokenizers, trains on one line at a time.
lines: list[str] = [line.decode() for line in sys.stdin.buffer]
tokenizer: rustbpe.Tokenizer = rustbpe.Tokenizer()
start: float = time.process_time()
tokenizer.train_from_iterator(lines, int(sys.argv[1]), pattern=GPT2_PATTERN)
seconds: float = time.process_time() - start
print(json.dumps([seconds, len(tokenizer.encode("".join(lines)))]))
