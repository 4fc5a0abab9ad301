import type { Agent } from '../agent/agent.js';
import { standingQuestion } from '../agent/consent.js';
import { callsOf, isSettled, type ApprovalReason, type Outcome } from '../agent/conversation.js';
import { outcomeOf } from '../agent/execution.js';
import { callable, definitionsOf, isLarge } from '../agent/offer.js';
import { errorOutcome, invalidArguments } from '../agent/outcomes.js';
import type { Settings } from '../agent/settings.js';
import { classify, ruleFor } from '../agent/tool-policy.js';
import { grantFor, type Tool } from '../agent/tool.js';
import { validate } from '../shared/validation/validate.js';
import { changesBetween } from './changes.js';
import { findingsFor } from './findings.js';
import { createInspector } from './inspector.js';
import type { Report, RunTool, ToolReport } from './report.js';
import { SeenTools } from './seen-tools.js';
import { Timeline } from './timeline.js';
import { unregisteredTools } from './unregistered.js';
import { wireTool } from '../providers/chat-completions/functions.js';
import { mapSchema } from '../providers/schema/index.js';
import { describeRuntime, diagnose } from '../sources/page/diagnostics.js';
import type { PageTools } from '../sources/page/page-tools.js';

const CONSENT: Partial<Record<ApprovalReason, string>> = {
  write: 'Asks, and the visitor may allow it for the conversation.',
  consequential: 'Asks each time, because it is consequential.',
  policy: 'Asks each time, because of approval or toolPolicy.',
  'unknown-hints': 'Asks each time, because this runtime cannot report consequentialHint.',
};

/** Wires the inspector to a chat: gathers what it shows from the agent, the tools and the provider's mapping. */
export function inspect(agent: Agent, source: PageTools, settings: () => Settings) {
  let timeline = new Timeline();
  let conversationId = agent.conversation.id;
  const byHand = new Map<string, Outcome>();
  const seen = new SeenTools();
  const recordTools = () => seen.record(source.discovery.tools, source.pageUrl);

  const isAnnotated = (tool: Tool) =>
    tool.readOnly ||
    tool.consequential ||
    !!source.discovery.listing.entries.get(tool.key)?.handle.annotations;

  function consentFor(tool: Tool) {
    const question = standingQuestion(tool, settings());
    if (!question) return 'Runs without asking.';
    const isGranted = question.canAlways && agent.conversation.grants.includes(grantFor(tool));
    return isGranted ? 'Allowed for this conversation.' : CONSENT[question.reason]!;
  }

  async function read(): Promise<Report> {
    const listed = (await source.list()).map((tool) => classify(tool, settings()));
    const named = callable({ names: agent.names, settings }, listed);
    const definitions = new Map(
      definitionsOf([...named]).map((definition) => [named.get(definition.name), definition]),
    );
    const outcomes = new Map(Array.from(byHand, ([key, outcome]) => [key, [outcome]]));
    for (const call of agent.messages.flatMap(callsOf).filter(isSettled)) {
      if (call.tool) outcomes.set(call.tool.key, [...(outcomes.get(call.tool.key) ?? []), call]);
    }

    const tools = listed.map((tool): ToolReport => {
      const report = {
        tool,
        consent: consentFor(tool),
        findings: findingsFor(tool, isAnnotated(tool), outcomes.get(tool.key) ?? []),
      };
      const definition = definitions.get(tool);
      if (!definition) {
        const withheld = ruleFor(tool, settings()) === 'hide' ? 'Hidden by toolPolicy.' : 'A debugging tool.';
        return { ...report, withheld, changes: [] };
      }
      const isOffered = !isLarge(named) || agent.conversation.offered.includes(tool.key);
      const sent = wireTool(definition).function;
      return {
        ...report,
        withheld: isOffered
          ? undefined
          : 'There are too many tools to offer all. The model can find it with find_tools.',
        definition: sent,
        changes: changesBetween(tool, sent, mapSchema(tool.inputSchema).renamed),
      };
    });
    return {
      runtime: describeRuntime(),
      problems: [...unregisteredTools(listed), ...diagnose(source.discovery, source.fromOrigins, true)],
      tools,
      siteTools: seen.entries,
      timeline: timeline.entries,
    };
  }

  const runTool: RunTool = async (tool, written, signal) => {
    const { input, issues } = validate(tool.inputSchema, written);
    if (issues.length) return invalidArguments(issues);
    const execution = await source.execute(tool, input, signal);
    if (signal.aborted) return errorOutcome('cancelled', 'You cancelled the call.');
    const outcome = outcomeOf({ name: tool.name, tool }, execution);
    byHand.set(tool.key, outcome);
    return outcome;
  };

  const inspector = createInspector(read, runTool);
  agent.subscribe((events) => {
    // The next conversation may be another user's.
    const isAnother = conversationId !== agent.conversation.id;
    conversationId = agent.conversation.id;
    if (isAnother) {
      timeline = new Timeline();
      byHand.clear();
      inspector.forget();
    }
    timeline.record(events, agent.status);
    if (events.length || isAnother) inspector.refresh();
  });
  recordTools();
  return {
    element: inspector.element,
    onToolsChange() {
      recordTools();
      inspector.refresh();
    },
  };
}
