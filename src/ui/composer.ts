import { html, nothing } from 'lit';
import { LIMITS } from '../agent/limits.js';
import { hasRtl } from '../markdown/direction.js';
import { dirOf } from './bidi.js';
import type { Draft } from '../chat/state.js';
import { withModule, type Composer, type Ui } from './context.js';
import { element, iconButton } from './controls.js';
import { loadAttachments, loadVoice } from './loaders.js';
import { isComposing } from './shell.js';
import { fill } from './texts/index.js';

const SEND = 'M12 19V5m-6 6 6-6 6 6';
const STOP = 'M8 8h8v8H8z';
const CLIP = 'm20 12-7 7a5 5 0 0 1-8-7l8-7a3 3 0 0 1 5 4l-7 7a1 1 0 0 1-2-2l6-6';
const MIC = 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-4 5a7 7 0 0 0 14 0m-7 7v3';

/** Owns the draft and its attachments. Neither is lost to a refusal, an edit or a redraw. */
export function createComposer(ui: Ui, sent: () => void) {
  const field = element('field');
  const input = field.appendChild(document.createElement('textarea'));
  const picker = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    hidden: true,
  });
  const draft: Composer = { input, attachments: [], setText, send };
  /** Settles when every chosen file has been read. */
  let reading: Promise<unknown> | undefined;
  let ready = false;

  Object.assign(input, { rows: 1, dir: 'auto', enterKeyHint: 'send' });
  input.part.add('input');

  function show(text: string) {
    if (input.value !== text) input.value = text;
    // The field grows with an unseen copy of the text, which works without measuring in every browser.
    const dir = hasRtl(text) ? dirOf(text, ui.state.dir) : 'auto';
    if (input.dir !== dir) input.dir = dir;
    field.dataset.text = `${text.slice(0, 1500)} `;
  }

  function saveDraft() {
    // A file may finish loading after the chat has passed to another element, and so perhaps to another user.
    if (ui.signal.aborted) return;
    // An edit does not outlast the page, so it is saved as part of the draft that it displaced.
    const { original = [], displaced = { text: '', files: [] } } = draft.editing ?? {};
    const text = input.value + (displaced.text && `\n${displaced.text}`);
    // The edited message's own files are stored with that message already.
    const files = [...draft.attachments.filter((file) => !original.includes(file)), ...displaced.files];
    void ui.dispatch({ type: 'setDraft', draft: { text, files } });
    ui.redraw();
  }

  function setText(text: string) {
    show(text);
    draft.warning = '';
    saveDraft();
  }

  function submit() {
    if (reading) return void reading.then(() => draft.warning || submit());
    const text = input.value.trim();
    if (!ready) return;
    if (text.length > LIMITS.message)
      return ui.warn(fill(ui.t.tooLong, { limit: LIMITS.message }, ui.state.lang));
    // Taking a queued message back adds its files to the draft's.
    if (draft.attachments.length > LIMITS.attachments)
      return ui.warn(fill(ui.t.tooManyFiles, { limit: LIMITS.attachments }, ui.state.lang));
    ui.voice?.stop();
    const files = draft.attachments.splice(0);
    if (draft.editing) draft.editing.end({ text, files });
    else {
      setText('');
      void ui.dispatch({ type: 'send', text, attachments: files });
    }
    sent();
  }

  function send(text: string) {
    if (reading) return void reading.then(() => draft.warning || send(text));
    draft.editing?.end();
    void ui.dispatch({ type: 'send', text, attachments: draft.attachments.splice(0, LIMITS.attachments) });
    saveDraft();
    sent();
  }

  function attach(list: FileList | null | undefined, event: Event) {
    const files = [...(list ?? [])];
    if (!files.length) return;
    const { attachments } = draft;
    const done = Promise.resolve(reading)
      .then(() => withModule(ui, loadAttachments, (module) => module.attach(ui, files, attachments)))
      .then(() => {
        if (reading === done) reading = undefined;
        saveDraft();
      });
    event.preventDefault();
    draft.warning = '';
    reading = done;
  }

  input.oninput = () => setText(input.value);
  // Spreadsheets and word processors put a picture of the copied text beside the text itself.
  input.onpaste = (event) => {
    const data = event.clipboardData!;
    if (!data.getData('text/html') || !data.getData('text/plain')) attach(data.files, event);
  };
  input.onkeydown = (event) => {
    const enter = event.key === 'Enter' && !event.shiftKey;
    if (isComposing(event) || !(enter || (event.key === 'Escape' && draft.editing))) return;
    event.preventDefault();
    if (!enter) draft.editing!.end();
    else if (!event.repeat) submit();
  };
  picker.onchange = (event) => {
    attach(picker.files, event);
    picker.value = '';
  };

  function view() {
    const { t, state } = ui;
    const { attachments, editing, warning } = draft;
    const active = state.turn?.state === 'active';
    const files = attachments.length > 0;
    const canDictate = 'SpeechRecognition' in window || 'webkitSpeechRecognition' in window;
    const dictate = () => withModule(ui, loadVoice, (voice) => voice.toggleDictation(ui));
    // Stop takes the place of Send, and would get the second click of a double click.
    const stop = (event: MouseEvent) => event.detail < 2 && ui.dispatch({ type: 'stop' });
    ready = !!input.value.trim() || files;
    input.ariaLabel = t.message;
    input.placeholder = t.placeholder;
    return html`${warning ? html`<p class="warning" part="warning">${warning}</p>` : nothing}
      <div class="composer ${ready ? 'ready' : ''}" part="composer">
        ${editing?.view()}${files ? ui.need(loadAttachments)?.attachmentsView(ui, attachments, true) : nothing}
        <div class="line">
          ${picker}${iconButton('attach', t.attach, CLIP, () => picker.click())}${field}${[
            canDictate ? iconButton('dictate', t.dictate, MIC, dictate, ui.voice?.source === input) : nothing,
            active ? iconButton('stop', t.stop, STOP, stop) : nothing,
            ready || !active ? iconButton('send', t.send, SEND, submit) : nothing,
          ]}
        </div>
      </div>`;
  }

  /** Starts afresh for another conversation. */
  function reset({ text, files }: Draft) {
    Object.assign(draft, { attachments: [...files], editing: undefined, warning: '' });
    show(text);
  }

  return { draft, view, attach, reset };
}
