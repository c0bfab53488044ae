import { useId, useState, type ReactNode } from "react";
import { Line } from "../controls/Line";
import { Picker } from "../controls/Picker";
import type { Fields } from "./draft";
import { atTime, presetOf, PRESETS, timeOf } from "./presets";
import { Reading } from "./Reading";

const CUSTOM = "custom";
const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function ScheduleFields({ draft: { cron, timezone }, change }: Fields): ReactNode {
  const id = useId();
  const [preset, time] = [presetOf(cron), timeOf(cron)];
  // A time field is empty while it is half typed. A cron expression can't hold that state, so it is kept here.
  const [halfTypedAt, setHalfTypedAt] = useState<string>();
  const options = [...PRESETS.map((it) => ({ id: it.cron, label: it.label })), { id: CUSTOM, label: "Custom" }];
  return (
    <>
      <div className="schedule">
        <div className="field">
          <span aria-hidden>Repeat</span>
          <Picker
            label="Repeat"
            value={preset ?? CUSTOM}
            options={preset ? options.slice(0, -1) : options}
            onChange={(next) => next !== CUSTOM && change({ cron: atTime(next, time) })}
          />
        </div>
        <Line
          label="At"
          type="time"
          disabled={time === undefined}
          value={halfTypedAt === cron ? "" : (time ?? "")}
          onBlur={() => setHalfTypedAt(undefined)}
          onChange={(next) => {
            setHalfTypedAt(next ? undefined : cron);
            change({ cron: atTime(cron, next) });
          }}
        />
        <Line
          label="Cron expression"
          about="Minute, hour, day, month and weekday"
          className="source"
          required
          value={cron}
          onChange={(next) => change({ cron: next })}
        />
        <Line
          label="Time zone"
          list={id}
          placeholder="The server's"
          value={timezone}
          onChange={(next) => change({ timezone: next })}
        />
      </div>
      <datalist id={id}>
        {ZONES.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <Reading cron={cron.trim()} timezone={timezone.trim()} />
    </>
  );
}
