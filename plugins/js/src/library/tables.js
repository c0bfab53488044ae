/* exported tables */

/** @param {Host} host */
function tables(host) {
  /** @type {(delimiter: unknown) => void} */
  const checkDelimiter = (delimiter) => {
    if (typeof delimiter !== "string" || !/^[\t -!#-~]$/.test(delimiter)) {
      throw new RangeError('The delimiter must be one ASCII character, like ";" or "\\t"');
    }
  };

  /** @type {(name: string, unknown: object) => void} */
  const refuse = (name, unknown) => {
    const [option] = Object.keys(unknown);
    if (option) throw new TypeError(`${name} has no option ${option}. It takes header and delimiter`);
  };

  /** @type {(text: unknown, options?: { header?: boolean, delimiter?: string }) => unknown[]} */
  const parseCsv = (text, { header = true, delimiter, ...unknown } = {}) => {
    if (typeof text !== "string") throw new TypeError("parseCsv takes a text, like that of await tools.readFile(…)");
    refuse("parseCsv", unknown);
    if (typeof header !== "boolean") throw new TypeError("parseCsv's header is true or false");
    if (delimiter !== undefined) checkDelimiter(delimiter);
    return host.parseCsv(text, header, delimiter);
  };

  /** @type {(rows: Record<string, unknown>[], options?: { header?: boolean, delimiter?: string }) => string} */
  const formatCsv = (rows, { header = true, delimiter = ",", ...unknown } = {}) => {
    refuse("formatCsv", unknown);
    checkDelimiter(delimiter);
    /** @type {(value: unknown) => string} */
    const field = (value) => {
      const text = value instanceof Date ? value.toISOString() : String(value ?? "");
      return /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    // A reader skips an empty line.
    /** @type {(values: unknown[]) => string} */
    const line = (values) => `${values.map(field).join(delimiter) || '""'}\n`;
    /** @type {unknown[]} */
    const lists = rows;
    if (lists.every((row) => Array.isArray(row))) return lists.map(line).join("");
    const names = [...new Set(rows.flatMap(Object.keys))];
    return (header ? line(names) : "") + rows.map((row) => line(names.map((name) => row[name]))).join("");
  };

  return { parseCsv, formatCsv };
}
