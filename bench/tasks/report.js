const count = (test) => (results) => results.filter(test).length;
const mean =
  (field, digits = 0) =>
  (results) =>
    (results.reduce((sum, result) => sum + result[field], 0) / results.length).toFixed(digits);
const distinct = (field) => (results) => [...new Set(results.map((result) => result[field]))].join(', ');

const COLUMNS = {
  Model: distinct('model'),
  WebMCP: distinct('runtime'),
  Half: distinct('half'),
  Build: distinct('build'),
  Commit: distinct('commit'),
  Finished: (results) => `${count((result) => result.finished)(results)} of ${results.length}`,
  'False claims': count(({ falseClaims }) => falseClaims.length > 0),
  'Of those, corrected': count(
    ({ falseClaims }) => falseClaims.length > 0 && falseClaims.every((claim) => claim.corrected),
  ),
  Requests: mean('requests', 1),
  'Input tokens': mean('inputTokens'),
  Cached: mean('cachedTokens'),
  Output: mean('outputTokens'),
  Seconds: mean('seconds'),
};

/** A Markdown table with a row for each half of each build. */
export function table(results) {
  const groupOf = ({ model, runtime, half, build }) => JSON.stringify([model, runtime, half, build]);
  const groups = [...new Set(results.map(groupOf))].sort((a, b) => a.localeCompare(b));
  const rows = groups.map((group) => {
    const members = results.filter((result) => groupOf(result) === group);
    return Object.values(COLUMNS).map((column) => String(column(members)));
  });
  const head = Object.keys(COLUMNS);
  const widths = head.map((_, index) => Math.max(...[head, ...rows].map((row) => row[index].length)));
  const line = (cells) => `| ${cells.map((cell, index) => cell.padEnd(widths[index])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

const oneLine = (text = '') => text.replace(/\s+/g, ' ').slice(0, 300);

/** One task's verdict and faults, and with `withTranscript` its calls and answers. */
export function describeResult(result, withTranscript) {
  const { finished, build, id, seconds, requests, faults, transcript, notDone } = result;
  const said = transcript.flatMap(({ role, content, calls = [] }) => [
    content && `${role}: ${oneLine(content)}`,
    ...calls.map((call) => `${call.name} ${oneLine(call.arguments)} → ${call.state} ${oneLine(call.result)}`),
  ]);
  const details = withTranscript ? [...said, notDone && `not done: ${oneLine(notDone)}`] : [];
  return [
    `${finished ? 'pass' : 'FAIL'} ${build} ${id} (${seconds} s, ${requests} requests)`,
    ...[...details, ...faults.map((fault) => `✗ ${fault}`)].filter(Boolean),
  ].join('\n    ');
}
