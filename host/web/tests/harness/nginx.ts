/** A real nginx on loopback, with the config that is shipped and a certificate made for the test. */

import { expect } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SHIPPED = new URL("../../../../deploy/nginx.conf", import.meta.url);

/** Debian puts it in /usr/sbin, which only root has on the PATH. */
function findNginx() {
  const folders = [...process.env.PATH.split(":"), "/usr/sbin"];
  const found = folders.map((folder) => join(folder, "nginx")).find((path) => existsSync(path));
  if (!found) throw new Error("There is no nginx on the PATH or in /usr/sbin. Install it.");
  return found;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Nginx {
  root = mkdtempSync(join(tmpdir(), "nginx-"));
  #server;

  constructor(public port) {}

  get url() {
    return `https://localhost:${this.port}`;
  }

  /** Only names, ports and paths change. One that is not found fails, so nothing listens or leads beyond the test. */
  #site(upstream) {
    const changes = [
      [/listen 443/, `listen 127.0.0.1:${this.port}`],
      // Not every computer has ::1, and a socket file takes the same options.
      [/listen \[::\]:443/, `listen unix:${this.root}/second.sock`],
      [/server_name \S+;/, "server_name localhost;"],
      [/\S+\/fullchain\.pem/, join(this.root, "certificate.pem")],
      [/\S+\/privkey\.pem/, join(this.root, "key.pem")],
      [/http:\/\/127\.0\.0\.1:7425/g, upstream],
    ];
    let site = readFileSync(SHIPPED, "utf8").replace(/^\s*#.*\n/gm, "");
    for (const [old, own] of changes) {
      expect(site).toMatch(old);
      site = site.replace(old, own);
    }
    expect(site.match(/\blisten /g)).toHaveLength(2);
    return site;
  }

  async start(upstream) {
    const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem";
    const certificate = "-days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost -out certificate.pem";
    execFileSync("openssl", `req -x509 ${key} ${certificate}`.split(" "), { cwd: this.root, stdio: "pipe" });
    writeFileSync(join(this.root, "site.conf"), this.#site(upstream));
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) => `${it}_temp_path ${it};`);
    const config = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http { access_log off; ${temporary.join(" ")} include site.conf; }`;
    writeFileSync(join(this.root, "nginx.conf"), config);
    this.#server = spawn(findNginx(), ["-p", this.root, "-c", "nginx.conf", "-e", "stderr"], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    // It writes that file once it listens.
    await expect.poll(() => this.#server.exitCode !== null || existsSync(join(this.root, "nginx.pid"))).toBe(true);
    expect(this.#server.exitCode, "nginx's exit code").toBeNull();
  }

  async remove() {
    if (this.#server?.kill("SIGKILL")) await once(this.#server, "exit");
    rmSync(this.root, { recursive: true, force: true });
  }
}
