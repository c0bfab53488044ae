import { useMutation, useQuery } from "@tanstack/react-query";
import { Monitor, QrCode, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { encode } from "uqr";
import { api, body, byId, useSignedOut } from "../api/client";
import type { Link, SessionView } from "../api/schema";
import { forgetDrafts } from "../compose/drafts";
import { Ask } from "../controls/Ask";
import { Button } from "../controls/Button";
import { openDialog } from "../controls/Dialog";
import { useClock } from "../controls/Time";
import { Trouble } from "../controls/Trouble";
import { duration, fullTime } from "../format";
import { Snippet } from "../text/Code";

function Qr({ text }: { text: string }): ReactNode {
  const { data, size } = encode(text, { border: 3, ecc: "M" });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      className="qr"
      role="img"
      aria-label="The link as a QR code"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
    >
      <path d={squares.join("")} />
    </svg>
  );
}

function FreshLink({ link }: { link: Link }): ReactNode {
  const minutes = useClock((now) => Math.round((Date.parse(link.expires_at) - now) / 60_000));
  if (minutes < 1) return <p className="faint">That link has run out.</p>;
  return (
    <div className="fresh-link">
      <Qr text={link.url} />
      <div className="stack grow">
        <Snippet text={link.url} />
        <p className="faint small">
          It works once, within {duration(Math.max(2, minutes) * 60_000)}. Whoever opens it can do all that you can.
        </p>
        {link.local && (
          <p className="faint small">
            This address works only on the computer that runs Calzone. For a phone, start Calzone with{" "}
            <code className="clip">--host</code> and set <code>CALZONE_PUBLIC_URL</code> to the address that the phone
            can reach.
          </p>
        )}
      </div>
    </div>
  );
}

function askToSignOut({ id, device, current }: SessionView): void {
  async function act(): Promise<void> {
    await api.DELETE("/api/sessions/{id}", byId(id));
    if (!current) return;
    forgetDrafts();
    useSignedOut.setState(true);
  }
  openDialog(
    <Ask title={`Sign out ${current ? "this browser" : device}?`} verb="Sign out" isDangerous act={act}>
      <p>It will need a new link to get back in.{current && " Its drafts are erased."}</p>
    </Ask>,
  );
}

export function Devices(): ReactNode {
  const { data, error } = useQuery({ queryKey: ["sessions"], queryFn: () => body(api.GET("/api/sessions")) });
  const link = useMutation({ mutationFn: () => body(api.POST("/api/links", { body: {} })) });
  return (
    <>
      <section className="card stack">
        <div>
          <h3>Sign in on another device</h3>
          <p className="faint">Scan the code with its camera, or open the link on it.</p>
        </div>
        {link.data && <FreshLink link={link.data} />}
        <Trouble error={link.error ?? error} />
        <div className="buttons">
          <Button
            look={link.data ? "plain" : "primary"}
            icon={QrCode}
            isPending={link.isPending}
            onPress={() => link.mutate()}
          >
            Make a link
          </Button>
        </div>
      </section>
      <ul className="entries" aria-label="Signed in">
        {data?.sessions.map((session) => (
          <li key={session.id}>
            {/Android|iPhone|iPad|iOS/.test(session.device) ? <Smartphone /> : <Monitor />}
            <div className="grow">
              <strong>{session.device}</strong> {session.current && <span className="state done">This browser</span>}
              <small>Signed in {fullTime(session.created_at)}</small>
            </div>
            <Button look="quiet" onPress={() => askToSignOut(session)}>
              Sign out
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}
