import { contractOf, type Tool } from "../../facade/tool.ts";
import { VERSION } from "../version.ts";

const FAILURES = {
  400: "The arguments are wrong",
  401: "The token is missing, unknown or revoked",
  403: "The scope is out of the token's reach, or the write is not allowed",
  404: "A name or id is not stored",
  409: "The call would remove a claim of the operator's, or bring back an erased text",
  413: "The call is past a limit",
  500: "The store is damaged",
  503: "The store cannot be used now, or the daemon is full or stopping",
};

const SCOPE_HEADER = {
  name: "X-Claimbook-Scope",
  in: "header",
  description: "The scope of a call that names none",
  schema: { type: "string", minLength: 1 },
};

/** A tool's name as it stands in its route. */
export function restName({ name }: Tool<never>): string {
  return name.replace(/^memory_/, "");
}

function asJson(schema: unknown): object {
  return { "application/json": { schema } };
}

function operationsOf(tool: Tool<never>): object {
  const { inputSchema, outputSchema } = contractOf(tool);
  const failures = Object.entries(FAILURES).map(([status, description]) => [
    status,
    { description, content: asJson({ $ref: "#/components/schemas/Failure" }) },
  ]);
  const common = {
    summary: tool.title,
    description: tool.description,
    responses: {
      200: { description: "The result", content: asJson(outputSchema) },
      ...Object.fromEntries(failures),
    },
  };
  const requestBody = { required: true, content: asJson(inputSchema) };
  const post = { ...common, operationId: tool.name, requestBody };
  if (restName(tool) !== "status") return { post };
  const { properties } = inputSchema as { properties: object };
  const parameters = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    schema,
  }));
  return { post, get: { ...common, operationId: `get_${tool.name}`, parameters } };
}

/** The description of the REST routes, made from the tools' own schemas. */
export function openApi(tools: readonly Tool<never>[]): object {
  const text = { type: "string" };
  const error = {
    type: "object",
    properties: { code: text, message: text, suggestion: text },
    required: ["code", "message"],
  };
  const paths = tools.map((tool) => [
    `/v1/memory/${restName(tool)}`,
    { parameters: [SCOPE_HEADER], ...operationsOf(tool) },
  ]);
  const alive = { 200: { description: "The daemon is running" } };
  return {
    openapi: "3.1.0",
    info: { title: "Claimbook", version: VERSION },
    security: [{ token: [] }],
    paths: {
      ...Object.fromEntries(paths),
      "/healthz": { get: { operationId: "healthz", security: [], responses: alive } },
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: {
        Failure: {
          type: "object",
          properties: { ok: { const: false }, error },
          required: ["ok", "error"],
        },
      },
    },
  };
}
