import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { readEnvFile } from '../../dist/lib/server/env-file.js';

/** One of the local model's variables, from the environment or else from `.env`. */
export const setting = (name) =>
  process.env[name]?.trim() || (existsSync('.env') ? readEnvFile('.env', new Set([name]))[name] : undefined);

/** A variable that holds a path. No shell expands a `~` in a .env file. */
export function pathSetting(name) {
  const path = setting(name);
  return path ? resolve(path.replace(/^~(?=[/\\])/, homedir)) : undefined;
}

/** Read from the environment alone, as node-llama-cpp reads it. */
export const hubUrl = () => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
