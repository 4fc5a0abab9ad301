import { html, nothing, render } from 'lit';
import { isSettled, type ToolCall } from '../../agent/conversation.js';
import { statusOf } from '../../agent/outcomes.js';
import { isMedia, withMedia } from '../../shared/media.js';
import type { Ui } from '../context.js';
import type { Renderer, RendererPair } from '../contract.js';
import { ALERT, DOWN, element, icon, textButton } from '../controls.js';
import { copyButton } from '../copy.js';
import { resultPartsView } from '../parts/index.js';
import { enCalls } from '../texts/en-calls.js';
import { fill } from '../texts/index.js';
import { titleOf, titleView } from './title.js';
import { argumentsView, jsonOrText, rawView, resultView } from './values.js';

/** A finished call gets no tick: all that is known is that the tool answered. */
export const BOLT = 'M13 3 5 14h6l-1 7 8-11h-6z';
const SHIELD = 'm12 3 8 3v6q0 6-8 9-8-3-8-9V6z';
const BARRED = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M6 6l12 12';
const ICONS: Partial<Record<ToolCall['state'], string>> = {
  'awaiting-approval': SHIELD,
  done: BOLT,
  failed: ALERT,
  'outcome-unknown': ALERT,
  denied: BARRED,
  cancelled: BARRED,
};

/** The second click of a double click would land on whatever card took this one's place. */
export const singleClick = (act: () => unknown) => (event: MouseEvent) => event.detail < 2 && act();

export type Card = ReturnType<typeof createCard>;

/** One call. Its arguments and result are not touched until the visitor opens it. */
export function createCard(ui: Ui) {
  const card = element('call');
  let call: ToolCall;
  let texts: Ui['t'];
  let open = false;
  let raw = false;
  /** It can be allowed together with an earlier call, so its arguments are in view. */
  let isInBatch = false;
  /** The module that draws one of its parts has not arrived. */
  let lacksView = false;
  let renderer: Renderer | undefined;
  let custom: ReturnType<Renderer>;

  card.part.add('tool-call');
  card.role = 'group';

  const toggle = (change: () => void) => () => {
    change();
    paint();
  };

  const locale = ({ yes, no }: typeof enCalls) => ({ yes, no, lang: ui.state.lang, dir: ui.state.dir });

  const media = () => (isSettled(call) && call.parts?.filter(isMedia)) || [];
  const rawText = () =>
    `${call.tool?.name ?? call.name}(${call.arguments})${isSettled(call) && call.result ? `\n\n${call.result}` : ''}`;
  const copy = copyButton(ui, () => withMedia(rawText(), media()), paint);

  const inputView = (t: typeof enCalls) =>
    call.input && Object.keys(call.input).length ? argumentsView(call.input, locale(t)) : nothing;

  function detailsView(t: typeof enCalls) {
    const result = isSettled(call) && call.result;
    return html`<div class="details">
      ${inputView(t)}
      ${result ? html`<p class="note">${t.result}</p>${resultView(result, locale(t))}` : nothing}
      <button class="fold" part="raw" aria-expanded=${raw} @click=${toggle(() => (raw = !raw))}>${t.raw}${icon(DOWN)}</button>
      ${raw ? rawView(rawText(), t.rawCut, copy()) : nothing}
    </div>`;
  }

  function paint() {
    const t = { ...enCalls, ...ui.t };
    const { id, state, tool } = call;
    const { dispatch } = ui;
    const path = ICONS[state];
    const status = t[`call.${statusOf(call)}`];
    const approve = (always: boolean) => singleClick(() => dispatch({ type: 'approve', callId: id, always }));
    const label = html`${path ? icon(path) : html`<i class="spinner"></i>`}
      <span class="title">${titleView(tool ?? call)}${tool?.foreign ? html`<small>${fill(t.from, { origin: tool.origin }, ui.state.lang)}</small>` : nothing}</span>`;
    const hint =
      state === 'outcome-unknown' ? t.mayHaveHappened : call.state === 'running' && call.draft && t.checkForm;

    const parts = isSettled(call) && !custom ? resultPartsView(ui, call.parts) : [];
    lacksView = parts.includes(undefined);

    card.dataset.state = state;
    card.ariaLabel = `${titleOf(call.tool ?? call)}: ${status}`;
    // The status is set as a property, which still works after a page translator has replaced its text node.
    render(
      call.state === 'awaiting-approval'
        ? html`<div class="head">${label}</div>
            <div class="details">
              ${call.reason === 'untrusted' ? nothing : html`<p class="why">${t[`ask.${call.reason}`]}</p>`}
              ${call.afterUntrusted || call.reason === 'untrusted' ? html`<p class="caution">${icon(ALERT)}${t['ask.untrusted']}</p>` : nothing}
              ${custom ? html`<div part="tool-preview">${custom}</div>` : nothing}${inputView(t)}
              <div class="choices">
                ${textButton('approve', t.approve, approve(false))}
                ${textButton('deny', t.deny, () => dispatch({ type: 'deny', callId: id }))}
                ${call.canAlways ? textButton('approve-always', t.approveAlways, approve(true)) : nothing}
              </div>
            </div>`
        : html`<div class="top">
              <button class="head" aria-expanded=${open} @click=${toggle(() => (open = !open))}>${label}<span class="state" .textContent=${status}></span>${icon(DOWN)}</button>
              ${(state === 'running' && !tool?.backend) || state === 'queued' ? textButton('cancel', t.cancel, () => dispatch({ type: 'cancel', callId: id })) : nothing}
            </div>
            ${hint ? html`<p class="details">${hint}</p>` : nothing}${open ? detailsView(t) : isInBatch ? html`<div class="details">${inputView(t)}</div>` : nothing}
            ${parts}
            ${custom ? html`<div class="custom" part="tool-result">${custom}</div>` : nothing}`,
      card,
    );
    return hint;
  }

  function draw(next: ToolCall, inBatch: boolean) {
    const { renderers } = ui.state;
    const name = next.tool?.name ?? '';
    const given = renderers && Object.hasOwn(renderers, name) ? renderers[name] : undefined;
    const { result, approval }: RendererPair =
      typeof given === 'function' ? { result: given } : (given ?? {});
    const isAsking =
      !!next.input && (next.state === 'awaiting-approval' || (inBatch && next.state === 'queued'));
    const wanted = next.state === 'done' ? result : isAsking ? approval : undefined;
    if (next === call && texts === ui.t && wanted === renderer && inBatch === isInBatch && !lacksView) return;
    isInBatch = inBatch;
    const entered = next.state !== call?.state;
    const live = !!call || !isSettled(next);
    call = next;
    texts = ui.t;
    if (wanted !== renderer) {
      renderer = wanted;
      custom = undefined;
      try {
        custom = renderer?.({
          result: isSettled(call) ? jsonOrText(withMedia(call.result, media())) : undefined,
          input: structuredClone(call.input ?? {}),
          origin: call.tool!.origin,
        });
      } catch (error) {
        // The standard card stands in for a renderer that throws.
        console.error(`webmcp-chat: the renderer for ${name} failed.`, error);
      }
    }
    const hint = paint();
    if (entered && live && (hint || call.state === 'awaiting-approval' || call.state === 'failed'))
      ui.announce(`${card.ariaLabel} ${hint || ''}`.trim());
  }

  /** Whether it may hide in a folded run: only what finished quietly does. */
  const canFold = () =>
    call.state === 'done' && !call.tool?.consequential && !custom && !open && !media().length;

  return {
    element: card,
    draw,
    canFold,
    title: () => titleOf(call.tool ?? call),
    close: toggle(() => (open = false)),
  };
}
