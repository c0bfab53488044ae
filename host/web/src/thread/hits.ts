/** Marks a search's words in the step that it led to, without touching that step's DOM. */

const MOST_MARKS = 200;

/** Drops case and accents, as the search index does. */
function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function patternOf(search: string): RegExp | undefined {
  const terms = fold(search).match(/["“”][^"“”]+["“”]|\S+/g) ?? [];
  const patterns = terms.flatMap((term) => {
    const words = term.match(/[\p{L}\p{N}]+|\p{Extended_Pictographic}/gu)?.join("[^\\p{L}\\p{N}]*");
    // In a script that puts spaces between words, a term matches only at the start of a word.
    return words ? [/^[a-z\d]/.test(words) ? `(?<![a-z\\d])${words}` : words] : [];
  });
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "gu") : undefined;
}

function rangesIn(node: Node, pattern: RegExp): Range[] {
  let [folded, offset] = ["", 0];
  /** For each code unit of `folded`, this holds the offset of its character in the node. */
  const starts: number[] = [];
  for (const character of node.textContent ?? "") {
    folded += fold(character);
    while (starts.length < folded.length) starts.push(offset);
    offset += character.length;
  }
  return [...folded.matchAll(pattern)].slice(0, MOST_MARKS).map(({ index, 0: match }) => {
    const range = new Range();
    range.setStart(node, starts[index] ?? offset);
    range.setEnd(node, starts[index + match.length] ?? offset);
    return range;
  });
}

/** Highlights the search's matches in a step, and returns the first. */
export function markHits(step: Element | null, search: string): Range | undefined {
  const pattern = patternOf(search);
  if (!step || !pattern) return undefined;
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(step, NodeFilter.SHOW_TEXT);
  while (ranges.length < MOST_MARKS && texts.nextNode()) ranges.push(...rangesIn(texts.currentNode, pattern));
  if ("highlights" in CSS) CSS.highlights.set("hit", new Highlight(...ranges));
  return ranges[0];
}
