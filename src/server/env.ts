import { existsSync } from 'node:fs';
import { CliError } from '../shared/cli-error.js';
import { keepOneAccount } from './env-account.js';
import { readEnvFile } from './env-file.js';
import { DEFAULT_LIMITS, type ChatHandlerOptions } from './options.js';
import { SettingError } from './settings.js';

export type Env = Record<string, string | undefined>;

const limitVariable = (name: string) => `RELAY_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
export const LIMIT_VARIABLES = Object.entries(DEFAULT_LIMITS).map(([name, fallback]) => ({
  name,
  variable: limitVariable(name),
  fallback,
}));

/** Each option's variable. */
const VARIABLES: Record<string, string> = {
  apiKey: 'OPENAI_API_KEY',
  model: 'OPENAI_MODEL',
  baseURL: 'OPENAI_BASE_URL',
  provider: 'RELAY_PROVIDER',
  api: 'RELAY_API',
  instructions: 'RELAY_INSTRUCTIONS',
  allowedOrigins: 'RELAY_ALLOWED_ORIGINS',
  trustProxy: 'RELAY_TRUST_PROXY',
  tracing: 'RELAY_TRACING',
  prices: 'RELAY_PRICES',
  extraBody: 'RELAY_EXTRA_BODY',
  extraHeaders: 'RELAY_EXTRA_HEADERS',
};
const JSON_OPTIONS = ['prices', 'extraBody', 'extraHeaders'];
const KNOWN = new Set([
  ...Object.values(VARIABLES),
  ...LIMIT_VARIABLES.map(({ variable }) => variable),
  'RELAY_HOST',
  'PORT',
  'REDIS_URL',
]);

/** Runs `read`. If it refuses a setting, the error names the environment variable in place of the option. */
export function namingVariables<T>(read: () => T, mcpFile?: string): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const [option = '', part = ''] = error.setting.split('.');
    if (option === 'mcpServers') throw new CliError(`In ${mcpFile}, ${error.setting} ${error.problem}`);
    const variable =
      option === 'limits' ? limitVariable(part) : `${VARIABLES[option]}${part && ` (${part})`}`;
    const problem = error.problem.replace(/\b(apiKey|baseURL)\b/g, (name) => VARIABLES[name]!);
    throw new CliError(`${variable} ${problem} Set it in .env or in the environment.`);
  }
}

/** The relay's own variables, trimmed. Older clients call the base URL OPENAI_API_BASE. */
const relayVariables = (env: Env): Env =>
  Object.fromEntries(
    Object.entries({ ...env, OPENAI_BASE_URL: env.OPENAI_BASE_URL || env.OPENAI_API_BASE }).flatMap(
      ([name, value]) => (KNOWN.has(name) && value?.trim() ? [[name, value.trim()]] : []),
    ),
  );

const envPath = (given: string | undefined) => given || (existsSync('.env') ? '.env' : undefined);

/** Every variable, and not only the relay's own. */
export function allVariables(path: string | undefined, processEnv: Env): Env {
  const found = envPath(path);
  return { ...(found && readEnvFile(found, new Set())), ...processEnv };
}

/** The relay's variables from the file and from the process, which overrides the file. */
export function loadEnv(path: string | undefined, processEnv: Env): Env {
  const found = envPath(path);
  const file = found ? fromFile(found) : {};
  const shell = relayVariables(processEnv);
  keepOneAccount(file, shell);
  for (const name in shell) {
    if (name in file && file[name] !== shell[name])
      console.warn(`${name} from the environment overrides the file's.`);
  }
  return { ...file, ...shell };
}

function fromFile(path: string): Env {
  const env = readEnvFile(path, new Set([...KNOWN, 'OPENAI_API_BASE']));
  const unknown = Object.keys(env).find((name) => name.startsWith('RELAY_') && !KNOWN.has(name));
  if (unknown) throw new CliError(`${unknown} in ${path} is not a known setting. See webmcp-chat --help.`);
  return relayVariables(env);
}

export function optionsFrom(env: Env): ChatHandlerOptions {
  const options = Object.entries(VARIABLES).map(([option, variable]) => {
    const text = env[variable];
    return [option, text && JSON_OPTIONS.includes(option) ? parseJson(text, variable) : text];
  });
  const limits = LIMIT_VARIABLES.map(({ name, variable }) => [
    name,
    env[variable] && parseLimit(env[variable]),
  ]);
  // `createChatHandler` checks every value.
  return { ...Object.fromEntries(options), limits: Object.fromEntries(limits) } as ChatHandlerOptions;
}

/** Digits may be in groups of three. "1.000" could be either number, and is refused. */
function parseLimit(text: string): number {
  if (/^(infinity|unlimited)$/i.test(text)) return Infinity;
  return /^(\d+|\d{1,3}([,_ ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : NaN;
}

function parseJson(text: string, variable: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new CliError(`${variable} must be a JSON object.`);
  }
}
