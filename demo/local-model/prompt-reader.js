import { savedPrefixes } from './saved-prefixes.js';

/** The prompt is read in batches, so that a hang-up is noticed between them. */
const BATCH_TOKENS = 64;
/** A prefix shorter than this is neither saved nor shown as progress. */
const LONG_PREFIX = 256;

/**
 * Gives a function that brings the sequence up to `tokens`, and returns how many of them it did not have to read.
 * The first `prefixLength` are the ones that other conversations share.
 */
export async function promptReader(modelPath, sequence, report) {
  const saved = await savedPrefixes(modelPath, sequence);

  async function readTo(tokens, signal, onBatch) {
    while (sequence.nextTokenIndex < tokens.length) {
      signal.throwIfAborted();
      const start = sequence.nextTokenIndex;
      onBatch?.(start);
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(start, start + BATCH_TOKENS));
    }
  }

  async function readPrefix(prefix, signal) {
    try {
      await readTo(prefix, signal, (done) => report({ phase: 'reading', done, total: prefix.length }));
      await saved.save();
    } finally {
      report({ phase: 'ready' });
    }
  }

  return async (tokens, prefixLength, signal) => {
    signal.throwIfAborted();
    await sequence.adaptStateToTokens(tokens, false);
    const prefix = tokens.slice(0, prefixLength);
    const lacksPrefix = prefix.length >= LONG_PREFIX && sequence.nextTokenIndex < prefix.length;
    const isRestored = lacksPrefix && (await saved.restore(prefix));
    const reused = sequence.nextTokenIndex;
    if (lacksPrefix && !isRestored) await readPrefix(prefix, signal);
    await readTo(tokens, signal);
    return reused;
  };
}
