import type { Direction } from './direction.js';
import type { Typeset } from './math.js';

export interface MarkdownOptions {
  /** Relative links and images resolve against this. Links to another origin open a new tab. */
  baseUrl: string;
  /** Images from anywhere else are not requested, and show as their description. */
  imageOrigins: readonly string[];
  /** Without this, every image from `imageOrigins` loads at once. */
  imageConsent?: {
    /** Whether this image waits behind a button until the visitor asks for it. */
    isNeeded(url: string): boolean;
    /** The button's text. */
    label(): string;
  };
  /** The page's direction, which decides for text that mixes both. */
  direction?: Direction;
  /** Called at the first formula. Until it resolves, formulas show as they were written. */
  loadTypeset?: () => Promise<Typeset>;
  /** Draws the text as it is, not as Markdown. */
  plain?: boolean;
  /** Called once for each code block, with a wrapper that holds its `<pre>`. Children appended to it stay. */
  onCodeBlock?: (wrapper: HTMLElement) => void;
}

export interface MarkdownView {
  /** Draws the whole text so far. It is cheap when the text extends the last one. */
  update(text: string, streaming: boolean): void;
  /** Draws the images' buttons again, after their label has changed. */
  refresh(): void;
}
