import { sleep } from '../../shared/values.js';
import type { NavigationSign } from './navigation.js';

/** How long to wait for tools after each sign of change, in milliseconds. */
const WAIT = {
  /** The URL changed within the document, so a router may be about to swap the tools. */
  route: 1000,
  /** Tools went, and their successors may follow. */
  removal: 700,
  /** Tools came, and more of the same view may follow. */
  arrival: 150,
  /** A navigation began. It may yet turn out to be a download. */
  unload: 8000,
};
/** After a new page has loaded, for an app that is still starting. */
const STARTUP = 400;
/** For how long a page counts as new, so that a tool that is missing may still come. */
const NEW_PAGE = 3000;
/** Without the Navigation API, the first sign that a call has started a navigation comes this late. */
const UNLOAD_DELAY = 600;

export type Sign = keyof typeof WAIT | NavigationSign | 'new-page' | 'call';

/** Knows whether the page's tools are expected to change soon. With no sign of that, nobody waits. */
export class Settling {
  /** Resolves once the timers that the last call set with no delay have run. One may start a navigation. */
  afterCall?: Promise<unknown>;

  #changingUntil = 0;
  #leavingUntil = 0;
  #startingUntil = 0;
  #newUntil = 0;
  #unsureUntil = 0;

  notice(sign: Sign): void {
    const now = performance.now();
    if (sign === 'call') this.afterCall = sleep();
    if (sign === 'stay') this.#leavingUntil = 0;
    else if (sign === 'call') this.#unsureUntil = 'navigation' in window ? 0 : now + UNLOAD_DELAY;
    else if (sign === 'unload') this.#leavingUntil = now + WAIT.unload;
    else if (sign === 'new-page') [this.#startingUntil, this.#newUntil] = [now + STARTUP, now + NEW_PAGE];
    // An arrival is what the other signs wait for, so it may bring the time forward.
    else this.#changingUntil = Math.max(sign === 'arrival' ? 0 : this.#changingUntil, now + WAIT[sign]);
  }

  /** The new page has all the tools that were expected of it, so only a call for another one still waits. */
  endStartup(): void {
    this.#startingUntil = this.#changingUntil = 0;
    this.#newUntil = performance.now() + STARTUP;
  }

  get isLeaving(): boolean {
    return performance.now() < this.#leavingUntil;
  }

  /** The doubt after a call passes while the model is being asked, so it rarely costs any time. */
  get mayBeLeaving(): boolean {
    return this.isLeaving || performance.now() < this.#unsureUntil;
  }

  get isNewPage(): boolean {
    return performance.now() < this.#newUntil;
  }

  get isChanging(): boolean {
    if (this.#startingUntil && this.isNewPage && document.readyState !== 'complete')
      this.#startingUntil = performance.now() + STARTUP;
    return performance.now() < Math.max(this.#changingUntil, this.#startingUntil);
  }
}
