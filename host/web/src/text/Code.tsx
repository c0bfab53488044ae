import { useQuery } from "@tanstack/react-query";
import { useMemo, type ReactNode } from "react";
import { CopyButton } from "../controls/CopyButton";
import { Portioned } from "../controls/Portioned";
import { reveal } from "./reveal";
import "./text.css";

/** Only this many characters are coloured, because some grammars take quadratic time. */
const MOST_COLOURED = 8000;
const FIRST_CHARS = 50_000;

function Coloured({ text, language }: { text: string; language: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["colours"],
    queryFn: () => import("./colour"),
    staleTime: "static",
    gcTime: Infinity,
  });
  const start = text.slice(0, MOST_COLOURED);
  return (
    <>
      {useMemo(() => data?.colour(start, language) ?? start, [data, start, language])}
      {text.slice(MOST_COLOURED)}
    </>
  );
}

interface Props {
  text: string;
  /** This is the language's name, or a file's extension. */
  language?: string | undefined;
}

export function Code({ text, language }: Props): ReactNode {
  return (
    <Portioned total={text.length} first={FIRST_CHARS} noun="character">
      {(shown) => {
        const visible = reveal(text.slice(0, shown));
        return (
          <div className="code">
            <pre tabIndex={0}>
              <code>{language ? <Coloured text={visible} language={language} /> : visible}</code>
            </pre>
            <CopyButton text={text} label="Copy" />
          </div>
        );
      }}
    </Portioned>
  );
}

/** Shows one of the page's own commands or links, with a button to copy it. */
export function Snippet({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  return (
    <div className="snippet">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
