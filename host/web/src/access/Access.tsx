import { useState, type ReactNode } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import { Filter } from "../controls/Filter";
import { Segments } from "../controls/Segments";
import { Callers, type View } from "./Callers";
import { History } from "./History";
import { Rules } from "./Rules";
import "./access.css";

const VIEWS: { id: View | "rules" | "history"; label: string }[] = [
  { id: "access", label: "Access" },
  { id: "used", label: "Used" },
  { id: "denied", label: "Denied" },
  { id: "rules", label: "Rules" },
  { id: "history", label: "History" },
];

export function Access(): ReactNode {
  const [filter, setFilter] = useState("");
  // The view is kept in the address, so that Back from a thread returns to it.
  const asked = new URLSearchParams(useSearch()).get("show");
  const view = VIEWS.find(({ id }) => id === asked)?.id ?? "access";
  return (
    <>
      <div className="buttons access-views">
        <Segments
          label="Show"
          value={view}
          options={VIEWS}
          onChange={(id) => navigate(`/settings/access?show=${id}`, { replace: true })}
        />
        {view !== "rules" && <Filter label="Filter by plugin, folder or host" value={filter} onChange={setFilter} />}
      </div>
      {view === "rules" && <Rules />}
      {view === "history" && <History filter={filter} />}
      {view !== "rules" && view !== "history" && <Callers key={view} view={view} filter={filter} />}
    </>
  );
}
