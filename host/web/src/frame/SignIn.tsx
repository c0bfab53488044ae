import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, body, hasCode, useSignedOut } from "../api/client";
import { keepPageKey } from "../api/pageKey";
import { Button } from "../controls/Button";
import { BareForm } from "../controls/Form";
import { Trouble } from "../controls/Trouble";
import { DESKTOP } from "../desktop";
import { Snippet } from "../text/Code";

export function Notice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="notice-page stack">
      <img src="/icon.svg" alt="" width={44} height={44} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

async function redeem(link: string): Promise<void> {
  const { page_key } = await body(api.POST("/session", { body: { code: link.slice(link.indexOf("#") + 1) } }));
  keepPageKey(page_key);
  useSignedOut.setState(false);
  if (location.pathname === "/sign-in") navigate(DESKTOP?.start ?? "/all", { replace: true });
}

/** A one-time link leads here. Its code is in the fragment, which no server log or link preview sees. */
export function SignIn(): ReactNode {
  const { mutate, error, variables: hash = "" } = useMutation({ mutationFn: redeem });
  useEffect(() => {
    const take = (): void => {
      const { hash } = location;
      history.replaceState(null, "", "/sign-in");
      if (hash) mutate(hash);
      else navigate("/all", { replace: true });
    };
    take();
    addEventListener("hashchange", take);
    return () => removeEventListener("hashchange", take);
  }, [mutate]);
  // A server that has had too many failures doesn't look at the link, which is therefore still good.
  return error && <SignedOut why={error} unused={hasCode(error, "limit") ? location.href + hash : ""} />;
}

export function SignedOut({ why, unused = "" }: { why?: Error; unused?: string }): ReactNode {
  const [link, setLink] = useState(unused);
  const { mutate, error } = useMutation({ mutationFn: redeem });
  const mustWait = hasCode(error ?? why, "limit");
  // The link that `calzone open` makes signs this browser in through another tab.
  useEffect(() => {
    const look = (): void =>
      void api.GET("/api/inbox").then(
        () => useSignedOut.setState(false),
        () => undefined,
      );
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, []);
  return (
    <Notice title="Sign in to Calzone">
      <Trouble error={error ?? why} />
      {mustWait ? (
        <p>No link works until then, and yours was not used up. Wait, and then press Sign in.</p>
      ) : DESKTOP ? (
        <p>Close this window and open it again, which signs it in.</p>
      ) : (
        <>
          <p>On the computer that runs Calzone, this command opens the inbox signed in:</p>
          <Snippet text="calzone open" />
        </>
      )}
      <BareForm onSubmit={() => mutate(link)}>
        <label className="field">
          <span>{mustWait ? "Your sign-in link" : "Or paste a sign-in link"}</span>
          <input required autoComplete="off" value={link} onChange={({ target }) => setLink(target.value)} />
          <small>A browser that is signed in makes one in Settings, under Devices.</small>
        </label>
        <Button type="submit">Sign in</Button>
      </BareForm>
    </Notice>
  );
}
