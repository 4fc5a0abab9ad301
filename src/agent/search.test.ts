import { expect, test } from 'vitest';
import { search } from './search.js';

const tools = [
  ['list_tags'],
  ['create_job'],
  ['list_categories'],
  ['list_movies'],
  ['get_status'],
  ['getAPIKey'],
  ['cancel', '주문 취소'],
  ['track', 'تتبع طلب'],
].map(([name, description = '']) => ({ key: name, name, description }));

test.each([
  ['tag', 'list_tags'],
  ['jobs', 'create_job'],
  ['category', 'list_categories'],
  ['movie', 'list_movies'],
  ['statuses', 'get_status'],
  ['api key', 'getAPIKey'],
  ['주문을 취소해줘', 'cancel'],
  ['الطلب', 'track'],
])('%s finds %s', async (query, name) => {
  expect((await search(tools, query)).map((tool) => tool.name)).toEqual([name]);
});
