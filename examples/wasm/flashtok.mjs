// @ts-check
// The JavaScript side of src/lib.rs. It uses nothing that only Node has.

const PAGE = 65536;

/**
 * @typedef {(ftk: number, ftkLen: number, input: number, len: number) => number} Call
 * @typedef {{memory: WebAssembly.Memory, check: Call, encode: Call, decode: Call}} Exports
 */

/**
 * Opens a vocabulary. This and the functions that it returns throw the library's errors.
 * @param {BufferSource} wasm The compiled example.
 * @param {Uint8Array} ftk A .ftk file.
 * @returns {Promise<{encode(text: string): number[], decode(ids: number[]): string}>}
 */
export async function load(wasm, ftk) {
  /** @type {{ids: number[], text: string}} */
  let result = { ids: [], text: "" };
  const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
  /** @type {Record<string, (at: number, len: number) => unknown>} */
  const host = {
    take_ids: (at, len) => result.ids.push(...new Uint32Array(memory.buffer, at >>> 0, len)),
    take_text: (at, len) => (result.text += utf8.decode(new Uint8Array(memory.buffer, at >>> 0, len))),
    discard_text: () => (result.text = ""),
  };
  const { instance } = await WebAssembly.instantiate(wasm, { host });
  const { memory, check, encode, decode } = /** @type {Exports} */ (instance.exports);

  /** @type {(at: number, bytes: Uint8Array) => void} */
  const put = (at, bytes) => {
    memory.grow(Math.max(0, Math.ceil((at + bytes.length - memory.buffer.byteLength) / PAGE)));
    new Uint8Array(memory.buffer).set(bytes, at);
  };
  // The module allocates nothing, so whatever memory is added is free to use.
  const ftkAt = memory.buffer.byteLength;
  const ftkLen = ftk.length;
  put(ftkAt, ftk);
  const inputAt = memory.buffer.byteLength;

  /** @type {(call: Call, input: Uint8Array | Uint32Array) => typeof result} */
  const run = (call, input) => {
    put(inputAt, new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
    result = { ids: [], text: "" };
    if (!call(ftkAt, ftkLen, inputAt, input.length)) throw new Error(result.text);
    return result;
  };
  /** @type {(id: number) => number} */
  const checkId = (id) => {
    if (id !== id >>> 0) throw new RangeError(`${id} is not an id`);
    return id;
  };
  run(check, new Uint8Array());
  return {
    encode: (text) => run(encode, new TextEncoder().encode(text)).ids,
    decode: (ids) => run(decode, Uint32Array.from(ids, checkId)).text,
  };
}
