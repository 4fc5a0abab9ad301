import type { Execution } from '../../agent/source.js';
import { writeReturned } from '../../shared/returned-value.js';
import { readResult } from './result.js';

/** The result of a tool that returned this value. */
export async function readValue(value: unknown): Promise<Execution> {
  const written = await writeReturned(value);
  return typeof written === 'string' ? readResult(written) : { type: 'threw', message: written.message };
}
