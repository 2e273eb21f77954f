const OPEN_TELEMETRY = Symbol.for('opentelemetry.js.api.1');

/** Whether the app has registered a tracer provider, with any copy of OpenTelemetry's API. */
export function hasTracer(): boolean {
  return (globalThis as { [OPEN_TELEMETRY]?: { trace?: unknown } })[OPEN_TELEMETRY]?.trace !== undefined;
}
