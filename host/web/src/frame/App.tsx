import { useEffect, type ReactNode } from "react";
import { useLocation } from "wouter";
import { useSignedOut } from "../api/client";
import { queries, useOverview } from "../api/queries";
import { Boundary } from "../controls/Boundary";
import { closeDialog } from "../controls/Dialog";
import { Frame } from "./Frame";
import { Notice, SignedOut, SignIn } from "./SignIn";
import { useTheme } from "./theme";

const BROKEN = (
  <Notice title="This page broke">
    <p>
      Your work and your drafts are safe. <a href="/">Load the inbox again</a>.
    </p>
  </Notice>
);

export function App(): ReactNode {
  const [path] = useLocation();
  const isSignedOut = useSignedOut();
  useTheme();
  useEffect(() => {
    if (!isSignedOut) return;
    queries.clear();
    closeDialog();
    document.title = "Calzone";
  }, [isSignedOut]);
  if (path === "/sign-in") return <SignIn />;
  return <Boundary instead={BROKEN}>{isSignedOut ? <SignedOut /> : <Inbox />}</Boundary>;
}

/** Waits for the first answer, so that someone who is signed out never sees the frame flash. */
function Inbox(): ReactNode {
  return useOverview().isFetched && <Frame />;
}
