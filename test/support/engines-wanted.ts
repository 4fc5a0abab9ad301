const NAMES = ['chromium-native', 'chromium', 'chromium-150', 'firefox', 'webkit'] as const;
export type EngineName = (typeof NAMES)[number];

const setting = process.env.WEBMCP_BROWSERS || 'chromium-native,chromium,chromium-150';
const wanted: string[] = setting.toLowerCase().match(/[^\s,]+/g) ?? [];
const unknown = wanted.filter((name) => name !== 'all' && !NAMES.includes(name as EngineName));
if (unknown.length) throw new Error(`WEBMCP_BROWSERS names no engine: ${unknown.join(', ')}`);

/**
 * Every Chromium by default. `WEBMCP_BROWSERS=all` adds Firefox and WebKit, whose tests then fail if they are not
 * installed. `WEBMCP_BROWSERS=firefox,webkit` picks by name.
 */
export const isWanted = (name: EngineName) => wanted.includes('all') || wanted.includes(name);
