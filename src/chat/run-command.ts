import type { Command } from './commands.js';
import type { HistoryBinding } from './history-binding.js';
import { seedReplaces } from './seed.js';

export function runCommand(binding: HistoryBinding, command: Command): unknown {
  const { agent, history } = binding;
  switch (command.type) {
    case 'send':
      return agent.send(command.text, command.attachments);
    case 'unqueue':
      return agent.unqueue(command.messageId);
    case 'stop':
    case 'resume':
    case 'regenerate':
      return agent[command.type]();
    case 'edit':
      return agent.edit(command.messageId, command.text, command.attachments);
    case 'approve':
      return agent.approve(command.callId, command.always);
    case 'approveAll':
    case 'deny':
    case 'cancel':
      return agent[command.type](command.callId);
    case 'rate':
      return agent.rate(command.messageId, command.feedback);
    case 'setDraft':
      return binding.setDraft(command.draft);
    case 'reset':
      return binding.reset(command.messages);
    case 'seed':
      return seedReplaces(command.messages, agent.messages) && binding.reset(command.messages);
    case 'dismissNotice':
      return binding.dismissNotice();
    case 'listThreads':
      return history?.threadSync?.refresh();
    case 'openThread':
    case 'deleteThread':
      return binding[command.type](command.id);
    case 'exportThread':
      return history!.threadSync!.threads.export(command.id);
    default:
      return command satisfies never;
  }
}
