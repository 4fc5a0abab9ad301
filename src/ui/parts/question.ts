import { css, html, nothing } from 'lit';
import type { QuestionPart } from '../../agent/question.js';
import type { Ui } from '../context.js';
import { adopt } from '../controls.js';

const styles = css`
  .answers {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin: 0.6em 0 0.3em;
  }
  .answers .button {
    border-color: var(--_link);
    color: var(--_link);
    text-align: start;
    white-space: normal;
  }
`;

/** The choices of a question, until it is answered. A click sends the choice as the visitor's message. */
export function partView(ui: Ui, part: QuestionPart) {
  const parts = ui.state.messages.at(-1)?.parts;
  if (!parts?.includes(part)) return nothing;
  adopt(ui.root, styles);
  return html`<div class="answers" role="group" aria-label=${part.question}>
    ${part.choices.map((text) => html`<button class="button" part="choice" dir="auto" @click=${() => ui.draft.send(text)}>${text}</button>`)}
  </div>`;
}
