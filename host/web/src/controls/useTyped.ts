import { useEffect, useState } from "react";

const PAUSE_MS = 250;

/** Returns a field's text as it was when typing last paused. */
export function useTyped(text: string): string {
  const [typed, setTyped] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setTyped(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return typed;
}
