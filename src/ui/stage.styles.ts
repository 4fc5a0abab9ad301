import { css } from 'lit';

// The log is out of flow and strictly contained, so that streamed text lays out nothing around it.
export const stageStyles = css`
  .stage {
    position: relative;
    flex: 1;
    container-type: size;
  }
  .log {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column-reverse;
    overflow: hidden auto;
    overscroll-behavior: contain;
    contain: strict;
    background: var(--_bg);
    outline-offset: -2px;
  }
  .inline .log {
    overscroll-behavior: auto;
  }
  .welcome,
  .transcript {
    flex: 1 0 auto;
    padding: 12px max(16px, 50% - 24em);
    overflow-wrap: anywhere;
  }
  .welcome:not([hidden]) {
    display: grid;
    align-content: end;
  }
  .number {
    white-space: nowrap;
  }
  .empty {
    display: grid;
    justify-items: start;
    gap: 8px;
    padding: 4px;
  }
  .empty .mark {
    font-size: 1.6em;
  }
  [part='greeting'] {
    margin: 6px 0 10px;
    font-size: 1.4em;
    font-weight: 600;
    line-height: 1.35;
    text-wrap: balance;
  }
  [part='suggestion'] {
    padding: 0.5em 1em;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    text-align: start;
  }
  [part='suggestion']:hover {
    border-color: var(--_link);
    background: var(--_surface);
  }
`;
