// Signed requests to an S3 bucket, which are tried again while it is busy.

import { setTimeout as sleep } from "node:timers/promises";
import { AwsV4Signer } from "aws4fetch";
import { newError, toFailure } from "../../runtime/errors.ts";
import { fetchDownload } from "../../runtime/platform/node-fetch.ts";

/** With waits that double, about ten seconds. */
const ATTEMPTS = 8;
const FIRST_WAIT_MILLISECONDS = 100;
const TIMEOUT_MILLISECONDS = 120_000;
/** 409 is S3's answer to two conditional writes at once. */
const BUSY = [409, 429, 500, 502, 503, 504];

export interface Request {
  method?: "GET" | "HEAD" | "PUT" | "DELETE";
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer>;
  /** The statuses besides success that are answers and not failures. */
  accepts?: number[];
  /** The store refuses it once so many seconds have passed since that time on its own clock. */
  expiry?: { since: Date; seconds: number };
}

export interface Reply {
  status: number;
  headers: Headers;
  bytes: Uint8Array<ArrayBuffer>;
  /** Whether an earlier attempt may have taken effect. */
  isRepeated: boolean;
}

const tagIn = ({ bytes }: Reply, name: string) =>
  new RegExp(`<${name}>([^<]{0,300})`).exec(new TextDecoder().decode(bytes.subarray(0, 4096)))?.[1];

/** A signature needs every sign escaped that `encodeURIComponent` leaves alone, too. */
const escaped = (text: string) =>
  encodeURIComponent(text).replace(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );

function rootOf(bucket: string, region: string): string {
  const endpoint = process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL;
  if (endpoint && !(URL.canParse(endpoint) && /^https?:/.test(endpoint)))
    throw newError("invalid-option", "AWS_ENDPOINT_URL must begin with https:// or http://.");
  if (endpoint) return `${endpoint.replace(/\/+$/, "")}/${bucket}/`;
  if (!/^[a-z0-9-]+$/.test(region))
    throw newError("invalid-option", "AWS_REGION is no region's name.");
  // Amazon's certificate does not cover a name with dots.
  const host = `s3.${region}.amazonaws.com`;
  return /^[a-z0-9-]+$/.test(bucket) ? `https://${bucket}.${host}/` : `https://${host}/${bucket}/`;
}

export class Bucket {
  /** Of the library's keys. It is empty or ends in a slash. */
  readonly prefix: string;
  private readonly root: string;
  private readonly region = process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || "us-east-1";
  private readonly signingKeys = new Map<string, ArrayBuffer>();

  constructor(readonly address: string) {
    const [, name, prefix] =
      /^s3:\/\/(\w[\w.-]*)\/((?:[^/]+\/)*)$/i.exec(address.replace(/\/*$/, "/")) ?? [];
    if (!name || prefix!.split("/").some((part) => /^\.\.?$/.test(part)))
      throw newError("invalid-option", `"${address}" is not of the form s3://bucket/prefix.`);
    [this.root, this.prefix] = [rootOf(name, this.region), prefix!];
  }

  /** `path` lies below the prefix. Without one, the request is for the bucket itself. */
  async send(path: string | undefined, request: Request = {}): Promise<Reply> {
    const key = path === undefined ? "" : (this.prefix + path).split("/").map(escaped).join("/");
    for (let attempt = 1; ; attempt++) {
      const isLast = attempt === ATTEMPTS;
      const reply = await this.sendOnce(key, request, attempt > 1).catch((error: unknown) => {
        // One that got no answer may still arrive, and one that expires must be known to be over.
        if (!isLast && !request.expiry) return undefined;
        const cause = toFailure(Object(error).cause ?? error).message;
        throw newError(
          "library-unreachable",
          `Could not reach ${this.address} at ${this.root}: ${cause}`,
        );
      });
      if (reply && (isLast || !BUSY.includes(reply.status))) return this.checked(reply, request);
      await sleep((0.5 + Math.random() / 2) * FIRST_WAIT_MILLISECONDS * 2 ** (attempt - 1));
    }
  }

  private async sendOnce(key: string, request: Request, isRepeated: boolean): Promise<Reply> {
    const { method = "GET", body, expiry } = request;
    const query = Object.entries({
      ...request.query,
      ...(expiry && { "X-Amz-Expires": `${expiry.seconds}` }),
    });
    const search = query.map(([name, value]) => `${name}=${escaped(value)}`).join("&");
    const plain = { url: `${this.root}${key}${search && "?"}${search}`, headers: request.headers };
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = process.env;
    const { url, headers } =
      accessKeyId && secretAccessKey
        ? await new AwsV4Signer({
            ...plain,
            method,
            accessKeyId,
            secretAccessKey,
            sessionToken: process.env.AWS_SESSION_TOKEN || undefined,
            service: "s3",
            region: this.region,
            cache: this.signingKeys,
            signQuery: Boolean(expiry),
            datetime: expiry?.since.toISOString().replace(/[:-]|\.\d{3}/g, ""),
          }).sign()
        : plain;
    const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
    const response = await fetchDownload(new URL(url), {
      method,
      headers,
      body,
      signal,
      redirect: "manual",
    });
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { status: response.status, headers: response.headers, bytes, isRepeated };
  }

  private checked(reply: Reply, { accepts = [] }: Request): Reply {
    const { status } = reply;
    if (status < 300) return reply;
    const code = tagIn(reply, "Code");
    if (code === "NoSuchBucket")
      throw newError(
        "library-not-found",
        `The bucket of ${this.address} does not exist. Create it first.`,
      );
    if (accepts.includes(status)) return reply;
    const region = reply.headers.get("x-amz-bucket-region") ?? this.region;
    const said = [`status ${status}`, code, tagIn(reply, "Message")].filter(Boolean).join(", ");
    if (region !== this.region)
      throw newError(
        "storage-failed",
        `${this.address} is in another region. Set AWS_REGION to ${region}.`,
      );
    if (status !== 401 && status !== 403)
      throw newError("storage-failed", `Could not use ${this.address}: ${said}`);
    const advice = "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, and what that key may do.";
    throw newError("access-denied", `${this.address} refused the request (${said}). ${advice}`);
  }
}
