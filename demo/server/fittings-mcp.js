// A small MCP server over stdio, as a booking service might offer. The relay starts one for each conversation.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const fittings = [];
const answer = () => ({ content: [{ type: 'text', text: JSON.stringify({ fittings }) }] });

const server = new McpServer({ name: 'fittings', version: '1.0.0' });
server.registerTool(
  'book_fitting',
  {
    title: 'Book a fitting',
    description: 'Book a time to try things on in the store.',
    inputSchema: z.object({ day: z.enum(DAYS) }),
  },
  ({ day }) => {
    fittings.push(`${day} at 10:00`);
    return answer();
  },
);
server.registerTool(
  'get_fittings',
  {
    title: 'See my fittings',
    description: "Get the visitor's fittings.",
    annotations: { readOnlyHint: true },
  },
  answer,
);
await server.connect(new StdioServerTransport());
