const SHOE_SIZES = ['38', '39', '40', '41', '42', '43', '44', '45'];

export const products = [
  {
    id: 'ridgeline',
    name: 'Ridgeline Trail Shoe',
    price: 129,
    category: 'Footwear',
    sizes: SHOE_SIZES,
    tone: 25,
    keywords: 'running runner sneaker trainer',
    summary: 'Cushioned and steady, for long days on rocky paths.',
    facts: { Weight: '290 g', Drop: '6 mm', Lugs: '4 mm' },
  },
  {
    id: 'scree',
    name: 'Scree Trail Shoe',
    price: 149,
    category: 'Footwear',
    sizes: SHOE_SIZES.slice(2),
    tone: 185,
    keywords: 'running runner racing sneaker trainer',
    summary: 'Light and low, with deep lugs for mud and loose ground.',
    facts: { Weight: '225 g', Drop: '4 mm', Lugs: '6 mm' },
  },
  {
    id: 'cairn',
    name: 'Cairn Hiking Boot',
    price: 189,
    category: 'Footwear',
    sizes: SHOE_SIZES,
    tone: 40,
    keywords: 'leather waterproof walking',
    summary: 'Waterproof leather, with a sole that can be replaced.',
    facts: { Weight: '610 g', Upper: 'Nubuck', Height: 'Mid' },
  },
  {
    id: 'squall',
    name: 'Squall Rain Jacket',
    price: 159,
    category: 'Clothing',
    sizes: ['S', 'M', 'L', 'XL'],
    tone: 140,
    keywords: 'waterproof shell coat raincoat hiking',
    summary: 'A three-layer shell that packs into its own hood.',
    facts: { Weight: '310 g', Waterproofing: '20,000 mm', Seams: 'Taped' },
  },
  {
    id: 'switchback',
    name: 'Switchback Backpack',
    price: 109,
    category: 'Accessories',
    tone: 85,
    keywords: 'pack bag rucksack daypack hiking',
    summary: 'Room for a day out, or a night in a hut.',
    facts: { Weight: '890 g', Volume: '32 l', Fabric: 'Recycled nylon' },
  },
  {
    id: 'hollow',
    name: 'Hollow Tent',
    price: 299,
    category: 'Camping',
    tone: 205,
    keywords: 'shelter two person camp',
    summary: 'A free-standing dome for two, up in five minutes.',
    facts: { Weight: '1.7 kg', Sleeps: '2', Seasons: '3' },
  },
  {
    id: 'glowworm',
    name: 'Glowworm Lantern',
    price: 39,
    category: 'Camping',
    tone: 250,
    keywords: 'light lamp torch camp',
    summary: 'Warm, dimmable light for a week of evenings.',
    facts: { Weight: '180 g', Brightness: '400 lm', Charging: 'USB-C' },
  },
  {
    id: 'tarn',
    name: 'Tarn Flask',
    price: 32,
    category: 'Accessories',
    tone: 10,
    keywords: 'water bottle thermos mug insulated',
    summary: 'Keeps tea hot until the summit. Comes with a mug.',
    facts: { Weight: '340 g', Volume: '750 ml', 'Stays hot': '12 h' },
  },
];

export const money = (amount) => `€${amount}`;
export const productUrl = ({ id }) => `/product?id=${id}`;

/** Lower case and singular, so that "Shoes" finds "shoe". */
const wordsOf = (text) =>
  (text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []).map((word) => word.replace(/s$/, ''));

const wordsAbout = ({ name, category, keywords }) => wordsOf(`${name} ${category} ${keywords}`);

const ORDERS = {
  featured: () => 0,
  cheapest: (a, b) => a.price - b.price,
  priciest: (a, b) => b.price - a.price,
};
export const SORTS = Object.keys(ORDERS);

/** The products that match the most words of the query. An empty query matches all. */
export function search(query, sort) {
  const wanted = wordsOf(query);
  const scores = products.map((product) => {
    const words = wordsAbout(product);
    return wanted.filter((word) => words.some((known) => known.startsWith(word))).length;
  });
  const best = Math.max(query.trim() ? 1 : 0, ...scores);
  return products.filter((_, index) => scores[index] === best).sort(ORDERS[sort]);
}

/** The products that an id, a name or a description such as "water bottle" may mean. Every word must fit. */
export function productsCalled(text) {
  const wanted = wordsOf(String(text ?? ''));
  if (wanted.length === 0) return [];
  return products.filter((product) => wanted.every((word) => wordsAbout(product).includes(word)));
}

/** The product that the text names, if it names exactly one. */
export function findProduct(text) {
  const [product, another] = productsCalled(text);
  return another ? undefined : product;
}

const SIZE_WORDS = { SMALL: 'S', MEDIUM: 'M', LARGE: 'L', EXTRALARGE: 'XL' };

/** Takes a size as people write it: 42, "EU 42", " m ", "medium". */
export function findSize({ sizes }, size) {
  const wanted = String(size ?? '')
    .toUpperCase()
    .replace(/SIZE|EUR?|[\s-]/g, '');
  return sizes.find((known) => known === (SIZE_WORDS[wanted] ?? wanted));
}
