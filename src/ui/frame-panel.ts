import { css, html, nothing, render } from 'lit';
import type { FramePanelState, View } from './contract.js';
import { adopt, CLOSE, element, focus, icon } from './controls.js';
import { mountShell } from './shell.js';

const styles = css`
  .content > iframe {
    flex: 1;
    width: 100%;
    min-height: 0;
    border: 0;
  }
  .leave button {
    position: absolute;
    top: calc(10px + env(safe-area-inset-top));
    inset-inline-end: 10px;
    display: grid;
    place-items: center;
    width: 44px;
    height: 44px;
    border: 1px solid var(--_border);
    border-radius: 50%;
    background: var(--_bg);
    color: var(--_fg);
    font: inherit;
  }
`;

/** The panel's shell around an iframe in which the chat runs. */
export function mountFramePanel(
  root: ShadowRoot,
  iframe: HTMLIFrameElement,
  commands: { close(): void; lower(lowered: boolean): void },
): View<FramePanelState> {
  const shell = mountShell(root, {
    close: () => commands.close(),
    lower: (lowered) => commands.lower(lowered),
    enter: () => focus(iframe),
  });
  adopt(root, styles);
  const leave = element('leave');
  shell.content.append(iframe, leave);
  return {
    update(state) {
      iframe.title = state.label;
      // The host has none of the panel's texts, so its buttons are disclosure buttons named after the chat.
      render(
        state.mode === 'floating' && state.hasTurn === undefined
          ? html`<button part="close" aria-label=${state.label} aria-expanded="true" @click=${() => commands.close()}>${icon(CLOSE)}</button>`
          : nothing,
        leave,
      );
      shell.update({ ...state, handleLabel: state.label });
    },
    dispose: shell.dispose,
  };
}
