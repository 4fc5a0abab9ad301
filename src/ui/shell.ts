import { html, render } from 'lit';
import { adopt, DOWN, element, focus, icon } from './controls.js';
import { shellStyles } from './shell.styles.js';

export interface ShellState {
  open: boolean;
  mode: 'floating' | 'inline' | 'framed';
  /** A floating panel fills one side of the window, and the page makes room. */
  docked?: boolean;
  /** It is the whole of a `frame-src` iframe. */
  hosted?: boolean;
  /** Absent until it is known. A turn that is under way from the start came from the last page. */
  hasTurn?: boolean;
  lowered: boolean;
  label: string;
  /** The name of the button that lowers or raises the sheet. */
  handleLabel: string;
}

interface ShellCommands {
  close(): void;
  lower(lowered: boolean): void;
  /** Moves focus to where the visitor starts. */
  enter(): void;
}

/** Kept from the page, whose shortcuts, uploaders, focus traps, smooth scrolling and click-outside handlers would misread them. */
const PRIVATE_EVENTS =
  'keydown keyup keypress beforeinput input paste dragenter dragover dragleave drop focusin focusout pointerdown mousedown click wheel touchstart touchmove'.split(
    ' ',
  );

function coversFocusedForm(panel: HTMLElement): boolean {
  const { left, right } = panel.getBoundingClientRect();
  return [...((document.activeElement as HTMLInputElement | null)?.form?.elements ?? [])]
    .map((control) => control.getBoundingClientRect())
    .some((box) => box.width > 0 && box.right > left && box.left < right);
}

/** The box around the chat: its place in the top layer, the phone sheet, and focus on the way in and out. */
export function mountShell(root: ShadowRoot, commands: ShellCommands) {
  const panel = element('panel');
  const content = element('content');
  const phone = matchMedia('(max-width: 520px), (max-height: 480px)');
  const lifetime = new AbortController();
  const { signal } = lifetime;
  let state: ShellState | undefined;
  let opener: Element | null = null;
  let dock: Promise<void> | undefined;
  let sheet: Promise<(() => void) | undefined> | undefined;

  adopt(root, shellStyles);
  panel.part.add('panel');
  root.append(panel);

  panel.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || event.defaultPrevented || isComposing(event) || state?.mode === 'inline')
      return;
    event.preventDefault();
    commands.close();
  });
  for (const type of PRIVATE_EVENTS)
    panel.addEventListener(
      type,
      (event) => {
        // Slotted content is the page's own, and may rely on delegated handlers.
        if (!root.host.contains(event.target as Node)) event.stopPropagation();
      },
      { passive: true },
    );

  function markModal() {
    const modal = state?.open && state.mode === 'floating' && phone.matches && !state.lowered;
    panel.ariaModal = modal ? 'true' : null;
    if (modal)
      sheet ??= import('./extras/sheet.js').then(
        ({ enhanceSheet }) => enhanceSheet(panel, signal, (lowered) => commands.lower(lowered)),
        () => (sheet = undefined),
      );
    void sheet?.then((fit) => fit?.());
  }
  phone.addEventListener('change', markModal, { signal });

  /** In a wider window, the panel lowers only if it lies over the form that has the focus. */
  function stepAside() {
    if (!state?.lowered || state.docked) panel.classList.remove('aside');
    else if (coversFocusedForm(panel)) panel.classList.add('aside');
  }
  document.addEventListener('focusin', stepAside, { signal });

  /** `fill` draws the content once the box is there, and before focus moves in. */
  function update(next: ShellState, fill?: () => unknown) {
    const previous = state;
    const { mode, lowered } = next;
    const open = next.open || mode !== 'floating';
    const opening = open && !previous?.open;
    const hadFocus = panel.matches(':focus-within');
    state = { ...next, open };

    // A page that declares no colour scheme leaves the choice to the visitor.
    if (opening)
      panel.style.setProperty(
        '--_scheme',
        getComputedStyle(root.host).colorScheme === 'normal' ? 'light dark' : '',
      );
    const { docked, hosted } = next;
    const aside = panel.classList.contains('aside');
    const classes = Object.entries({ open, lowered, docked, hosted, aside }).flatMap(([name, isOn]) =>
      isOn ? name : [],
    );
    panel.className = ['panel', mode, ...classes].join(' ');
    if (docked)
      dock ??= import('./extras/dock.js').then(
        ({ makeRoom }) => makeRoom(panel, signal),
        () => (dock = undefined),
      );
    panel.role = mode === 'floating' ? 'dialog' : 'region';
    panel.ariaLabel = next.label;
    panel.popover = mode === 'floating' ? 'manual' : null;
    if (mode === 'floating' && panel.isConnected) panel.togglePopover?.(open);
    markModal();
    stepAside();
    render(
      html`<button class="handle" part="lower" aria-label=${next.handleLabel} aria-expanded=${!lowered} @click=${() => commands.lower(!lowered)}>${icon(DOWN)}</button>${content}`,
      panel,
    );
    fill?.();

    if (mode !== 'floating') return;
    // A modal sheet must hold the focus, and a turn from the last page needs the visitor.
    const isTurnArriving = next.hasTurn && previous?.hasTurn === undefined;
    const isUnfocused = document.activeElement === document.body && parent === window;
    if (open && isUnfocused && (isTurnArriving || (opening && panel.ariaModal))) {
      opener = document.body;
      commands.enter();
    } else if (opening) {
      opener = document.activeElement;
      // Otherwise only a visitor's own act moves focus: not a page load, nor a remount while they type elsewhere.
      const typing = !previous && opener?.matches(':read-write');
      if (opener === root.host || (navigator.userActivation?.isActive && !typing)) commands.enter();
    } else if (!open && hadFocus) {
      focus(root.querySelector('.launcher'));
      if (opener !== root.host && opener !== document.body) focus(opener);
    }
  }

  function dispose() {
    lifetime.abort();
    panel.remove();
  }

  return { panel, content, signal, update, dispose };
}

/** Safari ends a composition before the key's event, which then has only the code 229 to show for it. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;
