/** Which settings cross from a `frame-src` host to its frame. Each one's `owner` decides. */
import { warnOnce } from '../shared/warn.js';
import type { JsonObject } from '../shared/values.js';
import { languageOf, type SettingsElement } from './properties.js';
import { readSettings, ROWS, type Given, type Parsed } from './settings.js';

const staysInFrame = (owner: string) => owner === 'agent' || owner === 'panel';

export function settingsForFrame(element: SettingsElement): JsonObject {
  const settings: Partial<Parsed> = { ...readSettings(element), lang: languageOf(element) };
  for (const [name, { owner }] of ROWS) {
    if (!staysInFrame(owner)) continue;
    if (element[name]) warnOnce(`With frame-src, ${name} has no effect here: set it in the framed page.`);
    delete settings[name];
  }
  // Functions, and the proxies that frameworks make, cannot be posted.
  return JSON.parse(JSON.stringify(settings)) as JsonObject;
}

export function withHostSettings(own: Parsed, fromHost: JsonObject): Parsed {
  const host = readSettings(fromHost as Given);
  const isUnset = (value: unknown) => !value || (Array.isArray(value) && !value.length);
  const taken = ROWS.filter(
    ([name, { owner }]) => owner === 'host' || (owner === 'either' && isUnset(own[name])),
  );
  return {
    ...own,
    ...Object.fromEntries(taken.map(([name]) => [name, host[name]])),
    user: [own.user, host.user].filter(Boolean).join('\n'),
    // The page is the host's, so only the host can open it to the model. The frame can narrow that.
    builtinTools: host.builtinTools?.filter((name) => own.builtinTools?.includes(name) ?? true),
    // The host can ask for less to be stored, and never for more.
    history: host.history === 'none' ? 'none' : own.history,
  };
}
