// Turns SmolLM3, as its makers publish it, into the GGUF file that llama.cpp reads.
import { createWriteStream } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { GGMLFileQuantizationType } from '@huggingface/gguf';
import { bool, float32, ggufBytes, int32s, sizeOf, string, strings, uint32 } from './gguf-file.js';
import { F32, Q8_0 } from './quantize.js';
import { listTensors, readValues } from './safetensors.js';

const TENSOR_NAMES = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  post_attention_layernorm: 'ffn_norm',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};
const TOKEN_TYPES = { normal: 1, control: 3, added: 4, unused: 5 };

function modelMetadata(config) {
  return {
    'general.architecture': string('smollm3'),
    'general.file_type': uint32(GGMLFileQuantizationType.Q8_0),
    'general.quantization_version': uint32(2),
    'smollm3.block_count': uint32(config.num_hidden_layers),
    'smollm3.context_length': uint32(config.max_position_embeddings),
    'smollm3.embedding_length': uint32(config.hidden_size),
    'smollm3.feed_forward_length': uint32(config.intermediate_size),
    'smollm3.attention.head_count': uint32(config.num_attention_heads),
    'smollm3.attention.head_count_kv': uint32(config.num_key_value_heads),
    'smollm3.attention.layer_norm_rms_epsilon': float32(config.rms_norm_eps),
    'smollm3.rope.freq_base': float32(config.rope_theta),
    'smollm3.vocab_size': uint32(config.vocab_size),
  };
}

function tokenizerMetadata(config, { model, added_tokens: added }) {
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPES.unused);
  for (const [text, id] of Object.entries(model.vocab)) {
    tokens[id] = text;
    types[id] = TOKEN_TYPES.normal;
  }
  for (const { id, content, special } of added) {
    tokens[id] = content;
    types[id] = special ? TOKEN_TYPES.control : TOKEN_TYPES.added;
  }
  return {
    'tokenizer.ggml.model': string('gpt2'),
    'tokenizer.ggml.pre': string('smaug-bpe'),
    'tokenizer.ggml.tokens': strings(tokens),
    'tokenizer.ggml.token_type': int32s(types),
    'tokenizer.ggml.merges': strings(model.merges.map((pair) => pair.join(' '))),
    'tokenizer.ggml.bos_token_id': uint32(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': uint32(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': bool(false),
  };
}

/** Transformers rotates each row of a head with the row half a head on. llama.cpp rotates neighbours. */
function interleaveRows(head, width) {
  const half = head.length / width / 2;
  const result = new Float32Array(head.length);
  for (let row = 0; row < half * 2; row++) {
    const target = row < half ? row * 2 : (row - half) * 2 + 1;
    result.set(head.subarray(row * width, (row + 1) * width), target * width);
  }
  return result;
}

function toGgufTensor(source, config) {
  const [, layer, part] = /^(?:model\.)?(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(source.name) ?? [];
  const kind = TENSOR_NAMES[part];
  if (!kind) throw new Error(`SmolLM3 has no tensor named ${source.name}.`);
  const { shape } = source;
  const width = shape.at(-1);
  const rowsPerHead = config.hidden_size / config.num_attention_heads;
  const isRotated = kind === 'attn_q' || kind === 'attn_k';
  return {
    name: `${layer ? `blk.${layer}.` : ''}${kind}.weight`,
    shape,
    type: shape.length === 1 ? F32 : Q8_0,
    // A head at a time, which also keeps memory low and lets the shop answer in between.
    async *read() {
      for await (const values of readValues(source, rowsPerHead * width)) {
        yield isRotated ? interleaveRows(values, width) : values;
      }
    },
  };
}

/** Converts the `shards` and settings in `folder`. `target` exists only once it is whole. */
export async function convertSmolLm3({ folder, shards, target, signal, onProgress }) {
  const read = (name) => readFile(join(folder, name), 'utf8');
  const config = JSON.parse(await read('config.json'));
  const metadata = {
    ...modelMetadata(config),
    ...tokenizerMetadata(config, JSON.parse(await read('tokenizer.json'))),
    'tokenizer.chat_template': string(await read('chat_template.jinja')),
  };
  const sources = await Promise.all(shards.map((shard) => listTensors(join(folder, shard))));
  const tensors = sources.flat().map((source) => toGgufTensor(source, config));
  const total = tensors.reduce((sum, tensor) => sum + sizeOf(tensor), 0);

  async function* reporting(chunks) {
    let done = 0;
    for await (const chunk of chunks) {
      onProgress({ done: Math.min((done += chunk.length), total), total });
      yield chunk;
    }
  }
  const partial = `${target}.partial`;
  try {
    await pipeline(reporting(ggufBytes(metadata, tensors)), createWriteStream(partial, { flush: true }), {
      signal,
    });
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
