// @ts-check
// Prints the ids of standard input, and their text, as JSON.

import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { load } from "./flashtok.mjs";

/** @type {string[]} */
const paths = process.argv.slice(2);
if (paths.length !== 2) {
  console.error("usage: node main.mjs MODULE.wasm VOCAB.ftk < TEXT");
  process.exit(2);
}
const tokenizer = await load(await readFile(paths[0]), await readFile(paths[1]));
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const ids = tokenizer.encode(utf8.decode(await buffer(process.stdin)));
console.log(JSON.stringify({ ids, text: tokenizer.decode(ids) }));
