/** Controls, the marks that reorder text, and characters with no width. Joiners are left, since scripts need them. */
const HIDDEN = /\r(?!\n)|(?![\t\n\r])\p{Cc}|[\u200b\u2028-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]|(?<!^)\ufeff/gu;

/** Spells out what would be invisible or would disguise its neighbours, so that a card shows what will run. */
export function reveal(text: string): string {
  return text.replace(HIDDEN, (it) => `‹U+${(it.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`);
}
