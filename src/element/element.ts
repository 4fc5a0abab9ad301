import type { PropertyValues } from '@lit/reactive-element';
import type { Message } from '../agent/conversation.js';
import type { MessageInput } from '../agent/check-messages.js';
import type { Status } from '../agent/status.js';
import type { Tool } from '../agent/tool.js';
import { ChatStore } from '../chat/store.js';
import { launcherStyles, mountLauncher } from '../ui/launcher.js';
import { AssignedMessages } from './assigned-messages.js';
import { fire } from './events.js';
import { Loader } from './loader.js';
import { recallOpen, rememberOpen } from './open-state.js';
import { isOn, languageOf, SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

/** A page from the back/forward cache, or a prerendered one, has missed what happened in the tab meanwhile. */
const SHOW_EVENTS = ['pageshow', 'prerenderingchange'];

/**
 * An assistant that uses the page's WebMCP tools. Only the launcher loads up front.
 *
 * @tag webmcp-chat
 * @fires {CustomEvent<{ message: Message }>} webmcp-chat-message - The visitor sent a message, or a reply arrived whole.
 * @fires {CustomEvent<{ call: ToolCall }>} webmcp-chat-tool-call - A call reached a new state.
 * @fires {CustomEvent<{ call: ToolCall }>} webmcp-chat-approval - A call waits for the visitor's approval.
 * @fires {CustomEvent<{ failure: Failure }>} webmcp-chat-error - A turn failed, or the chat could not load.
 * @fires {CustomEvent<{ usage: Usage }>} webmcp-chat-usage - The provider counted a request's tokens.
 * @fires {CustomEvent<{ message: Message, feedback?: Feedback }>} webmcp-chat-feedback - The visitor rated a reply.
 * @fires {CustomEvent<{ status: Status }>} webmcp-chat-status - `status` changed.
 * @fires {CustomEvent<{ tools: readonly Tool[] }>} webmcp-chat-tools - `tools` changed.
 * @fires {CustomEvent<{ open: boolean }>} webmcp-chat-toggle - The panel opened or closed.
 * @fires {CustomEvent<{ url: string }>} webmcp-chat-navigate - The visitor clicked a link to this site. Cancel it to use a router.
 */
export class WebMCPChat extends SettingsElement {
  static override styles = launcherStyles;

  readonly #store = new ChatStore(() => readSetting(this, 'user'));
  readonly #assigned = new AssignedMessages(this.#store);
  readonly #loader = new Loader(this, this.#store);
  #drawLauncher?: ReturnType<typeof mountLauncher>;
  /** Whether the launcher shows a failed load. The loader cannot say, because a tap restarts it before the click. */
  #offersRetry = false;
  #unread = false;
  #isBusy = false;
  #mustRecall = true;

  constructor() {
    super();
    this.#store.subscribe((events) => {
      for (const { type, ...detail } of events) {
        if ('status' in detail) this.#onStatus(detail.status);
        fire(this, type, detail);
      }
    });
    // Turbo's morphing would remove the attribute, because the server's HTML lacks it.
    this.addEventListener('turbo:before-morph-attribute', (event) => {
      if ((event as CustomEvent<{ attributeName: string }>).detail.attributeName === 'open')
        event.preventDefault();
    });
  }

  /** The transcript. Set it with plain `{ role, content }` objects; the same value twice in a row changes nothing. */
  get messages(): readonly Message[] {
    return this.#assigned.pending ?? this.#store.getState().messages;
  }

  set messages(given: readonly MessageInput[]) {
    this.#assigned.set(given ?? []);
  }

  /** The page's tools that the model may use. The first read starts discovery; `webmcp-chat-tools` follows. */
  get tools(): readonly Tool[] {
    if (this.isConnected) this.#loader.load();
    // A `toolPolicy` that was just set counts already.
    if (this.isUpdatePending) this.#store.sync();
    return this.#store.getState().tools;
  }

  /** `idle`, `streaming`, `running`, `awaiting-approval`, `paused` or `error`. */
  get status(): Status {
    return this.#store.getState().status;
  }

  /** Identifies the conversation, across page loads too. It is empty until the chat has loaded. */
  get conversationId(): string {
    return this.#store.getState().conversationId;
  }

  /** Adds a message from your own channel, and asks no model. During a turn, it follows that turn. */
  async addMessage(message: MessageInput): Promise<void> {
    const { id, role, content, author } = message;
    this.#loader.load();
    this.#assigned.flush();
    await this.#store.dispatch({ type: 'addMessage', message: { id, role, content, author } });
    this.#unread ||= role === 'assistant';
    this.requestUpdate();
  }

  /** Sends a message. Resolves when its turn has ended, however it ended; rejects only if the text is refused. */
  async send(text: string): Promise<void> {
    this.#loader.load();
    this.#assigned.flush();
    await this.#store.dispatch({ type: 'send', text });
  }

  /** Ends the model's stream and every running call. */
  stop(): void {
    if (this.#loader.isStarted) void this.#store.dispatch({ type: 'stop' });
  }

  /** Ends any turn and starts a new conversation. */
  reset(): void {
    this.#loader.load();
    this.#assigned.clear();
    void this.#store.dispatch({ type: 'reset', messages: [] });
  }

  get #isInline() {
    return readSetting(this, 'mode') === 'inline';
  }

  #onStatus(status: Status) {
    const wasBusy = this.#isBusy;
    this.#isBusy = status === 'streaming' || status === 'running';
    // After an inline chat, the next page may have a floating one, which opens to go on with the turn.
    if (this.#isBusy || (wasBusy && this.#isInline))
      rememberOpen(this, this.#isInline ? status !== 'idle' : this.open);
    // A turn that has ended, or that waits, needs the visitor's attention.
    this.#unread = !this.#isBusy && (wasBusy || status !== 'idle');
    this.requestUpdate();
  }

  #onShow = (event: Event) => {
    this.#mustRecall ||= (event as PageTransitionEvent).persisted !== false;
    this.requestUpdate();
  };

  override connectedCallback(): void {
    super.connectedCallback();
    for (const type of SHOW_EVENTS) addEventListener(type, this.#onShow, true);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const type of SHOW_EVENTS) removeEventListener(type, this.#onShow, true);
    this.updated();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    this.normaliseFlags();
    const wasOpen = this.#mustRecall && !this.#isInline ? recallOpen(this) : undefined;
    this.#mustRecall = false;
    // What the visitor last chose wins over the attribute, but not over a script that opens the panel.
    const isOpenedByScript = this.open && !isOn(this.getAttribute('open'));
    this.open = isOpenedByScript || (wasOpen ?? this.open);
    const isToggled = this.hasUpdated && changed.has('open') && !changed.get('open') !== !this.open;
    if (isToggled) {
      if (!this.#isInline) rememberOpen(this, this.open);
      fire(this, 'toggle', { open: this.open });
    }
    this.#unread &&= !this.open;
    const isWanted = this.open || this.#isInline || wasOpen !== undefined || this.#loader.isStarted;
    if (isWanted && (this.#loader.progress !== 'failed' || isToggled)) this.#loader.load();
  }

  protected override updated(): void {
    this.#store.sync();
    this.#loader.view?.update();
    // Opening the chat clears what the visitor has selected, so that is watched from the start.
    if (readSetting(this, 'builtinTools')?.includes('read'))
      import('../sources/builtin/read/selection.js').catch(() => {});
  }

  protected override update(changed: PropertyValues<this>): void {
    super.update(changed);
    const loading = this.#loader.progress;
    const { open, strings, heading } = this;
    const state = { open, unread: this.#unread, loading, lang: languageOf(this), strings, heading };
    this.#drawLauncher ??= mountLauncher(this.renderRoot, {
      intend: () => this.#loader.load(),
      toggle: () => {
        this.open = this.#offersRetry || !this.open;
        this.#loader.load();
      },
    });
    this.#offersRetry = loading === 'failed';
    this.#drawLauncher(this.#isInline && !this.#offersRetry ? undefined : state);
  }
}
