// Dates in Europe/Rome, as people and programs spell them. V8 also finds a date in "foo 1", which is left out.

/* global random, int, pick, check */

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const ZONE_NAMES = "Z UT UTC GMT EST EDT CST CDT MST MDT PST PDT".split(" ");
const CLOCK_CHANGES = [
  [2026, 3, 29],
  [2026, 10, 25],
  [1995, 9, 24],
  [2040, 3, 25],
];

const two = (number) => String(number).padStart(2, "0");

/** The fields of a local time, often in the hours around a change of the clocks. */
function moment() {
  const nearChange = random() < 0.25;
  const [year, month, day] = nearChange ? pick(CLOCK_CHANGES) : [int(1950, 2049), int(1, 12), int(1, 28)];
  const hour = nearChange ? int(0, 4) : pick([0, 12, int(0, 23), int(0, 23)]);
  return { year, month, day, hour, minute: pick([0, int(0, 59)]), second: int(0, 59) };
}

function spellings({ year, month, day, hour, minute, second }) {
  const name = MONTHS[month - 1];
  const short = name.slice(0, 3);
  const weekday = DAYS[new Date(Date.UTC(year, month - 1, day)).getUTCDay()];
  const iso = `${year}-${two(month)}-${two(day)}`;
  const minutes = `${two(hour)}:${two(minute)}`;
  const seconds = `${minutes}:${two(second)}`;
  const fraction = `${seconds}.${Array.from({ length: int(1, 9) }, () => int(0, 9)).join("")}`;
  const clock = () => pick([minutes, seconds, fraction]);
  const half = hour < 12 ? pick(["AM", "am"]) : pick(["PM", "pm"]);
  const twelve = `${hour % 12 || 12}:${two(minute)}${pick(["", `:${two(second)}`])}${pick([" ", " ", "\u202f"])}${half}`;
  const [sign, hours, rest] = [pick(["+", "-"]), int(0, 12), pick(["00", "00", "30", "45"])];
  const [offset, tight] = [`${sign}${two(hours)}:${rest}`, `${sign}${two(hours)}${rest}`];
  const zone = pick([pick(ZONE_NAMES), tight, offset, `GMT${tight}`, `UTC${offset}`, `GMT${sign}${hours}`]);
  const written = () =>
    pick([
      `${short} ${day}, ${year}`,
      `${short}. ${day}, ${year}`,
      `${name} ${day}, ${year}`,
      `${name.toLowerCase()} ${day} ${year}`,
      `${weekday}, ${name} ${day}, ${year}`,
      `${day} ${name} ${year}`,
      `${two(day)} ${short} ${year}`,
      `${two(day)}-${short}-${year}`,
      `${day}-${short.toUpperCase()}-${two(year % 100)}`,
      `${two(day)}/${short}/${year}`,
      `${year}-${short}-${two(day)}`,
      `${month}/${day}/${year}`,
      `${two(month)}/${two(day)}/${year}`,
      `${month}/${day}/${two(year % 100)}`,
      `${two(month)}-${two(day)}-${year}`,
      `${year}/${two(month)}/${two(day)}`,
      `${year}/${month}/${day}`,
      `${year}.${two(month)}.${two(day)}`,
      `${year}-${month}-${day}`,
    ]);
  return [
    pick([iso, iso, iso.slice(0, 7), `${year}`, `${name} ${year}`, `${short} ${year}`]),
    `${iso}T${clock()}`,
    `${iso}T${clock()}${pick(["Z", "z", offset, tight])}`,
    `${iso} ${pick([clock(), twelve])}`,
    `${iso} ${clock()}${pick(["Z", offset, tight, `${sign}${two(hours)}`, ` ${zone}`])}`,
    written(),
    pick([` ${written()} `, `${written()}\r\n`, written()]),
    `${written()}${pick([" ", ", "])}${pick([clock(), `${hour}:${two(minute)}`])}`,
    `${written()}${pick([" ", ", "])}${twelve}`,
    `${written()} ${pick([seconds, twelve])} ${zone}`,
    `${weekday.slice(0, 3)}, ${day} ${short} ${year} ${seconds} ${pick([zone, tight, `${tight} (CET)`])}`,
    pick([
      `${weekday.slice(0, 3)} ${short} ${two(day)} ${year} ${seconds} GMT${tight} (Some Standard Time)`,
      `${weekday.slice(0, 3)} ${short} ${String(day).padStart(2)} ${seconds} ${year}`,
      `${weekday.slice(0, 3)} ${short} ${two(day)} ${seconds} ${pick(["UTC", "PST", tight])} ${year}`,
      `${weekday}, ${two(day)}-${short}-${two(year % 100)} ${seconds} GMT`,
    ]),
  ];
}

const read = (text) => check([text], () => [Date.parse(text), new Date(text).toJSON()]);

