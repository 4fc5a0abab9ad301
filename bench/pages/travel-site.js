// A travel site of five pages. Each has three tools of its own, and three that every page has.
import { chatPage } from '../scripted-site.js';

const text = (description) => ({ type: 'string', description });
const DATE = text('A date, as YYYY-MM-DD');
const PEOPLE = { type: 'integer', minimum: 1, description: 'How many people travel' };

const tool = (name, description, properties = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
  annotations: { readOnlyHint: true },
});

/** The task calls the first two tools of each page. */
export const OWN_TOOLS = {
  '/flights': [
    tool('search_flights', 'Find flights between two cities, with times, stops and the lowest fare.', {
      from: text('The city or airport to leave from'),
      to: text('The city or airport to fly to'),
      date: DATE,
      people: PEOPLE,
    }),
    tool('get_fares', "Get a flight's fares, and the bags and changes that each includes.", {
      flight: text('The id from search_flights'),
    }),
    tool('get_seat_map', 'List the free seats of a flight, with their prices.', { flight: text('Its id') }),
  ],
  '/hotels': [
    tool('search_hotels', 'Find hotels with free rooms in a city, with ratings and prices for a night.', {
      city: text('The city to stay in'),
      arrival: DATE,
      departure: DATE,
      people: PEOPLE,
    }),
    tool('get_rooms', "Get a hotel's free rooms, with beds, meals and cancellation terms.", {
      hotel: text('The id from search_hotels'),
    }),
    tool('get_facilities', 'List what a hotel offers, such as parking or a pool.', { hotel: text('Its id') }),
  ],
  '/cars': [
    tool('search_cars', 'Find cars for hire at an airport or a station, with prices for a day.', {
      place: text('Where the car is collected'),
      start: DATE,
      end: DATE,
    }),
    tool('get_hire_terms', "Get a car's deposit, mileage limit and fuel policy.", {
      car: text('The id from search_cars'),
    }),
    tool('list_extras', 'List the extras for a car, such as a child seat.', { car: text('Its id') }),
  ],
  '/activities': [
    tool('search_activities', 'Find tours, museums and events in a city on a day.', {
      city: text('The city to visit'),
      date: DATE,
      kind: { enum: ['tour', 'museum', 'concert', 'sport'] },
    }),
    tool('get_time_slots', 'Get the times at which an activity still has places.', {
      activity: text('The id from search_activities'),
      people: PEOPLE,
    }),
    tool('get_meeting_point', 'Get the address where an activity starts.', { activity: text('Its id') }),
  ],
  '/insurance': [
    tool('quote_insurance', 'Get the price of each insurance plan for a trip.', {
      country: text('The country to visit'),
      start: DATE,
      end: DATE,
      people: PEOPLE,
    }),
    tool('get_cover', 'Get what a plan covers, with its limits and excesses.', {
      plan: text('The id from quote_insurance'),
    }),
    tool('list_exclusions', 'List what a plan does not cover.', { plan: text('Its id') }),
  ],
};
export const PATHS = Object.keys(OWN_TOOLS);

const COMMON_TOOLS = [
  tool('open_page', 'Go to another page of the site, which has other tools.', { page: { enum: PATHS } }),
  tool('get_trip', "Get what is in the visitor's trip so far, and its total price."),
  tool('search_help', 'Find help articles on bookings, payments and refunds.', { query: text('Keywords') }),
];

/** Runs in the page. It notes when the page's own tools came, and when the first request left. */
function registerTools(common, own, delay, resultLength) {
  const execute = (name) => (input) => {
    if (name !== 'open_page') return `${name} found: `.padEnd(resultLength, 'an offer and its price, ');
    setTimeout(() => location.assign(input.page));
    return `Opening ${input.page}.`;
  };
  const register = (tools) =>
    Promise.all(
      tools.map((each) => document.modelContext.registerTool({ ...each, execute: execute(each.name) })),
    );
  const registerOwn = () => register(own).then(() => (window.registeredAt = performance.now()));
  void register(common);
  if (delay === 0) void registerOwn();
  else if (delay) addEventListener('load', () => setTimeout(registerOwn, delay));

  const send = window.fetch;
  window.fetch = (request, options) => {
    if ((options?.method ?? request.method) === 'POST') window.requestedAt ??= performance.now();
    return send(request, options);
  };
}

/** A page's own tools come `delay` milliseconds after `load`: at once with 0, and never with `null`. */
export function travelSite({ hasList, hasForms, delay = 0, resultLength = 100 }) {
  const on = (page, tools) => tools.map((each) => ({ ...each, page }));
  const list = [...on(PATHS[0], COMMON_TOOLS), ...PATHS.flatMap((path) => on(path, OWN_TOOLS[path]))];
  const pageAt = (path) =>
    chatPage({
      title: path.slice(1),
      attributes: `${hasList ? 'site-tools="/site-tools.json"' : ''} ${hasForms ? 'builtin-tools="forms"' : ''}`,
      body: `<form method="post"><label>Email <input name="email"></label><button>Get offers on ${path.slice(1)}</button></form>`,
      script: `(${registerTools.toString()})(...${JSON.stringify([COMMON_TOOLS, OWN_TOOLS[path], delay, resultLength])})`,
    });
  return {
    '/site-tools.json': JSON.stringify(list),
    ...Object.fromEntries(PATHS.map((path) => [path, pageAt(path)])),
  };
}

/** Sends a message on the first page, and gives the times on the last, once the model has said "Done." */
export async function runTurn(browser, origin, lastPath) {
  const page = await browser.newPage();
  try {
    await page.goto(origin + PATHS[0]);
    await page
      .locator('[part~=input]')
      .fill('Plan a weekend in Lisbon for two: flights, hotel, car, a tour and insurance.');
    await page.locator('[part~=input]').press('Enter');
    await page.waitForURL(origin + lastPath, { timeout: 60_000 });
    await page.getByText('Done.').first().waitFor({ timeout: 60_000 });
    return await page.evaluate(() => ({
      loadedAt: performance.getEntriesByType('navigation')[0].loadEventStart,
      registeredAt: window.registeredAt,
      requestedAt: window.requestedAt,
    }));
  } finally {
    await page.close();
  }
}
