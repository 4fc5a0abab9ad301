// SmolLM3's files in miniature, with meaningless weights. llama.cpp can run it, and it writes noise.
const CONFIG = {
  num_hidden_layers: 1,
  max_position_embeddings: 16_384,
  hidden_size: 64,
  intermediate_size: 96,
  num_attention_heads: 2,
  num_key_value_heads: 1,
  rms_norm_eps: 1e-6,
  rope_theta: 10_000,
  vocab_size: 264,
  bos_token_id: 257,
  eos_token_id: 258,
};

export const SHAPES = {
  'model.embed_tokens.weight': [264, 64],
  'model.norm.weight': [64],
  'model.layers.0.input_layernorm.weight': [64],
  'model.layers.0.post_attention_layernorm.weight': [64],
  'model.layers.0.self_attn.q_proj.weight': [64, 64],
  'model.layers.0.self_attn.k_proj.weight': [32, 64],
  'model.layers.0.self_attn.v_proj.weight': [32, 64],
  'model.layers.0.self_attn.o_proj.weight': [64, 64],
  'model.layers.0.mlp.gate_proj.weight': [96, 64],
  'model.layers.0.mlp.up_proj.weight': [96, 64],
  'model.layers.0.mlp.down_proj.weight': [64, 96],
};

/** Any tensor's value at `index`: between -1 and 1, and exact in bfloat16. */
export const weightAt = (index: number) => (((index * 37) % 251) - 125) / 128;

function safetensors(names: string[], padding = 0) {
  const header = { __metadata__: { format: 'pt' } };
  let offset = 0;
  const data = names.map((name) => {
    const shape = SHAPES[name];
    const floats = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => weightAt(i));
    const bytes = Buffer.from(Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16).buffer);
    header[name] = { dtype: 'BF16', shape, data_offsets: [offset, (offset += bytes.length)] };
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer);
  return Buffer.concat([length, json, ...data, Buffer.alloc(padding, 1)]);
}

/** Byte-level BPE writes the bytes that are not printable as the characters from U+0100 on. */
function tokenizer() {
  let next = 256;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const bytes = Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(isPrintable(byte) ? byte : next++),
  );
  const added = ['<|im_start|>', '<|im_end|>', '<tool_call>', '</tool_call>'];
  return {
    model: {
      vocab: Object.fromEntries([...bytes, 'th'].map((text, id) => [text, id])),
      merges: [['t', 'h']],
    },
    added_tokens: added.map((content, i) => ({ id: 257 + i, content, special: content.includes('|') })),
  };
}

export const SHARDS = ['model-1.safetensors', 'model-2.safetensors'];

/** The files by name. `padding` bytes make the second shard long enough to be fetched in pieces. */
export function tinyModel(padding = 0): Record<string, Buffer> {
  const names = Object.keys(SHAPES);
  const json = (value) => Buffer.from(JSON.stringify(value));
  const shardByTensor = Object.fromEntries(names.map((name, i) => [name, SHARDS[i < 5 ? 0 : 1]]));
  return {
    'config.json': json(CONFIG),
    'tokenizer.json': json(tokenizer()),
    'chat_template.jinja': Buffer.from('{% for message in messages %}{{ message.content }}{% endfor %}'),
    'model.safetensors.index.json': json({ weight_map: shardByTensor }),
    [SHARDS[0]]: safetensors(names.slice(0, 5)),
    [SHARDS[1]]: safetensors(names.slice(5), padding),
  };
}
