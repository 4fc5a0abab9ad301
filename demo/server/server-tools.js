import { fileURLToPath } from 'node:url';
import { findProduct } from '../shop/data/catalog.js';

/** The relay's options for the page /server-tools. No other page asks for these tools. */
export function serverTools() {
  let reservations = 0;
  const reserveProduct = {
    name: 'reserve_product',
    title: 'Reserve in the store',
    description: 'Put a product aside in the store, and get its reservation number.',
    inputSchema: {
      type: 'object',
      properties: { product: { type: 'string', description: 'Its English name or id' } },
      required: ['product'],
    },
    execute({ product }) {
      const found = findProduct(product);
      if (!found) return { error: `No single product is called "${product}".` };
      return { reservation: `R${++reservations}`, product: found.name };
    },
  };
  const fittings = {
    command: process.execPath,
    args: [fileURLToPath(new URL('fittings-mcp.js', import.meta.url))],
    tools: ['book_fitting', 'get_fittings'],
  };
  return { tools: [reserveProduct], mcpServers: { fittings } };
}
