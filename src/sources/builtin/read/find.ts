/** Searches one page. */
import MiniSearch from 'minisearch';
import { WORD_MATCHING } from '../../../shared/words.js';
import { paced } from './pace.js';
import type { Line } from './writer.js';

const PASSAGE = 700;
const MAX_QUERY = 500;
/** The share of the best score that a passage needs. */
const WEAKEST = 0.2;

export interface Passage {
  lines: Line[];
  /** The line that starts its section, which may be its own first. */
  heading?: Line;
}

function passagesOf(lines: Line[]): Passage[] {
  const passages: Passage[] = [];
  let heading: Line | undefined;
  let size = Infinity;
  for (const [index, line] of lines.entries()) {
    const isStart = line.fragment !== undefined || line.area !== lines[index - 1]?.area;
    if (isStart) heading = line.fragment === undefined ? undefined : line;
    if (isStart || size > PASSAGE) {
      passages.push({ lines: [], heading });
      size = 0;
    }
    passages.at(-1)!.lines.push(line);
    size += line.text.length;
  }
  return passages;
}

/** The passages that match, best first. */
export async function findPassages(lines: Line[], query: string): Promise<Passage[]> {
  const passages = passagesOf(lines);
  const index = new MiniSearch({ fields: ['heading', 'text'], ...WORD_MATCHING });
  let id = 0;
  await paced(() => {
    const passage = passages[id];
    if (!passage) return false;
    index.add({
      id: id++,
      heading: passage.heading?.text,
      text: passage.lines.map(({ text }) => text).join('\n'),
    });
    return true;
  }, 1);
  const boostDocument = (found: number) => (passages[found]!.lines[0]!.area === 'around' ? 0.3 : 1);
  const matches = index.search(query.slice(0, MAX_QUERY), { boost: { heading: 2 }, boostDocument });
  return matches
    .filter(({ score }) => score > matches[0]!.score * WEAKEST)
    .map((match) => passages[match.id as number]!);
}
