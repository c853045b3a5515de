#!/usr/bin/env python3
"""Compares the command line's ids and decoded text with the reference tools', and shows each difference.

usage: differential.py FLASHTOK REFERENCE DATA [--vocab FILE ...] [--inputs lines|whole|scalars|random ...]

REFERENCE is a program that takes a vocabulary and a JSON string on each line, and prints {"ids", "decoded"}
for each. DATA has the folders text/ and vocab/. The inputs are:

  lines    every line of every text
  whole    every text as one document
  scalars  every Unicode scalar value between two letters
  random   seeded mixtures of tricky fragments, with special tokens ignored and recognized

With Unigram, tokenizers finds a special token as an ordinary piece even when told to ignore it. flashtok
keeps it as text on purpose, so those differences are counted apart.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

ONE_OF_EACH_PIPELINE = [
    "gpt2/tokenizer.json",
    "llama3/tokenizer.json",
    "qwen2/tokenizer.json",
    "smollm2/tokenizer.json",
    "tiktoken/r50k_base.tiktoken",
    "tiktoken/cl100k_base.tiktoken",
    "tiktoken/o200k_base.tiktoken",
    "llama2/tokenizer.model",
    "llama2-prepend/tokenizer.json",
    "llama2-metaspace/tokenizer.json",
    "bert-uncased/tokenizer.json",
    "t5/spiece.model",
    "t5/tokenizer.json",
]
FRAGMENTS = Path(__file__).resolve().parent.parent / "tests/fixtures/fragments.json"
SCALARS_A_TEXT = 64
RANDOM_TEXTS = 5000
SHOWN = 4


def whole(data: Path) -> list[str]:
    return [path.read_bytes().decode() for path in sorted(data.glob("text/**/*.txt"))]


def lines(data: Path) -> list[str]:
    return list(dict.fromkeys(line for text in whole(data) for line in text.split("\n")))


def scalars(_: Path) -> list[str]:
    words = [f"a{chr(code)}b" for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]
    return [" ".join(words[at : at + SCALARS_A_TEXT]) for at in range(0, len(words), SCALARS_A_TEXT)]


def mixtures(_: Path) -> list[str]:
    groups: list[list[str]] = json.loads(FRAGMENTS.read_text())
    rng = random.Random(0)
    chosen = (rng.choices(groups, k=rng.randint(2, 6)) for _ in range(RANDOM_TEXTS))
    return ["".join(map(rng.choice, rng.choices(few, k=rng.randint(1, 12)))) for few in chosen]


INPUTS: dict[str, Callable[[Path], list[str]]] = {"lines": lines, "whole": whole, "scalars": scalars, "random": mixtures}


def answers(command: list[str | Path], questions: Iterable[object]) -> list[bytes]:
    asked = "".join(json.dumps(question) + "\n" for question in questions).encode()
    done = subprocess.run(command, input=asked, capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr.decode().strip()[-400:]}")
    return done.stdout.splitlines()


def unigram_specials(vocab: Path) -> list[str]:
    file = json.loads(vocab.read_text()) if vocab.suffix == ".json" else {}
    is_unigram = isinstance(file.get("model", {}).get("vocab"), list)
    return [token["content"] for token in file.get("added_tokens", []) if is_unigram and token["special"]]


def compare(args: argparse.Namespace, vocab: Path, compiled: Path, texts: list[str], specials: str) -> tuple[int, int]:
    """Returns the number of differences, and of deliberate ones."""
    flags = ["--specials", specials, *(["--no-template"] if vocab.suffix == ".model" else [])]
    wanted = [json.loads(line) for line in answers([sys.executable, args.reference, vocab, *flags], texts)]
    encoded = answers([args.flashtok, "encode", compiled, "--jsonl", *flags], texts)
    decoded = answers(
        [args.flashtok, "decode", compiled, "--jsonl", "--keep-specials"], (case["ids"] for case in wanted)
    )
    kept_as_text = unigram_specials(vocab) if specials == "ignore" else []
    differences = deliberate = 0
    for text, case, ids, back in zip(texts, wanted, map(json.loads, encoded), map(json.loads, decoded), strict=True):
        for got, want, step in [(ids, case["ids"], "encode"), (back, case["decoded"], "decode")]:
            if got == want:
                continue
            if step == "encode" and any(special in text for special in kept_as_text):
                deliberate += 1
                continue
            differences += 1
            if differences <= SHOWN:
                at = next((at for at, (a, b) in enumerate(zip(got, want)) if a != b), min(len(got), len(want)))
                print(f"  {step} {text[:80]!a}: from {at}, got {got[at : at + 8]!a}, wanted {want[at : at + 8]!a}")
    return differences, deliberate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ["flashtok", "reference", "data"]:
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--vocab", type=Path, nargs="+", help="in place of one vocabulary of each pipeline")
    parser.add_argument("--inputs", choices=INPUTS, nargs="+", default=list(INPUTS))
    args = parser.parse_args()
    inputs = {name: INPUTS[name](args.data) for name in args.inputs}
    if not all(inputs.values()):
        parser.error(f"{args.data / 'text'} has no texts")
    failures = 0
    for vocab in args.vocab or [args.data / "vocab" / name for name in ONE_OF_EACH_PIPELINE]:
        with tempfile.TemporaryDirectory() as folder:
            compiled = Path(folder) / "vocab.ftk"
            try:
                answers([args.flashtok, "compile", vocab, "-o", compiled], [])
                for name, texts in inputs.items():
                    # SentencePiece has no way to recognize its control tokens.
                    both_ways = name == "random" and vocab.suffix != ".model"
                    for specials in ["ignore", "recognize"] if both_ways else ["ignore"]:
                        differences, deliberate = compare(args, vocab, compiled, texts, specials)
                        failures += differences
                        summary = f"{len(texts)} texts, {differences} differences, {deliberate} deliberate"
                        print(f"{vocab} ({name}, {specials} specials): {summary}", flush=True)
            except RuntimeError as error:
                print(f"{vocab}: {error}", flush=True)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
