// Prints every row of a query as JSON. Needs: npm install zeromq @msgpack/msgpack
// Usage: node query.mjs ENDPOINT QUERY
import { decode, encode } from "@msgpack/msgpack";
import { Request } from "zeromq";

const [endpoint, text] = process.argv.slice(2);
const socket = new Request({ receiveTimeout: 130_000, linger: 0 });
socket.connect(endpoint);

async function call(method, params) {
  await socket.send(encode({ id: 1, method, params }));
  const { result, error } = decode((await socket.receive())[0]);
  if (error) throw new Error(`${error.code}: ${error.message}`);
  return result;
}

let page = await call("query", { text, page: 1000 });
for (;;) {
  for (const row of page.rows) console.log(JSON.stringify(row));
  if (page.cursor === null) break;
  page = await call("next", { cursor: page.cursor, page: 1000 });
}
socket.close();
