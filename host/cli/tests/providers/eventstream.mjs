// Frames of AWS's binary event stream. Source: botocore 1.45.8 (eventstream.py, parsers.py).
const STRING = 7;

/** `zlib.crc32` needs Node 20.15. */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const u32 = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
const withCrc = (...pieces) => Buffer.concat([...pieces, u32(crc32(Buffer.concat(pieces)))]);
const header = ([name, value]) =>
  Buffer.from([name.length, ...Buffer.from(name), STRING, value.length >> 8, value.length, ...Buffer.from(value)]);

/** `kind` is "event" or "exception". */
export function frame(kind, name, value) {
  const fields = { [`:${kind}-type`]: name, ":content-type": "application/json", ":message-type": kind };
  const [headers, payload] = [Buffer.concat(Object.entries(fields).map(header)), Buffer.from(JSON.stringify(value))];
  return withCrc(withCrc(u32(16 + headers.length + payload.length), u32(headers.length)), headers, payload);
}
