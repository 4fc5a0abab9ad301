/** A reply's Markdown. It loads while the model thinks, so the first request does not wait for it. */
import type { AssistantMessage } from '../agent/conversation.js';
import { directionOf } from '../markdown/direction.js';
import { createMarkdown } from '../markdown/index.js';
import { dirOf } from './bidi.js';
import { inBackground, type Ui } from './context.js';
import { adopt, element } from './controls.js';
import { proseStyles } from './prose.styles.js';
import { imageNeedsConsent } from './trusted-images.js';

const loadCode = () => import('./extras/code.js');
const loadMath = () => import('./extras/math.js');

/** A reply takes its direction from this many characters. */
const DIRECTION_SAMPLE = 600;

export type ReplyText = ReturnType<typeof createReplyText>;

export function createReplyText(ui: Ui, prose: HTMLElement, { id, page }: AssistantMessage) {
  const { pageUrl, imageOrigins, dir: direction } = ui.state;
  let drawn: AssistantMessage | undefined;
  let { loadImage } = ui.t;

  adopt(ui.root, proseStyles);
  const markdown = createMarkdown(prose, {
    // A relative link means the page that the reply was written on.
    baseUrl: page ? new URL(pageUrl).origin + page.path : pageUrl,
    imageOrigins,
    imageConsent: { isNeeded: (url) => imageNeedsConsent(ui, id, url), label: () => ui.t.loadImage },
    onCodeBlock: (wrapper) => inBackground(loadCode, (code) => code.enhanceCode(ui, wrapper)),
    direction,
    loadTypeset: async () => (await loadMath()).typesetIn(ui.root),
  });

  return function draw(reply: AssistantMessage): void {
    if (loadImage !== ui.t.loadImage) markdown.refresh();
    ({ loadImage } = ui.t);
    const { content, unfinished } = reply;
    if (content === drawn?.content && unfinished === drawn.unfinished) return;
    const streaming = unfinished === 'streaming';
    if (!streaming || (drawn?.content.length ?? 0) < DIRECTION_SAMPLE) {
      const dir = directionOf(content.slice(0, DIRECTION_SAMPLE), direction) ?? direction;
      // Setting it restyles the whole reply, even to the value that it has.
      if (prose.dir !== dir) prose.dir = dir;
    }
    drawn = reply;
    markdown.update(content, streaming);
  };
}

export function createThoughts(ui: Ui, reasoning: string) {
  const box = Object.assign(element('thoughts'), { dir: dirOf(reasoning, ui.state.dir) });
  adopt(ui.root, proseStyles);
  return {
    element: box,
    view: createMarkdown(box, { baseUrl: ui.state.pageUrl, imageOrigins: [], plain: true }),
  };
}
