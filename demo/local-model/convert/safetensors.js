import { open } from 'node:fs/promises';

async function readExactly(file, path, position, length) {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  if (bytesRead < length) throw new Error(`${path} is cut short.`);
  return buffer;
}

/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;

/** The tensors of a safetensors file, as `{ name, shape, path, start }`. Only bfloat16 is read. */
export async function listTensors(path) {
  const file = await open(path);
  try {
    const length = Number((await readExactly(file, path, 0, 8)).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw new Error(`${path} is not a safetensors file.`);
    const header = JSON.parse((await readExactly(file, path, 8, length)).toString());
    delete header.__metadata__;
    return Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
      if (dtype !== 'BF16') throw new Error(`${name} is ${dtype}, and only BF16 can be converted.`);
      return { name, shape, path, start: 8 + length + offsets[0] };
    });
  } finally {
    await file.close();
  }
}

/** Yields a tensor's values as float32, `step` at a time. */
export async function* readValues({ shape, path, start }, step) {
  const count = shape.reduce((a, b) => a * b);
  const file = await open(path);
  try {
    for (let at = 0; at < count; at += step) {
      const bytes = await readExactly(file, path, start + at * 2, Math.min(step, count - at) * 2);
      yield widen(new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2));
    }
  } finally {
    await file.close();
  }
}

/** A bfloat16 is the upper half of a float32. */
function widen(halves) {
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = halves[i] << 16;
  return new Float32Array(words.buffer);
}
