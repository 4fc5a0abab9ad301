import { newId } from '../../agent/conversation.js';
import { LIMITS } from '../../agent/limits.js';
import type { ModelCall, ModelEvent } from '../../agent/provider.js';
import { parseJson } from '../../shared/values.js';
import type { CallDelta } from './chunk.js';
import { cutOff } from '../transport/retry.js';

/** Puts calls together from their fragments. Providers omit or repeat indexes, ids and names, so all three are weighed. */
export class CallAssembler {
  private announced = 0;
  private size = 0;
  private readonly list: ModelCall[] = [];
  private readonly byIndex = new Map<number, ModelCall>();

  /** Takes in one network read's fragments, and announces each call whose name is now whole. */
  read(fragments: CallDelta[]): ModelEvent[] {
    for (const fragment of fragments) this.add(fragment);
    const events: ModelEvent[] = [];
    for (let call; (call = this.list[this.announced])?.name; this.announced++) {
      if (!call.arguments && call === this.list.at(-1)) break;
      events.push({ type: 'call-start', name: call.name });
    }
    return events;
  }

  private add({ index, id, function: part, extra_content }: CallDelta) {
    const name = part?.name ?? '';
    const given = part?.arguments ?? '';
    const text = typeof given === 'string' ? given : JSON.stringify(given);
    let call =
      index == null
        ? (this.list.findLast((known) => known.id === id) ?? this.list.at(-1))
        : this.byIndex.get(index);

    if (!call || startsAnother(call, id, name, text, index != null))
      this.list.push((call = { id: '', name: '', arguments: '' }));
    if (index != null) this.byIndex.set(index, call);
    call.id ||= id ?? '';
    call.name = name.startsWith(call.name) ? name : call.name + name;
    call.arguments += text;
    // The agent counts only what it is shown, and sees no arguments until they are whole.
    if ((this.size += text.length) > LIMITS.reply)
      throw cutOff(`The reply passed the limit of ${LIMITS.reply} characters.`);
    if (extra_content) call.opaque = { extra_content };
  }

  /** The whole calls, with distinct ids. */
  finish(): ModelCall[] {
    const ids = new Set(['']);
    for (const call of this.list) {
      if (!call.name) throw cutOff('A tool call came without a name.');
      // Nine letters and digits is the one form that every provider takes.
      if (ids.has(call.id)) call.id = newId().slice(-9);
      ids.add(call.id);
    }
    return this.list;
  }
}

function startsAnother(call: ModelCall, id: CallDelta['id'], name: string, text: string, indexed: boolean) {
  if (id && call.id && id !== call.id) return true;
  if (!name || !call.name) return false;
  if (name === call.name ? (id && indexed) || text[0] !== '{' : indexed && !call.arguments) return false;
  return call.arguments ? parseJson(call.arguments) !== undefined : name !== call.name;
}
