import { readFileSync } from 'node:fs';
import { afterAll, expect } from 'vitest';
import type { Engine, EngineBrowser, EnginePage } from '../support/engines.js';
import { startSite } from '../support/site.js';

export const POLYFILL = '<script src="/webmcp-chat/polyfill.js"></script>';
export const page = (body: string) =>
  `<!doctype html><script src="/helpers.js"></script><body>${body}</body>`;

const pages = {
  '/helpers.js': readFileSync(new URL('page-helpers.js', import.meta.url), 'utf8'),
  '/': page(POLYFILL),
  '/bare': page(''),
};
export const sites = await Promise.all([1, 2, 3].map(() => startSite({ pages: { ...pages } })));
afterAll(() => Promise.all(sites.map((site) => site.close())));

/** Three origins. B is another site too, so browsers that isolate sites give it a process of its own. */
export const A = sites[0].origin;
export const B = sites[1].origin.replace('127.0.0.1', 'localhost');
export const C = sites[2].origin;

let serial = 0;

/** How a call to a tool that is not there ends. The specification asks for `NotFoundError`, which Chromium 156 lacks. */
export const notFound = ({ native }: Engine) =>
  native ? expect.stringMatching(/^rejects (Unknown|NotFound)Error$/) : 'rejects NotFoundError';

/** A document in the frame tree. The functions that it runs can use the globals of page-helpers.js. */
export class Doc {
  constructor(
    readonly page: EnginePage,
    readonly name = '',
  ) {}

  async run(script: Function, ...args: unknown[]) {
    const source = `(${script.toString()})(...${JSON.stringify(args)})`;
    const { json, error } = await this.page.evaluate(
      (name, source) => runIn(name, source),
      this.name,
      source,
    );
    if (error) throw new Error(error);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** Resolves when the frame has loaded. Its element is `iframes[name]` in this document. */
  async addFrame(src: string, { shadow = false, ...attributes }: Record<string, string | boolean> = {}) {
    const name = `frame${++serial}`;
    await this.run(
      (attributes, shadow) =>
        new Promise((resolve) => {
          const iframe = (iframes[attributes.name] = document.createElement('iframe'));
          for (const key in attributes) iframe.setAttribute(key, attributes[key]);
          iframe.onload = () => resolve(true);
          const box = document.body.appendChild(document.createElement('div'));
          (shadow ? box.attachShadow({ mode: 'open' }) : box).append(iframe);
        }),
      { name, src, ...attributes },
      shadow,
    );
    return new Doc(this.page, name);
  }

  /** Leaves the `src` attribute as it is, and resolves when the new page has loaded. */
  navigate = (frame: Doc, url: string) =>
    this.run(
      (name, url) =>
        new Promise((resolve) => {
          iframes[name].onload = () => resolve(true);
          iframes[name].contentWindow.location = url;
        }),
      frame.name,
      url,
    );
  remove = (frame: Doc) => this.run((name) => iframes[name].remove(), frame.name);
  register = (name: string, exposedTo: string[] = []) =>
    this.run((name, exposedTo) => register({ name }, { exposedTo }), name, exposedTo);
  names = (...fromOrigins: string[]) => this.run((fromOrigins) => names(fromOrigins), fromOrigins);
  call = (name: string, ...fromOrigins: string[]) =>
    this.run(async (name, fromOrigins) => outcome(execute(await tool(name, fromOrigins))), name, fromOrigins);
  log = () => this.run(() => log);
}

/** Gives a function that loads a top document, by default on origin A. All load in one tab, which is quicker. */
export function useDocuments(engine: Engine) {
  let browser: EngineBrowser | undefined;
  let tab: EnginePage | undefined;
  afterAll(() => browser?.close());

  return async (url = A) => {
    browser ??= await engine.launch();
    tab ??= await browser.newPage();
    await tab.goto(`${url}?${++serial}`);
    return new Doc(tab);
  };
}
