import { GGUFValueType, serializeGgufMetadata } from '@huggingface/gguf';

const ALIGNMENT = 32;
const padding = (length) => (ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT;

const typed = (type, subType) => (value) => ({ value, type, subType });
export const string = typed(GGUFValueType.STRING);
export const uint32 = typed(GGUFValueType.UINT32);
export const float32 = typed(GGUFValueType.FLOAT32);
export const bool = typed(GGUFValueType.BOOL);
export const strings = typed(GGUFValueType.ARRAY, GGUFValueType.STRING);
export const int32s = typed(GGUFValueType.ARRAY, GGUFValueType.INT32);

const bytes32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const bytes64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);

export const sizeOf = ({ shape, type }) => type.bytesFor(shape.reduce((a, b) => a * b));

/** The library writes the metadata, but not the table of tensors that follows it. */
function header(metadata, tensors) {
  const counts = { version: { value: 3 }, tensor_count: { value: BigInt(tensors.length) } };
  const parts = [serializeGgufMetadata({ ...counts, ...metadata }, { alignment: 1 })];
  let offset = 0;
  for (const tensor of tensors) {
    const name = Buffer.from(tensor.name);
    // GGUF lists the innermost dimension first.
    const dimensions = tensor.shape.toReversed().map(bytes64);
    parts.push(bytes64(name.length), name, bytes32(dimensions.length), ...dimensions);
    parts.push(bytes32(tensor.type.id), bytes64(offset));
    offset += sizeOf(tensor) + padding(sizeOf(tensor));
  }
  return Buffer.concat(parts);
}

/** Yields the bytes of a GGUF file. Each tensor is `{ name, shape, type, read }`, and `read()` yields float32s. */
export async function* ggufBytes(metadata, tensors) {
  const head = header(metadata, tensors);
  yield head;
  yield Buffer.alloc(padding(head.length));
  for (const tensor of tensors) {
    for await (const values of tensor.read()) yield tensor.type.encode(values);
    yield Buffer.alloc(padding(sizeOf(tensor)));
  }
}
