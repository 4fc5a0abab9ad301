// The events of one text answer in each backend protocol: those before it, one for each delta, and those after it.
import { EventEncoder } from '@ag-ui/encoder';

const encoder = new EventEncoder();
const agUi = (...events) => events.map((event) => encoder.encode(event)).join('');
const aiSdk = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
const run = { threadId: 'bench', runId: 'bench' };

export const BACKEND_STREAMS = new Map([
  [
    'ai-sdk',
    {
      before: aiSdk({ type: 'start' }, { type: 'start-step' }, { type: 'text-start', id: '0' }),
      delta: (delta) => aiSdk({ type: 'text-delta', id: '0', delta }),
      after: `${aiSdk({ type: 'text-end', id: '0' }, { type: 'finish-step' }, { type: 'finish' })}data: [DONE]\n\n`,
    },
  ],
  [
    'ag-ui',
    {
      before: agUi({ type: 'RUN_STARTED', ...run }, { type: 'TEXT_MESSAGE_START', messageId: 'bench' }),
      delta: (delta) => agUi({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'bench', delta }),
      after: agUi({ type: 'TEXT_MESSAGE_END', messageId: 'bench' }, { type: 'RUN_FINISHED', ...run }),
    },
  ],
]);
