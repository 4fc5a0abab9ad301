import type { Ui } from './context.js';
import type { PanelState } from './contract.js';

/** After one of these, a backend has said where it stopped. */
const REFUSALS: unknown[] = ['setup', 'auth', 'rate-limit', 'quota', 'overflow'];

/** Why the turn is not going on, in the visitor's words. */
export function holdUp({ turn, retry }: PanelState, t: Ui['t']): string {
  const kind = turn?.state === 'failed' ? turn.failure.kind : retry?.kind;
  const doubt = turn?.inDoubt && !retry && !REFUSALS.includes(kind) ? ` ${t.mayHaveActed}` : '';
  if (kind) return kind === 'offline' ? t.offline : (t[`error.${kind}`] ?? t['error.server']) + doubt;
  return turn?.state === 'paused' ? t.paused + doubt : '';
}
