const INTERVAL_MS = 60_000;

/** For what each request may cause: a topic is logged once a minute at most, with a count of what was left out. */
export function throttledLog(log: (message: string) => void) {
  const topics = new Map<string, { loggedAt: number; leftOut: number }>();
  return (topic: string, message: string) => {
    const last = topics.get(topic);
    if (last && Date.now() - last.loggedAt < INTERVAL_MS) {
      last.leftOut++;
      return;
    }
    topics.set(topic, { loggedAt: Date.now(), leftOut: 0 });
    log(last?.leftOut ? `${message} (${last.leftOut} more since the last such line.)` : message);
  };
}
