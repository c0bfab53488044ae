import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { RotateCw, SearchX, TextAlignStart } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, body } from "../api/client";
import type { LogLevel, LogLine } from "../api/schema";
import { automationPath } from "../automations/paths";
import { Button, IconButton } from "../controls/Button";
import { Empty } from "../controls/Empty";
import { Filter } from "../controls/Filter";
import { Segments } from "../controls/Segments";
import { Trouble } from "../controls/Trouble";
import { useTyped } from "../controls/useTyped";
import { exactTime } from "../format";
import { href } from "../frame/place";
import { reveal } from "../text/reveal";
import "./upkeep.css";

const LEVELS: { id: LogLevel; label: string }[] = [
  { id: "info", label: "All" },
  { id: "warn", label: "Warnings" },
  { id: "error", label: "Errors" },
];

const PATHS = new Map<string, (id: string) => string>([
  ["thread", (thread) => href({ box: "all", thread })],
  ["automation", automationPath],
]);

function Field({ name, value }: { name: string; value: unknown }): ReactNode {
  const text = reveal(typeof value === "string" ? value : JSON.stringify(value));
  const path = typeof value === "string" && /^[\w-]+$/.test(value) && PATHS.get(name)?.(value);
  return (
    <span>
      {reveal(name)} <code>{path ? <Link href={path}>{text}</Link> : text}</code>
    </span>
  );
}

const Row = memo(function Row({ line: { at, level, message, fields } }: { line: LogLine }): ReactNode {
  return (
    <li>
      <time dateTime={at} title={at}>
        {exactTime(at)}
      </time>
      <div className="grow">
        <p>
          {level === "warn" && <span className="state waiting">Warning</span>}
          {level === "error" && <span className="state failed">Error</span>} {reveal(message)}
        </p>
        <p className="log-fields">
          {Object.entries(fields).map(([name, value]) => (
            <Field key={name} name={name} value={value} />
          ))}
        </p>
      </div>
    </li>
  );
});

function Nothing({ level, search }: { level: LogLevel; search: string }): ReactNode {
  if (search) {
    return (
      <Empty icon={SearchX} title="No line matches">
        <p>Try fewer words{level !== "info" && ", or look in All"}.</p>
      </Empty>
    );
  }
  const titles = { info: "Nothing is logged yet", warn: "No warnings or errors", error: "No errors" };
  return <Empty icon={TextAlignStart} title={titles[level]} />;
}

export function Logs(): ReactNode {
  const [level, setLevel] = useState<LogLevel>("info");
  const [typed, setTyped] = useState("");
  // The search waits for a pause in typing, because the server reads all its log files each time.
  const search = useTyped(typed).trim();
  const log = useInfiniteQuery({
    queryKey: ["logs", level, search],
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/logs", { params: { query: { level, q: search, before } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const lines = log.data?.pages.flatMap((page) => page.lines) ?? [];
  const isOlderFailed = log.isFetchNextPageError;
  return (
    <>
      <p>What the server did, newest first. The log holds no prompts, answers or secrets.</p>
      <div className="stack">
        <div className="buttons log-tools">
          <Filter label="Search the log" value={typed} onChange={setTyped} />
          <Segments label="Level" value={level} options={LEVELS} onChange={setLevel} />
          <IconButton
            look="plain"
            icon={RotateCw}
            label="Refresh"
            isPending={log.isRefetching}
            onPress={() => void log.refetch()}
          />
        </div>
        {!isOlderFailed && <Trouble error={log.error} />}
        {lines.length > 0 ? (
          <ul className="entries log" aria-label="Log">
            {lines.map((line, at) => (
              <Row key={at} line={line} />
            ))}
          </ul>
        ) : (
          log.isSuccess && !log.isPlaceholderData && <Nothing level={level} search={search} />
        )}
        {isOlderFailed && <Trouble error={log.error} />}
        {log.hasNextPage && (
          <div className="buttons">
            <Button isPending={log.isFetching} onPress={() => void log.fetchNextPage()}>
              Show older lines
            </Button>
          </div>
        )}
      </div>
    </>
  );
}
