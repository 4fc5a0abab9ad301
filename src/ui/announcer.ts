import { element } from './controls.js';

/** The one live region. The transcript is not live, or every token would be spoken. */
export function createAnnouncer() {
  const region = element('unseen');
  region.ariaLive = 'polite';
  return {
    region,
    announce(this: void, text: string) {
      if (!text) return;
      const line = element('');
      line.textContent = text;
      region.append(line);
      setTimeout(() => line.remove(), 10_000);
    },
  };
}
