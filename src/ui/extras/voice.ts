import { spokenText } from '../spoken-text.js';
import type { Ui } from '../context.js';
import { enExtras } from '../texts/en-extras.js';

/** The part of the Web Speech API that TypeScript's DOM types lack. */
interface Recognition {
  lang: string;
  interimResults: boolean;
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  onerror: ((event: { error: string }) => void) | null;
  onend: (() => void) | null;
  start(): void;
  abort(): void;
}
type Speech = Partial<Record<'SpeechRecognition' | 'webkitSpeechRecognition', new () => Recognition>>;

/** One voice at a time, so that dictation never hears a reply being read. `start` returns its own undoing. */
function toggle(ui: Ui, source: HTMLElement, start: (stop: () => void) => () => void) {
  const previous = ui.voice;
  previous?.stop();
  if (previous?.source === source) return;
  const stop = () => {
    ui.voice = undefined;
    end();
    ui.redraw();
  };
  const end = start(stop);
  ui.voice = { source, stop };
  ui.redraw();
}

/** Writes one utterance after the draft, and never sends it. */
export function toggleDictation(ui: Ui): void {
  const { input, setText } = ui.draft;
  const t = { ...enExtras, ...ui.t };
  toggle(ui, input, (stop) => {
    const recognition = new (
      (window as Speech).SpeechRecognition ?? (window as Speech).webkitSpeechRecognition!
    )();
    const before = input.value.replace(/\S$/, '$& ');
    recognition.lang = ui.state.lang;
    recognition.interimResults = true;
    recognition.onresult = ({ results }) =>
      setText(before + Array.from(results, (result) => result[0]!.transcript).join(''));
    recognition.onerror = ({ error }) => {
      if (error !== 'no-speech' && error !== 'aborted')
        ui.warn(error === 'not-allowed' ? t.micBlocked : t.speechFailed);
    };
    recognition.onend = stop;
    // The next result would overwrite whatever is typed meanwhile.
    input.addEventListener('input', stop);
    recognition.start();
    return () => {
      input.removeEventListener('input', stop);
      recognition.onresult = recognition.onerror = recognition.onend = null;
      recognition.abort();
    };
  });
}

export function toggleReading(ui: Ui, prose: HTMLElement): void {
  // Some voices give up on a long utterance, so each sentence is its own.
  const utterances = spokenText(prose, Infinity)
    .split(/\n+|(?<=[.!?؟])\s+|(?<=。)/)
    .filter((sentence) => sentence.trim())
    .map((sentence) => new SpeechSynthesisUtterance(sentence));
  if (!utterances.length) return;
  toggle(ui, prose, (stop) => {
    utterances.at(-1)!.onend = stop;
    for (const utterance of utterances) {
      utterance.lang = ui.state.lang;
      utterance.onerror = ({ error }) => {
        stop();
        if (error !== 'canceled' && error !== 'interrupted') ui.warn({ ...enExtras, ...ui.t }.speechFailed);
      };
      speechSynthesis.speak(utterance);
    }
    return () => {
      for (const utterance of utterances) utterance.onend = utterance.onerror = null;
      speechSynthesis.cancel();
    };
  });
}
