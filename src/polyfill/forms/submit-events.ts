import type { View } from '../host.js';
import type { FormCall } from './form-call.js';

/**
 * Adds `agentInvoked` and `respondWith()` to submit events, and tells each form's call what the page does.
 * Those events stay inside a shadow tree, so this returns a function that listens in one more tree.
 */
export function watchSubmits(view: View, calls: WeakMap<EventTarget, FormCall>) {
  const claimed = new WeakMap<Event, FormCall>();

  /** The call that an event belongs to. The page's listener may run before ours, so either can be first to ask. */
  function callOf(event: SubmitEvent) {
    const call = event.target && calls.get(event.target);
    if (call && !call.ended && !call.event && event.isTrusted && event.eventPhase) {
      call.event = event;
      claimed.set(event, call);
      setTimeout(() => call.afterSubmit());
    }
    return claimed.get(event);
  }

  function refuse(reason: string): never {
    throw new DOMException(
      `Failed to execute 'respondWith' on 'SubmitEvent': ${reason}`,
      'InvalidStateError',
    );
  }

  Object.defineProperties(
    view.SubmitEvent.prototype,
    Object.getOwnPropertyDescriptors<ThisType<SubmitEvent>>({
      get agentInvoked() {
        return !!callOf(this);
      },
      respondWith(response: unknown) {
        const call = callOf(this) ?? refuse('The event was not invoked by an agent.');
        if (!this.defaultPrevented) refuse('Call preventDefault() first.');
        if (!this.eventPhase) refuse('The event is no longer being dispatched.');
        call.response = Promise.resolve(response);
        // The call reads it a task later, which is too late to count as handling a rejection.
        call.response.catch(() => {});
      },
    }),
  );

  function onReset(event: Event) {
    const call = event.isTrusted && calls.get(event.target!);
    if (!call) return;
    const cancel = () => event.defaultPrevented || call.fail('Tool execution cancelled by a form reset');
    // After a script's `reset()` the event is over by the next microtask. After a click, only by the next task.
    queueMicrotask(() => (event.eventPhase ? setTimeout(cancel) : cancel()));
  }

  return (root: EventTarget) => {
    root.addEventListener('submit', callOf as (event: Event) => void, true);
    root.addEventListener('reset', onReset, true);
  };
}
