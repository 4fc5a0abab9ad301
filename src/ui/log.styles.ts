import { css } from 'lit';

// Two things keep a frame cheap while the reader follows a stream, and both act above the visible part of the log.
// The rows grow in steps, because Chromium revisits every box whenever a reversed column's height changes. And they
// are clipped, or it would paint several screens of them.
export const logStyles = css`
  .following {
    align-content: end;
    height: calc-size(auto, size + clamp(0px, (size - 100cqh) * 100, mod(-1 * size, 600px)));
    clip-path: inset(calc(100% - 100cqh - 400px) -16px -16px);
  }
  .row {
    position: relative;
    padding: 4px 0;
  }
  .row.user {
    display: flex;
    flex-flow: row-reverse wrap;
    align-items: center;
    gap: 4px;
    padding: 8px 0;
  }
  .bubble {
    max-width: calc(100% - 3em);
    padding: 0.5em 0.95em;
    border: 1px solid #0000;
    border-radius: calc(var(--_radius) * 0.9);
    background: var(--_accent);
    color: var(--_on-accent);
    white-space: pre-wrap;
  }
  .unformatted {
    white-space: pre-wrap;
  }
  .restored {
    animation: wait 0.6s step-end;
  }
  .queued .bubble {
    border: 1px dashed var(--_muted);
    background: none;
    color: inherit;
  }
  .queued .note {
    justify-content: end;
    width: 100%;
  }
  .actions {
    display: flex;
    font-size: 0.87em;
  }
  .assistant .actions {
    margin-inline: -0.5em;
  }
  [part~='down'] .icon {
    rotate: 180deg;
  }
  @media (hover: hover) {
    .row:not(:hover, :focus-within, .assistant:last-child) .actions {
      opacity: 0;
    }
  }
  .fold {
    display: flex;
    align-items: center;
    gap: 0.4em;
    max-width: 100%;
    padding: 0.3em 0;
    color: var(--_muted);
    font-size: 0.9em;
  }
  .log [aria-expanded='true'] > .icon:last-child {
    rotate: 180deg;
  }
  .thoughts {
    margin-bottom: 0.6em;
    padding-inline-start: 0.9em;
    border-inline-start: 2px solid var(--_border);
    color: var(--_muted);
    font-size: 0.9em;
  }
  [part='earlier'] {
    display: block;
    margin: 0 auto 8px;
    font-size: 0.87em;
  }
  .tool[part='latest'] {
    position: absolute;
    bottom: 10px;
    left: calc(50% - 1.15em);
    border: 1px solid var(--_border);
    background: var(--_bg);
    box-shadow: 0 2px 10px #0003;
  }
  .author {
    color: var(--_link);
    font-size: 0.87em;
    font-weight: 600;
  }
  .dots {
    display: flex;
    gap: 5px;
    padding: 10px 2px;
  }
  .slow {
    animation: wait 20s step-end;
  }
  @keyframes wait {
    from {
      visibility: hidden;
      content-visibility: hidden;
      height: 0;
    }
  }
  .button[part='latest'] {
    position: absolute;
    bottom: 10px;
    left: 50%;
    translate: -50%;
    width: max-content;
    max-width: 90%;
    border-color: #0000;
    background: var(--_accent);
    color: var(--_on-accent);
    box-shadow: 0 2px 10px #0003;
  }
  .dots i {
    border: 3px solid var(--_muted);
    border-radius: 50%;
  }
  @media (prefers-reduced-motion: no-preference) {
    .dots i {
      animation: appear 0.6s infinite alternate;
    }
    .dots i + i {
      animation-delay: -0.2s;
    }
    .dots i + i + i {
      animation-delay: -0.4s;
    }
  }
`;
