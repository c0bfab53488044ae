import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import { withPageKey } from "../api/pageKey";
import { Trouble } from "../controls/Trouble";
import { size } from "../format";
import { Retention } from "./Retention";
import { SetAside } from "./SetAside";
import "./upkeep.css";

function DiskSpace(): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["storage"],
    queryFn: () => body(api.GET("/api/storage")),
    refetchOnMount: "always",
    refetchOnWindowFocus: "always",
  });
  if (!data) return <Trouble error={error} />;
  return (
    <dl className="figures disk-space">
      <div>
        <dt>Database</dt>
        <dd>
          <strong>{size(data.database_bytes)}</strong>
        </dd>
      </div>
      <div>
        <dt>Free on its disk</dt>
        <dd>
          <strong>{data.free_bytes == null ? "Unknown" : size(data.free_bytes)}</strong>
        </dd>
      </div>
    </dl>
  );
}

export function Storage(): ReactNode {
  return (
    <>
      <DiskSpace />
      <Retention />
      <SetAside />
      <section className="group" aria-label="Backup">
        <h3>Backup</h3>
        <p className="faint">
          One file with your threads, your settings and what your servers stored, and without the token and stored
          secrets. It is not encrypted, so keep it somewhere private. To put it back, stop the server and run{" "}
          <code className="clip">calzone restore FILE</code>.
        </p>
        <div className="buttons">
          <a className="button plain" href={withPageKey("/api/backup")} download>
            <Download /> Download a backup
          </a>
        </div>
      </section>
    </>
  );
}
