import { css } from 'lit';

export const panelStyles = css`
  .content * {
    box-sizing: border-box;
    scrollbar-width: thin;
    scrollbar-color: #8888 #0000;
  }
  .content [hidden] {
    display: none !important;
  }
  :where(.content) :focus-visible {
    outline: 2px solid var(--_link);
    outline-offset: 1px;
  }
  :where(.content) button {
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  :where(.content) p {
    margin: 0;
  }
  .content:lang(th) {
    line-height: 1.7;
  }
  .translating {
    animation: appear 0s 0.6s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    contain: strict;
    clip-path: inset(50%);
    white-space: nowrap;
    user-select: none;
  }
  .header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: 56px;
    padding-inline: 16px 10px;
    border-bottom: 1px solid var(--_border);
  }
  .name {
    flex: 1;
    min-width: 0;
    margin: 0 8px;
  }
  .name .note {
    line-height: 1.1;
  }
  .name h2 {
    margin: 0;
    overflow: hidden;
    font-size: 1em;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .mark,
  .tool {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 2.3em;
    height: 2.3em;
    border-radius: 50%;
  }
  .mark {
    width: 1.9em;
    height: 1.9em;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .mark .icon {
    fill: currentColor;
    stroke: none;
  }
  .tool {
    color: var(--_muted);
  }
  @media (hover: hover) {
    .tool:hover,
    .button:hover {
      background: var(--_surface);
      color: var(--_fg);
    }
  }
  .tool[aria-pressed='true'] {
    background: var(--_border);
    color: var(--_link);
  }
  .button {
    flex: none;
    padding: 0.4em 1em;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_bg);
    color: var(--_fg);
    font-weight: 550;
  }
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  ::slotted([slot='footer']) {
    padding: 0 16px 10px;
  }
  .page {
    flex: 1;
    overflow: auto;
  }
  .callout {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    align-items: center;
    gap: 0.7em;
    padding: 0.7em 0.9em;
    border: 1px solid #0000;
    border-radius: calc(var(--_radius) * 0.6);
    background: var(--_surface);
    font-size: 0.93em;
  }
  .body > .callout {
    margin: 8px 12px 0;
  }
  .callout p {
    flex: 1 9em;
    overflow-wrap: anywhere;
  }
  .callout small {
    display: block;
    color: var(--_muted);
    font-size: 0.9em;
  }
  [part='error'] {
    background: color-mix(in srgb, var(--_danger) 8%, var(--_bg));
  }
  [part='error'] > .icon,
  .warning {
    color: var(--_danger);
  }
  .note {
    display: flex;
    align-items: center;
    color: var(--_muted);
    font-size: 0.85em;
  }
  @media (max-height: 90px) {
    .framed .body {
      display: none;
    }
  }
  @media (forced-colors: active) {
    .tool[aria-pressed='true'] {
      border: 2px solid;
    }
  }
`;
