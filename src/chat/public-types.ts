/// <reference types="webmcp-types" preserve="true" />
export type {
  AssistantMessage,
  Attachment,
  Conversation,
  ErrorCode,
  Failure,
  FailureKind,
  Feedback,
  Json,
  JsonObject,
  Message,
  Part,
  ToolCall,
  UserMessage,
} from '../agent/conversation.js';
export type { AgentEvent, AgentEvents } from '../agent/events.js';
export type { MessageInput } from '../agent/check-messages.js';
export type {
  FunctionDefinition,
  ModelCall,
  ModelEvent,
  ModelMessage,
  ModelRequest,
  Provider,
  Usage,
} from '../agent/provider.js';
export type { ApprovalMode, ToolPolicy, ToolRule } from '../agent/settings.js';
export type { Status } from '../agent/status.js';
export type { Tool } from '../agent/tool.js';
export type { RequestHeaders, SiteContext } from './agent-config.js';