for (let i = 0; i < 110; i++) spellings(moment()).forEach(read);

const EDGES = `2024-02-29|2026-02-30|Feb 30, 2026|4/31/2026|2026-12-25T24:00:00|Sept 5, 2026|0001-01-01T00:00:00Z
  |0099-12-31|9999-12-31 23:59:59|+012026-12-25T10:00:00Z|-000001-01-01T00:00:00Z|+275760-09-13T00:00:00.000Z
  |1969-12-31T23:59:59.999Z|2026-12-25t10:00:00z`;
const INVALID = `|Invalid Date|not a date|N/A|null|tomorrow|December|10:00|2026-13-01|2026-00-10|2026-12-32|25/12/2026
  |25.12.2026|13/13/2026|Dec 32, 2026|2026-12-25T|2026-12-25T25:00|2026-12-25T10:60|2026-12-25T10:00:61
  |2026-12-25T24:00:01|2026-12-25 25:00|Dec 25, 2026 13:00 PM|2026-12-25T10:00:00+25:00|2026-12-25T10:00:00Zulu
  |Dec 25, 2026 nonsense|1798189200000|+275760-09-13T00:00:00.001Z|2026年12月25日`;
for (const text of `${EDGES}|${INVALID}`.split("|")) read(text.trim());

const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const local = (date) => [date.getTime(), ...[...FIELDS, "Day", "TimezoneOffset"].map((name) => date[`get${name}`]())];

for (let i = 0; i < 130; i++) {
  const { year, month, day, hour, minute, second } = moment();
  const fields = [year, month - 1, day, hour, minute, second, int(0, 999)].slice(0, pick([2, 3, 4, 5, 6, 7, 7]));
  if (random() < 0.2) fields[int(1, fields.length - 1)] = pick([-1, 0, 61, 400, 1.9, "3", null, NaN, undefined]);
  check(["new Date", fields], () => [local(new Date(...fields)), Date.UTC(...fields)]);

  const time = Date.UTC(year, month - 1, day, hour, minute, second);
  const date = new Date(time);
  // The zone's name, in brackets, is up to the engine.
  check(["as text", time], () => [date.toString().slice(0, 33), date.toDateString(), date.toTimeString().slice(0, 17)]);
  check(["its own text", time], () =>
    ["toString", "toUTCString", "toISOString", "toDateString"].map((method) => Date.parse(date[method]()) - time),
  );
  const field = pick(FIELDS);
  const values = [date[`get${field}`]() + pick([-1, 1, 1, 7, 24, -40]), int(0, 11)].slice(0, pick([1, 1, 2]));
  check([time, `set${field}`, values], () => [date[`set${field}`](...values), local(date)]);
}

const ARGUMENTS = [
  ...[0, -0, -1, 1.9, 8.64e15, 8.64e15 + 1, NaN, Infinity, null, undefined, true, 1n, Symbol("time"), {}],
  ...[new Date(5), new Date(NaN), new Number(5), new String("Dec 25, 2026"), ["2026-12-25 10:00"]],
  { valueOf: () => 5, toString: () => "Dec 25, 2026" },
  { [Symbol.toPrimitive]: (hint) => (hint === "default" ? "12/25/2026" : "12/26/2026") },
  Object.assign(new Date(5), { valueOf: () => 6 }),
];
for (const value of ARGUMENTS) check(["new Date", value], () => new Date(value));
for (const value of [undefined, null, 2026, ["Dec 25, 2026"], Symbol("text")]) {
  check(["Date.parse", value], () => Date.parse(value));
}
check("a year of two digits", () => new Date(99, 0).getFullYear());
check("two strings", () => new Date("2026", "11"));
check("an invalid date", () => [local(new Date(NaN)), String(new Date(NaN)), new Date(NaN).setFullYear(2026)]);
check("an invalid date as ISO", () => new Date("never").toISOString());
check("now", () => Math.abs(new Date() - Date.now()) < 60_000);
check("without new", () => [typeof Date(), Math.abs(Date.parse(Date("Dec 25, 1990")) - Date.now()) < 60_000]);
check("a subclass", () => {
  class Day extends Date {
    get year() {
      return this.getFullYear();
    }
  }
  const day = new Day("Dec 25, 2026");
  return [day, day.year, day instanceof Day, day instanceof Date, new Day(2026, 0), Day.parse("12/25/2026")];
});
check("another new.target", () => Reflect.construct(Date, ["Dec 25, 2026"], Object) instanceof Date);
check("bound", () => new (Date.bind(null, "Dec 25, 2026"))());
check("the constructor", () => [Date.name, Date.length, new Date(0).constructor === Date, Object.keys(Date)]);
check("its prototype", () => Object.getOwnPropertyDescriptor(Date, "prototype").writable);
check("its functions", () => [Date.parse, Date.UTC, Date.now].map(({ name, length }) => [name, length]));
