/** A web server on loopback, which keeps the requests that it gets. */

import { once } from "node:events";
import { createServer } from "node:http";

export class Site {
  requests = [];
  host = "";
  answer = (response) => response.writeHead(200, { "content-type": "text/plain" }).end("Fresh from the site");
  #server = createServer((request, response) => {
    this.requests.push(request);
    this.answer(response);
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
