import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { resolveModel } from '../../demo/local-model/model-file.js';
import { findLiteLlm, findLlamaServer } from './programs.js';
import { mendTemplate } from './smollm3-template.js';

const HOST = '127.0.0.1';
const MODEL = 'local';
/** Lists that LiteLLM would fetch from the internet, though it ships with copies. */
const BUNDLED = [
  'MODEL_COST_MAP',
  'ANTHROPIC_BETA_HEADERS',
  'AUTOROUTER_PRESETS',
  'BLOG_POSTS',
  'POLICY_TEMPLATES',
];

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return String(port);
}

/** Starts a server on loopback, and waits until its `health` path answers. */
async function startServer(program: string, args: string[], health: string, env = {}) {
  const port = await freePort();
  const origin = `http://${HOST}:${port}`;
  const child = spawn(program, [...args, '--host', HOST, '--port', port], {
    env: { ...process.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  await once(child, 'spawn');
  const closed = once(child, 'close');

  while (!(await fetch(origin + health).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${program} ended early:\n${output}`);
    await sleep(500);
  }
  return {
    baseURL: `${origin}/v1`,
    pid: child.pid,
    async close() {
      child.kill();
      await closed;
    },
  };
}

async function templateOptions(path: string) {
  // Installed with the engine, which `resolveModel` has seen to.
  const { readGgufFileInfo } =
    await import('../../demo/local-model/node_modules/node-llama-cpp/dist/index.js');
  const { general, tokenizer } = (await readGgufFileInfo(path)).metadata;
  return general.architecture === 'smollm3' ? ['--chat-template', mendTemplate(tokenizer.chat_template)] : [];
}

export async function startLlamaServer() {
  const threads = process.env.LOCAL_MODEL_THREADS?.trim() || '-1';
  const options = `--jinja --temp 0 --ctx-size 4096 --parallel 1 --threads ${threads} --alias ${MODEL}`;
  const path = await resolveModel();
  const args = ['--model', path, ...options.split(' '), ...(await templateOptions(path))];
  return { ...(await startServer(findLlamaServer(), args, '/health')), model: MODEL };
}

export async function startLiteLlm(upstream: { baseURL: string; model: string }) {
  const model = `openai/${upstream.model}`;
  const apiKey = `sk-${randomUUID()}`;
  const args = ['--model', model, '--api_base', upstream.baseURL, '--telemetry', 'False'];
  const server = await startServer(findLiteLlm(), args, '/health/liveliness', {
    ...Object.fromEntries(BUNDLED.map((name) => [`LITELLM_LOCAL_${name}`, 'True'])),
    LITELLM_MASTER_KEY: apiKey,
    LITELLM_TELEMETRY_DISABLED: 'true',
    // In this mode it reads no .env, which may hold a real key.
    LITELLM_MODE: 'PRODUCTION',
    OPENAI_API_KEY: 'none',
  });
  return { ...server, model, apiKey };
}
