import { readFileSync } from "node:fs";
import { isEnglish } from "./languages.mjs";
import { requiredPart } from "./parts.mjs";

const SEASONS = [Date.UTC(2025, 0, 15), Date.UTC(2025, 6, 15)];

/**
 * @param {string} locale
 * @param {string} timeZone
 * @param {Intl.DateTimeFormatOptions["timeZoneName"]} timeZoneName
 */
const zoneFormat = (locale, timeZone, timeZoneName) => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName });

/**
 * @param {Intl.DateTimeFormat} format
 * @param {number} time
 */
const zoneName = (format, time) => requiredPart(format.formatToParts(time), "timeZoneName");

/**
 * @param {string} zone
 * @param {number} time
 */
function offsetOf(zone, time) {
  const name = zoneName(zoneFormat("en", zone, "longOffset"), time);
  const match = /^GMT(?:(.)(\d+):(\d+))?/.exec(name);
  if (!match) throw new Error(`Can't read the offset of ${zone}: ${name}`);
  const [, sign, hours = 0, minutes = 0] = match;
  return (sign === "-" ? -60 : 60) * (60 * Number(hours) + Number(minutes));
}

/** Zones that have the same offsets and names, such as those of Central European Time. */
function zoneFamilies() {
  const listed = readFileSync("/usr/share/zoneinfo/tzdata.zi", "utf8").matchAll(/^(?:Z|L \S+) (\S+)/gm);
  /** @type {Map<string, { offsets: number[], zones: string[] }>} */
  const families = new Map();
  for (const zone of [...listed].map((match) => match[1]).sort()) {
    let format;
    try {
      format = zoneFormat("en", zone, "long");
    } catch {
      continue; // Node doesn't know it.
    }
    const names = SEASONS.map((time) => zoneName(format, time));
    if (names.every((name) => name.startsWith("GMT"))) continue;
    const offsets = [...new Set(SEASONS.map((time) => offsetOf(zone, time)))];
    const short = SEASONS.map((time) => zoneName(zoneFormat("en", zone, "short"), time));
    const key = [names, short, offsets].join();
    const family = families.get(key) ?? { offsets, zones: [] };
    family.zones.push(zone);
    families.set(key, family);
  }
  return [...families.values()];
}

export const FAMILIES = zoneFamilies();

// Outside English, only these and the zones of the locale's own country have long names.
const WELL_KNOWN = `UTC Europe/London Europe/Lisbon Europe/Paris Europe/Athens Europe/Moscow America/New_York
  America/Chicago America/Denver America/Los_Angeles America/Sao_Paulo Asia/Kolkata Asia/Shanghai Asia/Tokyo
  Australia/Sydney`.split(/\s+/);

/**
 * The shapes of an offset, and names under "<width> <family>", in the order of the family's offsets.
 * @param {string} locale
 */
export function zones(locale) {
  // Node has one or the other, by its version. The es2023 types have neither.
  /** @type {Intl.Locale & { getTimeZones?: () => string[], timeZones?: string[] }} */
  const region = new Intl.Locale(locale);
  const own = region.getTimeZones?.() ?? region.timeZones;
  if (!own) throw new Error(`Intl lists no zones for ${locale}`);
  /** @type {Record<string, string | string[]>} */
  const found = {};
  for (const width of /** @type {const} */ (["short", "long"])) {
    /** @param {string} zone */
    const offset = (zone) => zoneName(zoneFormat(locale, zone, `${width}Offset`), SEASONS[0]);
    const shapes = ["Etc/GMT-3", "Asia/Tehran", "Etc/GMT+3", "America/St_Johns"].map((zone) =>
      offset(zone).replace(/30/, "{m}").replace(/03/, "{hh}").replace(/3/, "{h}"),
    );
    found[width] = [...shapes, offset("UTC")];
    FAMILIES.forEach(({ offsets, zones }, family) => {
      const zone = zones.find((name) => WELL_KNOWN.includes(name)) ?? zones.find((name) => own.includes(name));
      if (width === "long" && !zone && !isEnglish(locale)) return;
      const named = zoneFormat(locale, zone ?? zones[0], width);
      const names = SEASONS.slice(0, offsets.length).map((time) => zoneName(named, time));
      const shown = names.map((name) => (/[+−-]\d/.test(name) ? "" : name));
      if (shown.some(Boolean)) found[`${width} ${family}`] = shown.join("|");
    });
  }
  return found;
}
