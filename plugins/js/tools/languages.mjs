// A language's main locale comes first. All of these use the Gregorian calendar and Latin digits.
export const LOCALES =
  `en-US en-GB en-AU en-CA en-IE en-IN en-NZ en-SG en-ZA cs-CZ da-DK de-DE de-AT de-CH es-ES es-MX fi-FI
  fr-FR fr-CA fr-CH hi-IN id-ID it-IT ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR pt-PT ru-RU sv-SE tr-TR uk-UA vi-VN zh-CN
  zh-TW`.split(/\s+/);

/** @param {string} locale */
export const isEnglish = (locale) => locale.startsWith("en-");
