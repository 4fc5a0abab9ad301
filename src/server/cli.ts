#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { CliError } from '../shared/cli-error.js';
import { copy } from './copy.js';
import { LIMIT_VARIABLES } from './env.js';
import { PROVIDER_NAMES } from './upstream/presets.js';

const HELP = `Usage:
  webmcp-chat serve [options]   Run the relay. Its health check is GET /health.
  webmcp-chat copy <folder>     Copy the browser files to a folder of your site.
  webmcp-chat index <site>      Write a search index of a folder or URL. See index --help.

Options:
  -p, --port <number>     Default: PORT, or 8787
      --host <address>    Default: RELAY_HOST, or 127.0.0.1. In a container, use 0.0.0.0
      --env <file>        Default: .env, if there is one
      --mcp <file>        A JSON file of mcpServers, each with the tools that visitors may call
  -h, --help
  -v, --version

Settings, from the environment or the file:
  OPENAI_API_KEY          Your provider's key
  OPENAI_MODEL            Required
  OPENAI_BASE_URL         Any OpenAI-compatible server (or OPENAI_API_BASE)
  RELAY_PROVIDER          ${PROVIDER_NAMES.join(', ')}
  RELAY_API               chat, responses or messages
  RELAY_INSTRUCTIONS      The system message
  RELAY_ALLOWED_ORIGINS   Such as https://example.com, separated by commas or spaces
  RELAY_TRUST_PROXY       How many proxies are in front, or a header such as x-real-ip. Default: private ones
  RELAY_TRACING           true for OpenTelemetry spans, or content to include messages
  RELAY_PRICES            For a million tokens, such as {"input":2,"output":8}
  RELAY_EXTRA_BODY        JSON to add to each request to the provider
  RELAY_EXTRA_HEADERS     JSON of headers to add to it
  REDIS_URL               Shares the limits between copies

Limits, with their defaults:
${LIMIT_VARIABLES.map(({ variable, fallback }) => `  ${variable.padEnd(34)}${fallback}`).join('\n')}`;

async function main(): Promise<void> {
  if (process.argv[2] === 'index')
    return (await import('../indexer/command.js')).indexCommand(process.argv.slice(3));
  const { values: flags, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: 'string', short: 'p' },
      host: { type: 'string' },
      // Node takes `--env-file` for itself, even after the script's name.
      env: { type: 'string' },
      mcp: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    },
  });
  const [command = 'help', ...rest] = positionals;
  if (flags.version) {
    const manifest = readFileSync(new URL('../../../package.json', import.meta.url), 'utf8');
    console.log((JSON.parse(manifest) as { version: string }).version);
  } else if (flags.help || command === 'help') {
    console.log(HELP);
  } else if (command === 'copy') {
    if (!rest[0] || rest.length > 1)
      throw new CliError('Name one folder: webmcp-chat copy public/webmcp-chat');
    copy(rest[0]);
  } else if (command === 'serve') {
    if (rest.length > 0)
      throw new CliError(`serve takes only options, not "${rest[0]}". See webmcp-chat --help.`);
    await (await import('./serve.js')).serve(flags);
    process.exit();
  } else {
    throw new CliError(
      `There is no command "${command}". Use serve, copy or index, or see webmcp-chat --help.`,
    );
  }
}

try {
  await main();
} catch (error) {
  // Node's own errors, such as a missing file or an unknown option, have a code and a message that says enough.
  const expected = error instanceof CliError || (error instanceof Error && 'code' in error);
  console.error(expected ? `webmcp-chat: ${error.message}` : error);
  process.exit(1);
}
