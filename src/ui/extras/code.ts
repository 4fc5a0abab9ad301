import { css, render } from 'lit';
import type { Ui } from '../context.js';
import { adopt, element } from '../controls.js';
import { copyButton } from '../copy.js';

const styles = css`
  .corner {
    position: absolute;
    top: 2px;
    right: 4px;
    font-size: 0.87em;
  }
  .hl-keyword {
    color: light-dark(#a21c8f, #f0a3e2);
  }
  .hl-string {
    color: light-dark(#0f6b3a, #8fd9a8);
  }
  .hl-comment {
    color: var(--_muted);
  }
  .hl-class,
  .hl-entity,
  .hl-property {
    color: light-dark(#1c55b8, #94bcff);
  }
`;

/** Gives a code block its copy button and its colours. */
export function enhanceCode(ui: Ui, wrapper: HTMLElement): void {
  const corner = wrapper.appendChild(element('corner'));
  const draw = () => render(button(), corner);
  const button = copyButton(ui, () => wrapper.querySelector('pre')!.textContent, draw);
  adopt(ui.root, styles);
  draw();
}
