// @ts-check
// In a fresh process, times one tokenizer from its import to its first ids.
// The current folder holds node_modules/tiktoken, module.wasm and cl100k.ftk.

import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

const require = createRequire(resolve("index.js"));
const RANKS = "node_modules/tiktoken/encoders/cl100k_base.json";

/** @type {Record<string, {files: string[], open(): Promise<{encode(text: string): Iterable<number>}>}>} */
const contenders = {
  flashtok: {
    files: ["module.wasm", "cl100k.ftk"],
    open: async () => {
      const { load } = await import("../../../examples/wasm/flashtok.mjs");
      return load(readFileSync("module.wasm"), readFileSync("cl100k.ftk"));
    },
  },
  tiktoken: {
    files: ["node_modules/tiktoken/tiktoken_bg.wasm"],
    open: async () => require("tiktoken").get_encoding("cl100k_base"),
  },
  "tiktoken/lite": {
    files: ["node_modules/tiktoken/lite/tiktoken_bg.wasm", RANKS],
    open: async () => {
      const { bpe_ranks, special_tokens, pat_str } = require(resolve(RANKS));
      return new (require("tiktoken/lite").Tiktoken)(bpe_ranks, special_tokens, pat_str);
    },
  },
};

const [name, text] = process.argv.slice(2);
const { files, open } = contenders[name];
const start = process.cpuUsage();
const ids = [...(await open()).encode(text)];
const { user, system } = process.cpuUsage(start);
const bytes = files.map((file) => statSync(file).size);
const gzipped = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
console.log(JSON.stringify({ ids, milliseconds: (user + system) / 1000, bytes, gzipped }));
