import { css } from 'lit';
import temmlModule from 'temml';
import type { Typeset } from '../../markdown/math.js';
import { adopt } from '../controls.js';

/** Temml's types describe its CommonJS build, where the default export lies one level deeper. */
const temml = temmlModule as unknown as typeof temmlModule.default;

// The classes are Temml's. They make up for what MathML Core leaves out.
const styles = css`
  .math.display {
    display: block;
    padding: 0.35em 0;
    overflow: auto hidden;
    text-align: center;
  }
  math {
    font-family: 'Cambria Math', 'STIX Two Math', 'Noto Sans Math', 'Latin Modern Math', 'DejaVu Math TeX Gyre', math;
    font-size: 1.08em;
    font-weight: normal;
    overflow-wrap: normal;
  }
  .math:not(.display) {
    display: inline-flex;
    max-width: 100%;
    padding: 0.15em 0.05em;
    margin: -0.15em 0;
    overflow: auto hidden;
  }
  .math math {
    flex: none;
  }
  .display math {
    width: max-content;
    margin: auto;
    padding: 0.15em;
  }
  .tml-left {
    text-align: left;
    text-align: -webkit-left;
  }
  .tml-right {
    text-align: right;
    text-align: -webkit-right;
  }
  .tml-fbox {
    padding: 0.2em;
    border: 1px solid;
  }
  @supports (not (-webkit-backdrop-filter: none)) and (not (-moz-appearance: none)) {
    .tml-overline {
      border-top: 1px solid;
    }
    .tml-underline {
      border-bottom: 1px solid;
    }
    menclose[notation*='strike'] {
      background: linear-gradient(to top left, #0000 47%, currentColor 0 53%, #0000 0);
    }
  }
`;

/** A few characters of macros can expand to millions of elements, and references would make links. */
const REFUSED = /\\(?:[egx]?def|let|futurelet|(?:re)?newcommand|providecommand|(?:eq)?ref)(?![a-z])/i;

/** Temml builds nodes and parses no HTML. Without its `trust` option, it refuses links, images, classes and styles. */
const typeset: Typeset = (tex, displayMode) => {
  if (REFUSED.test(tex)) return undefined;
  // In TeX a bare `%` starts a comment, and would hide the rest of "20% + 5".
  const source = tex.replace(/(?<!\\)%/g, '\\%');
  try {
    const math = document.createElementNS('http://www.w3.org/1998/Math/MathML', 'math');
    math.setAttribute('display', displayMode ? 'block' : 'inline');
    temml.render(source, math, { displayMode, throwOnError: true, maxSize: [10, 100] });
    return math;
  } catch {
    return undefined;
  }
};

export function typesetIn(root: ShadowRoot): Typeset {
  adopt(root, styles);
  return typeset;
}
