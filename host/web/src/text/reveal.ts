/** Controls, the marks that reorder text, and characters with no width. Joiners are left, since scripts need them. */
const HIDDEN = /\r(?!\n)|(?![\t\n\r])\p{Cc}|[\u00ad\u200b\u2028-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]|(?<!^)\ufeff/gu;

/** A selector has a use after an emoji, an ideograph or a Mongolian letter, and in a keycap. A second has none. */
const STRAY_SELECTOR = /(?<![\p{Extended_Pictographic}\p{Ideographic}\u1820-\u18aa])\p{Variation_Selector}(?!\u20e3)/gu;

/** These have a use in a line with right-to-left letters, where they move nothing that such a letter could not. */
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
