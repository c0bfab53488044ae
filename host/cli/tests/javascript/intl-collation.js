// Intl.Collator.

/* global random, int, pick, check */

const LOCALES = [undefined, "en-US", "de", "sv-SE", "da", "es", "fr-FR", "tr", "pl", "cs", "en-u-kn", "en-u-kf-upper"];
const PIECES = [..."aAbBcCzZnNoOiIäÄåéÉñöıłč -_.", "ch", "1", "2", "10", "007"];

const anyWord = () => Array.from({ length: int(0, 3) }, () => pick(PIECES)).join("");

for (let i = 0; i < 500; i++) {
  const locale = pick(LOCALES);
  const options = {};
  if (random() < 0.3) options.numeric = pick([true, false]);
  if (random() < 0.4) options.sensitivity = pick(["base", "accent", "case", "variant"]);
  if (random() < 0.2) options.caseFirst = pick(["upper", "lower"]);
  if (random() < 0.2) options.ignorePunctuation = true;
  const words = Array.from({ length: 6 }, anyWord);
  check([locale, options, words], () => [...words].sort(new Intl.Collator(locale, options).compare));
}

check("without new", () => Intl.Collator().compare("a", "B"));
check("converts", () => new Intl.Collator("en", { numeric: true }).compare(10, 9));
check("resolved", () => new Intl.Collator("de", { sensitivity: "base", numeric: 1 }).resolvedOptions());
check("no such sensitivity", () => new Intl.Collator("en", { sensitivity: "high" }));
check("no such tag", () => new Intl.Collator("en_US"));
