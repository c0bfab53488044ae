import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "../controls/Button";
import { Trouble } from "../controls/Trouble";
import type * as Pages from "./pages";

/** `item` is what follows the section in the address. */
export type Page = (props: { item: string | undefined }) => ReactNode;

const MISSING = { message: "This screen can't be loaded.", hint: "Calzone is away, or has been updated meanwhile." };

/** Returns a component that loads a page's code when it is first shown. */
export function lazyPage(name: keyof typeof Pages): Page {
  return function LazyPage({ item }) {
    const { data, isError } = useQuery({
      queryKey: ["pages"],
      queryFn: () => import("./pages"),
      structuralSharing: false,
      gcTime: Infinity,
    });
    const Loaded: Page | undefined = data?.[name];
    if (Loaded) return <Loaded item={item} />;
    // A browser may remember that an import failed for as long as the page lives.
    return (
      isError && (
        <>
          <Trouble error={MISSING} />
          <div className="buttons">
            <Button onPress={() => location.reload()}>Load the page again</Button>
          </div>
        </>
      )
    );
  };
}
