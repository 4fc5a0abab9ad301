import { css } from 'lit';

export const callStyles = css`
  .run {
    display: grid;
    grid-template-columns: 100%;
    gap: 6px;
    margin: 4px 0;
    font-size: 0.93em;
  }
  .call,
  .run > .head {
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.6);
  }
  .top,
  .head {
    display: flex;
    align-items: center;
  }
  .head {
    flex: 1;
    gap: 0.55em;
    min-width: 0;
    padding: 0.5em 0.75em;
    border-radius: calc(var(--_radius) * 0.6);
    text-align: start;
  }
  .title,
  .names {
    flex: 1;
  }
  .title {
    font-weight: 550;
  }
  .title small {
    display: block;
    font-weight: 400;
  }
  .names {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .head .icon,
  .title small,
  .names,
  .state,
  .why,
  .details dt {
    color: var(--_muted);
  }
  .state,
  .top .button {
    font-size: 0.9em;
  }
  .top .button {
    margin-inline-end: 6px;
    padding: 0.2em 0.8em;
  }
  :is([data-state='failed'], [data-state='outcome-unknown']) .head :is(.state, .icon:first-child) {
    color: var(--_danger);
  }
  .call[data-state='awaiting-approval'] {
    padding: 4px;
    border-color: var(--_link);
    box-shadow: 0 4px 16px -6px #0003;
  }
  [data-state='awaiting-approval'] .head {
    position: sticky;
    top: 0;
    z-index: 1;
    border-radius: 0;
    background: var(--_bg);
    padding-bottom: 0.1em;
    font-size: 1.07em;
  }
  .details {
    display: grid;
    grid-template-columns: 100%;
    gap: 0.6em;
    padding: 0 0.8em 0.7em;
  }
  .details :is(dl, dd, ul, pre) {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .details > :is(dl, ul, pre, .value) {
    padding: 0.5em 0.75em;
    border-radius: 8px;
    background: var(--_surface);
  }
  .details dl > div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.75em;
    padding: 0.1em 0;
  }
  .details dt {
    width: 34%;
  }
  .details dd {
    flex: 1;
  }
  .details dd:has(dl),
  .details li > ul {
    flex-basis: 100%;
    padding-inline-start: 0.75em;
    border-inline-start: 2px solid var(--_border);
  }
  .details li + li {
    margin-top: 0.3em;
    padding-top: 0.3em;
    border-top: 1px solid var(--_border);
  }
  .value,
  .details pre {
    white-space: pre-wrap;
  }
  .details pre {
    max-height: 16em;
    overflow: auto;
    font: 0.87em / 1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  .call mark {
    margin: 0 1px;
    padding: 0 3px;
    border: 1px solid;
    border-radius: 4px;
    background: none;
    color: var(--_danger);
    font-size: 0.8em;
    white-space: nowrap;
  }
  .caution {
    display: flex;
    gap: 0.5em;
    padding: 0.5em 0.75em;
    border-radius: 8px;
    background: color-mix(in srgb, var(--_danger) 9%, var(--_bg));
  }
  .caution .icon {
    margin-top: 0.1em;
    color: var(--_danger);
  }
  div.details:not(:has(*)) {
    display: none;
  }
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    padding-top: 2px;
  }
  .choices .button {
    flex: 1;
  }
  .choices [part='approve-always'] {
    flex-basis: 100%;
    margin-bottom: -4px;
    padding: 0.25em;
    border-color: #0000;
    color: var(--_muted);
    font-weight: 400;
  }
  .choices [part='approve'],
  .run > [part='approve-all'] {
    border-color: #0000;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .custom {
    padding: 0 0.75em 0.75em;
    overflow: auto;
  }
  .spinner {
    flex: none;
    width: 1.05em;
    height: 1.05em;
    margin: 0.1em;
    border: 2px solid var(--_border);
    border-top-color: var(--_link);
    border-radius: 50%;
  }
  @media (prefers-reduced-motion: no-preference) {
    :not([data-state='queued']) > .top .spinner {
      animation: spin 0.9s linear infinite;
    }
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
`;
