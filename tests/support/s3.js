// A real SeaweedFS on this machine, and a proxy before it that delays, fails and counts requests.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, request as send } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsClient } from "aws4fetch";
import { until } from "./until.js";

const KEYS = { accessKeyId: "citelet", secretAccessKey: "only-for-tests" };
const HOST = "127.0.0.1";
export const BUCKET = "libraries";

async function listening(server) {
  await once(server.listen(0, HOST), "listening");
  return server.address().port;
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(servers.map(listening));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

const environmentFor = (url) => ({
  AWS_ENDPOINT_URL_S3: url,
  AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
  AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
  AWS_SESSION_TOKEN: "",
  AWS_REGION: "us-east-1",
});

export async function startS3() {
  const folder = await mkdtemp(join(tmpdir(), "citelet-s3-"));
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const identities = [{ name: "tests", credentials, actions: ["Admin", "Read", "Write", "List"] }];
  await writeFile(join(folder, "s3.json"), JSON.stringify({ identities }));
  const names = ["s3", "master", "volume", "filer"].flatMap((part) => [
    `${part}.port`,
    `${part}.port.grpc`,
  ]);
  const ports = await freePorts(names.length);
  const flags = {
    ...Object.fromEntries(names.map((name, at) => [name, ports[at]])),
    ip: HOST,
    dir: folder,
    "master.telemetry": false,
    "master.raftHashicorp": true,
    "master.electionTimeout": "500ms",
    "master.volumeSizeLimitMB": 1000,
    "volume.max": 40,
    "s3.port.iceberg": 0,
    "s3.config": join(folder, "s3.json"),
    "s3.localSocket": join(folder, "s3.sock"),
    "filer.localSocket": join(folder, "filer.sock"),
  };
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  const server = spawn("weed", ["server", "-s3", ...args], { cwd: folder, stdio: "ignore" });
  await once(server, "spawn");
  const kill = () => server.kill("SIGKILL");
  process.on("exit", kill);

  const [url, client] = [
    `http://${HOST}:${ports[0]}`,
    new AwsClient({ ...KEYS, service: "s3", region: "us-east-1", retries: 0 }),
  ];
  const call = (path, init) => client.fetch(`${url}/${BUCKET}${path}`, init);
  const put = (path, body) => call(path, { method: "PUT", body }).catch(() => ({}));
  await until(
    "SeaweedFS to make a bucket",
    async () => [200, 409].includes((await put("")).status),
    { everyMilliseconds: 200 },
  );
  await until("SeaweedFS to take an object", async () => (await put("/ready", "yes")).ok, {
    everyMilliseconds: 200,
  });
  return {
    url,
    env: environmentFor(url),
    call,
    sign: (address) => client.sign(address),
    async keys(prefix) {
      const listing = await (
        await call(`?list-type=2&prefix=${encodeURIComponent(prefix)}`)
      ).text();
      return Array.from(listing.matchAll(/<Key>([^<]*)/g), ([, key]) => key.slice(prefix.length));
    },
    async close() {
      if (kill()) await once(server, "exit");
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/**
 * `meddle(request)` may change the request's headers, and may give a `delay` in milliseconds, a
 * `status` to answer with, or `isLost` to drop the answer. `log` lists the requests.
 */
export async function startProxy(s3, meddle = () => {}) {
  const log = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const entry = { method, url, bytes: 0 };
    log.push(entry);
    const body = await request.toArray().catch(() => {});
    if (!body) return;
    const { delay = 0, status, isLost } = (await meddle(request)) ?? {};
    await sleep(delay);
    if (status) return void response.writeHead(status).end("<Error><Code>SlowDown</Code></Error>");
    const onward = send(s3.url, { method, path: url, headers }, async (reply) => {
      const bytes = Buffer.concat(await reply.toArray().catch(() => []));
      Object.assign(entry, { status: reply.statusCode, bytes: bytes.length });
      if (isLost) response.destroy();
      else response.writeHead(reply.statusCode, reply.headers).end(bytes);
    });
    onward.on("error", () => response.destroy()).end(Buffer.concat(body));
  });
  const url = `http://${HOST}:${await listening(server)}`;
  return { url, env: environmentFor(url), log, close: () => server.close().closeAllConnections() };
}
