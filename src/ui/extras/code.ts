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
    color: color-mix(in oklab, #d81fbc 62%, var(--_fg));
  }
  .hl-string {
    color: color-mix(in oklab, #0a9e4e 62%, var(--_fg));
  }
  .hl-comment {
    color: var(--_muted);
  }
  .hl-class,
  .hl-entity,
  .hl-property {
    color: color-mix(in oklab, #2a76ff 62%, var(--_fg));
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
