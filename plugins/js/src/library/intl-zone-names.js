/* exported intlZoneNames */

/**
 * The `timeZoneName` of a date. A zone has its present names whenever it has one of its present offsets. At other
 * times, or where locales.txt has no name, it is called by its offset, which is never wrong.
 * @param {Host} host
 * @returns {IntlZoneNames}
 */
function intlZoneNames(host) {
  /** @type {IntlLocales} */
  const { data } = host.load("intlLocales");

  /** @type {[offsets: number[], zones: string][]} */
  const FAMILIES = data("und", "zones");

  /** @type {(number: number) => string} */
  const twoDigits = (number) => `${number}`.padStart(2, "0");

  /**
   * @param {string[]} shapes East in whole hours and with minutes, west likewise, and no offset.
   * @param {number} offset
   */
  function offsetName(shapes, offset) {
    if (offset === 0) return shapes[4];
    const size = Math.abs(offset);
    const hours = Math.floor(size / 3600);
    const shape = shapes[(offset < 0 ? 2 : 0) + (size % 3600 === 0 ? 0 : 1)];
    const seconds = size % 60 === 0 ? "" : shape[shape.indexOf("{m}") - 1] + twoDigits(size % 60);
    return shape
      .replace("{h}", `${hours}`)
      .replace("{hh}", twoDigits(hours))
      .replace("{m}", twoDigits(Math.floor(size / 60) % 60) + seconds);
  }

  return {
    namer(source, zone, style) {
      const zones = data(source, "zones");
      const shapes = zones[style.startsWith("long") ? "long" : "short"];
      const family = FAMILIES.findIndex(([, members]) => members.includes(` ${zone} `));
      const names = zones[`${style} ${family}`]?.split("|");
      // CLDR's names start in 1970.
      return (time, offset) =>
        ((time >= 0 || zone === "UTC") && names?.[FAMILIES[family][0].indexOf(offset)]) || offsetName(shapes, offset);
    },
  };
}
