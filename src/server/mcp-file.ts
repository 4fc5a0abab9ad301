import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isObject, messageOf } from '../shared/values.js';
import { CliError } from '../shared/cli-error.js';
import type { Env } from './env.js';
import type { ChatHandlerOptions } from './options.js';

/** The `mcpServers` of a JSON file, with each `${NAME}` replaced by that variable. */
export function readMcpFile(path: string, env: Env): ChatHandlerOptions['mcpServers'] {
  const expand = (text: string) =>
    text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const value = env[name] || fallback;
      if (value === undefined) throw new CliError(`${path} uses \${${name}}, which is not set.`);
      return value;
    });
  const text = legacyHookDecode(readFileSync(path));
  let file: unknown;
  try {
    file = JSON.parse(text, (_, value: unknown) => (typeof value === 'string' ? expand(value) : value));
  } catch (error) {
    if (error instanceof CliError) throw error;
    // The rest of the parser's message can quote a secret.
    throw new CliError(`${path} is not valid JSON${/ at position.*/.exec(messageOf(error))?.[0] ?? ''}.`);
  }
  if (!isObject(file) || !isObject(file.mcpServers))
    throw new CliError(`${path} must hold an object such as {"mcpServers": {"shop": {…}}}.`);
  // `createChatHandler` checks every value.
  return file.mcpServers as unknown as ChatHandlerOptions['mcpServers'];
}
