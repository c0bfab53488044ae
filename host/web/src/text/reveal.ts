/** This matches controls, marks that reorder text and zero-width characters, but not joiners, which scripts need. */
const HIDDEN = /\r(?!\n)|(?![\t\n\r])\p{Cc}|[\u00ad\u200b\u2028-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]|(?<!^)\ufeff/gu;

/** A variation selector is legitimate only once after an emoji, an ideograph or a Mongolian letter, or in a keycap. */
const STRAY_SELECTOR = /(?<![\p{Extended_Pictographic}\p{Ideographic}\u1820-\u18aa])\p{Variation_Selector}(?!\u20e3)/gu;

/** These marks are legitimate in a line with right-to-left letters, where they reorder no more than a letter could. */
const DIRECTION_MARK = /[\u061c\u200e\u200f]/g;
const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

function spell(character: string): string {
  return `‹U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

/** Spells out what would be invisible or would disguise its neighbours, so that a card shows what will run. */
export function reveal(text: string): string {
  const shown = text.replace(HIDDEN, spell).replace(STRAY_SELECTOR, spell);
  if (shown.search(DIRECTION_MARK) < 0) return shown;
  return shown.replace(/.+/g, (line) => (RIGHT_TO_LEFT.test(line) ? line : line.replace(DIRECTION_MARK, spell)));
}
