import type { ModelEvent } from '../../agent/provider.js';

const XML_NAMES = ['think', 'thinking', 'thought', 'reasoning', 'seed:think', 'mm:think'];

/** What opens reasoning in a reply's text, and what closes it. */
const CLOSERS = new Map([
  ...XML_NAMES.map((name) => [`<${name}>`, `</${name}>`] as const),
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|>'],
]);

/** What some models put around the answer that follows their reasoning. */
const ANSWER_CLOSERS = new Map([
  ['<answer>', '</answer>'],
  ['<|START_RESPONSE|>', '<|END_RESPONSE|>'],
  ['<|begin_of_solution|>', '<|end_of_solution|>'],
  ['<|start|>assistant<|channel|>final<|message|>', '<|return|>'],
]);

const OPENERS = [...CLOSERS.keys()];
/** A chat template may write the opening mark into the prompt, so that the reply has only the closing one. */
const LONE_CLOSERS = [...CLOSERS.values()].filter((mark) => /think|thought|channel/i.test(mark));
const LONE_MARKS = [...OPENERS, ...LONE_CLOSERS];
const MARK_START = /[<[◁]/g;

/** The first of `marks` in `text`. Without a `mark`, `index` is where half of one may start, or else the end. */
function findMark(text: string, marks: string[], isLast: boolean): { index: number; mark?: string } {
  for (const { index } of text.matchAll(MARK_START)) {
    const mark = marks.find((each) => text.startsWith(each, index));
    if (mark || (!isLast && marks.some((each) => each.startsWith(text.slice(index))))) return { index, mark };
  }
  return { index: text.length };
}

/**
 * Separates marked reasoning at the start of a reply from the answer, holding back what may be half a mark.
 * An opening mark later in the answer is the answer's own text.
 */
export function thinkSplitter() {
  let state: 'start' | 'reasoning' | 'unmarked' | 'answer' = 'start';
  let hasReasoned = false;
  let closer: string | undefined;
  let rest = '';
  /** Of the unmarked text so far. They tell a closing mark from a mention of one, in a sentence or in code. */
  let ending = '';
  let backticks = 0;

  /** Takes the text up to the first of `marks`, and that mark. */
  function take(marks: string[], isLast: boolean): [text: string, mark?: string] {
    const { index, mark } = findMark(rest, marks, isLast);
    const text = rest.slice(0, index);
    rest = rest.slice(index + (mark?.length ?? 0));
    return [text, mark];
  }

  /** Returns whether there may be more to do. */
  function start(isLast: boolean): boolean {
    rest = rest.trimStart();
    const marks = hasReasoned ? [...OPENERS, ...ANSWER_CLOSERS.keys()] : OPENERS;
    const { index, mark } = findMark(rest, marks, isLast);
    if (index) state = hasReasoned ? 'answer' : 'unmarked';
    else if (mark) {
      rest = rest.slice(mark.length);
      closer = CLOSERS.get(mark) ?? ANSWER_CLOSERS.get(mark);
      state = CLOSERS.has(mark) ? 'reasoning' : 'answer';
    }
    return state !== 'start';
  }

  function endReasoning() {
    state = 'start';
    hasReasoned = true;
    closer = undefined;
  }

  return (piece: string, isLast: boolean): ModelEvent[] => {
    const events: ModelEvent[] = [];
    const emit = (type: 'text' | 'reasoning', text: string) => text && events.push({ type, text });
    rest += piece;
    while (state !== 'start' || start(isLast)) {
      const [text, mark] = take(state === 'unmarked' ? LONE_MARKS : closer ? [closer] : [], isLast);
      emit(state === 'reasoning' ? 'reasoning' : 'text', text);
      if (state === 'unmarked') {
        ending = (ending + text).slice(-2);
        backticks += text.split('`').length - 1;
      }
      if (!mark) break;
      if (state === 'reasoning') endReasoning();
      else if (state === 'answer') closer = undefined;
      else if (CLOSERS.has(mark) || backticks % 2 || /(?:[^.!?\s] |[\s(]["'“])$/.test(ending)) {
        emit('text', mark);
        state = 'answer';
      } else {
        events.push({ type: 'text-was-reasoning' });
        endReasoning();
      }
    }
    return events;
  };
}
