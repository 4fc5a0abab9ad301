import type { MarkdownOptions, MarkdownView } from './contract.js';
import { Renderer } from './renderer.js';

export type { MarkdownOptions, MarkdownView } from './contract.js';

/** One task draws this many characters at most, which also bounds the layout that follows it. */
const SLICE_LENGTH = 16_000;
const SLICE_MS = 10;
/** Long enough for a frame between two slices. */
const PAUSE_MS = 20;

/** Draws Markdown in `container`, whose children it owns. What does not fit in one task follows in the next ones. */
export function createMarkdown(container: HTMLElement, options: MarkdownOptions): MarkdownView {
  let text = '';
  let streaming = true;
  let renderer: Renderer | undefined;
  let needsRevision = false;
  let work: Iterator<void> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function* steps(current: Renderer): Generator<void> {
    while (current.advance(text)) yield;
    if (streaming) current.drawUnfinished(text);
    else current.finish(text);
    if (needsRevision || !streaming) yield* current.revise();
    needsRevision = false;
  }

  function run(): void {
    clearTimeout(timer);
    const start = renderer!.offset;
    const deadline = performance.now() + SLICE_MS;
    while (!work!.next().done) {
      const drawn = renderer!.offset - start;
      // A short text is always drawn at once. So is any text in a hidden tab, where timers hardly run.
      const full = drawn > SLICE_LENGTH || (text.length > 2000 && performance.now() > deadline);
      if (full && !document.hidden) {
        timer = setTimeout(run, PAUSE_MS);
        return;
      }
    }
  }

  function redraw(): void {
    work = steps(renderer!);
    run();
  }

  function refresh(): void {
    needsRevision = true;
    if (renderer) redraw();
  }

  container.addEventListener('click', ({ target }) => {
    const button = (target as Element).closest<HTMLButtonElement>('.load-image');
    if (button) renderer?.loadImage(button);
  });

  return {
    refresh,
    update(nextText, nextStreaming) {
      if (nextText === text && nextStreaming === streaming) return;
      // Comparing a slice is several times faster than `startsWith`.
      // oxlint-disable-next-line unicorn/prefer-string-starts-ends-with
      if (!renderer || !streaming || nextText.slice(0, text.length) !== text) {
        renderer = new Renderer(container, options, refresh);
      }
      text = nextText;
      streaming = nextStreaming;
      redraw();
    },
  };
}
