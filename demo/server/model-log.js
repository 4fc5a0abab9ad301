import { describeStatus, SETTINGS } from '../shop/model-status/words.js';

const advice = SETTINGS.map(([name, meaning]) => `  ${name.padEnd(17)}${meaning}`).join('\n');

/** Gives a function that prints the local model's status when it changes, and progress in tenths. */
export function modelLog() {
  let last;
  return (status) => {
    const { phase, reason, done, total } = status;
    if (phase === 'failed') {
      const why = status.code === 'refused' ? 'No model could be downloaded' : 'No model is running';
      console.error(
        `\n${why}. The shop works without one.\n${reason}\n\n` +
          `Set one of these in the environment or in .env, and start again:\n${advice}\n`,
      );
      return;
    }
    const percent = total > 1 ? ` ${Math.floor((done / total) * 10) * 10}%` : '';
    const line = describeStatus(status).title + percent;
    if (line !== last) console.log(line);
    last = line;
  };
}
