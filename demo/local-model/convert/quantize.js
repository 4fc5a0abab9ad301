import { GGMLQuantizationType } from '@huggingface/gguf';

const BLOCK = 32;
const SMALLEST_NORMAL_HALF = 2 ** -14;
const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** The bits of the float16 nearest to a scale that is not negative. Node 20 has no `setFloat16`. */
function toHalf(scale) {
  if (scale < SMALLEST_NORMAL_HALF) return Math.round(scale * 2 ** 24);
  float[0] = scale;
  return ((floatBits[0] + 0x1000) >> 13) - ((127 - 15) << 10);
}

export const F32 = {
  id: GGMLQuantizationType.F32,
  bytesFor: (count) => count * 4,
  encode: (values) => new Uint8Array(values.buffer),
};

/** Each block of 32 values becomes a float16 scale and 32 signed bytes. */
export const Q8_0 = {
  id: GGMLQuantizationType.Q8_0,
  bytesFor: (count) => (count / BLOCK) * (BLOCK + 2),
  encode(values) {
    const bytes = new Uint8Array(Q8_0.bytesFor(values.length));
    for (let start = 0, at = 0; start < values.length; start += BLOCK) {
      let largest = 0;
      for (let i = start; i < start + BLOCK; i++) {
        const size = Math.abs(values[i]);
        if (size > largest) largest = size;
      }
      const scale = toHalf(largest / 127);
      bytes[at++] = scale;
      bytes[at++] = scale >> 8;
      const factor = largest ? 127 / largest : 0;
      // Shifted to be positive, so that truncating rounds. `Math.round` is several times slower.
      for (let i = start; i < start + BLOCK; i++) bytes[at++] = ((values[i] * factor + 128.5) | 0) - 128;
    }
    return bytes;
  },
};
