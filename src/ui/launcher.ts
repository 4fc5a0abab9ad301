import { css } from '@lit/reactive-element';
import type { LauncherCommands, LauncherState } from './contract.js';

// Model-written. They are here, not with the other texts, because the launcher shows before those load.
const LABELS: Record<string, string> = {
  ar: 'المساعد',
  de: 'Assistent',
  es: 'Asistente',
  fa: 'دستیار',
  ja: 'アシスタント',
  pt: 'Assistente',
  th: 'ผู้ช่วย',
  vi: 'Trợ lý',
  zh: '助手',
};

export const primaryLanguage = (lang: string): string => lang.trim().toLowerCase().split(/[-_]/)[0]!;

/** English and French share the fallback. */
export const launcherLabel = ({
  lang,
  strings,
  heading,
}: Pick<LauncherState, 'lang' | 'strings' | 'heading'>): string =>
  strings?.launcher ?? (heading || LABELS[primaryLanguage(lang)] || 'Assistant');

// Text on the accent is black or white, split at the luminance where both have a contrast above 4.5.
export const launcherStyles = css`
  :host {
    display: contents;
    --_accent: var(--webmcp-chat-accent, #3558e6);
    --_on-accent: var(--webmcp-chat-on-accent, #fff);
    --_size: var(--webmcp-chat-launcher-size, 56px);
    --_bottom: var(--webmcp-chat-bottom, 20px);
    --_sides: var(--webmcp-chat-start, auto) var(--webmcp-chat-end, 20px);
  }
  @supports (color: color(from red xyz calc(y * 2) y y)) {
    :host {
      --_k: clamp(0, (0.179 - r * 0.2126 - g * 0.7152 - b * 0.0722) * 1e5, 1);
      --_on-accent: var(--webmcp-chat-on-accent, color(from var(--_accent) srgb-linear var(--_k) var(--_k) var(--_k)));
    }
  }
  :host([mode='inline' i]) {
    display: block;
    height: 100%;
  }
  :host([hidden]) {
    display: none;
  }
  .launcher {
    all: initial;
    position: fixed;
    bottom: var(--_bottom);
    margin-bottom: env(safe-area-inset-bottom);
    inset-inline: var(--_sides);
    display: grid;
    place-items: center;
    box-sizing: border-box;
    width: var(--_size);
    height: var(--_size);
    border: 1px solid #0000;
    border-radius: 50%;
    background: var(--_accent);
    color: var(--_on-accent);
    box-shadow: 0 6px 20px #0004;
    cursor: pointer;
    outline: revert;
    outline-offset: 3px;
  }
  .launcher svg {
    width: 50%;
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .launcher[aria-busy='true'] {
    opacity: 0.7;
  }
  @media print {
    .launcher {
      display: none;
    }
  }
  [part='unread'] {
    position: absolute;
    top: 0;
    right: 0;
    border: 6px solid #e5384f;
    border-radius: 50%;
    box-shadow: 0 0 0 2px #fff;
  }
`;

const ICONS = {
  failed: 'M20 12a8 8 0 1 1-3-6.2L20 9m0-5v5h-5',
  open: 'm6 9 6 6 6-6',
  closed: 'M8 20A9 9 0 1 0 4 16l-1 5zM8 12h0m4 0h0m4 0h0',
};

const svgElement = (name: string) => document.createElementNS('http://www.w3.org/2000/svg', name);

/**
 * Returns the function that draws the launcher, or removes it if given no state. It uses no templates, so a
 * page whose panel stays closed does not load Lit's renderer.
 */
export function mountLauncher(root: ParentNode, { toggle, intend }: LauncherCommands) {
  const button = Object.assign(document.createElement('button'), {
    className: 'launcher',
    part: 'launcher',
    popover: 'manual',
    onclick: toggle,
    onpointerenter: intend,
    onfocus: intend,
  });
  const slot = button.appendChild(Object.assign(document.createElement('slot'), { name: 'launcher-icon' }));
  const dot = button.appendChild(Object.assign(document.createElement('i'), { part: 'unread' }));
  const svg = slot.appendChild(svgElement('svg'));
  const path = svg.appendChild(svgElement('path'));
  svg.setAttribute('viewBox', '0 0 24 24');

  return function draw(state?: LauncherState): void {
    if (!state) return button.remove();
    const look = state.loading === 'failed' ? 'failed' : state.open ? 'open' : 'closed';
    button.ariaLabel = launcherLabel(state) + (state.unread ? ' (1)' : '');
    button.ariaExpanded = `${look === 'open'}`;
    button.ariaBusy = `${state.loading === 'busy'}`;
    dot.hidden = !state.unread;
    path.setAttribute('d', ICONS[look]);
    if (!button.parentNode) root.prepend(button);
    // A popover leaves the top layer whenever it leaves the document.
    if (button.isConnected) button.togglePopover?.(true);
  };
}
