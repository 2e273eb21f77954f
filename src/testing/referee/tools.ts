import { refuse } from '../api-error';
import { Recent } from '../recent';
import type { ScriptedRequest, WireTool } from '../wire';
import { checkExamples, checkJsonSchema } from './json-schema';
import { expectFields } from './shape';
import { strictCost, type StrictCost } from './strict-schema';

const NAME = /^[a-zA-Z0-9_-]{1,128}$/;
const FIELDS = new Set([
  'type',
  'name',
  'description',
  'input_schema',
  'input_examples',
  'strict',
  'defer_loading',
  'cache_control',
  'allowed_callers',
  'eager_input_streaming',
]);
const FREE: StrictCost = { optional: 0, unions: 0 };

/** Tools that have passed, by their JSON. Each request repeats them, and checking a schema is slow. */
const passed = new Recent<StrictCost>(4 * 2 ** 20);

export function checkTools(request: ScriptedRequest): void {
  const tools = request.tools ?? [];
  const costs = tools.map((tool, at) =>
    (tool.type ?? 'custom') === 'custom' ? costOf(tool, `tools.${at}.custom`) : FREE,
  );
  const names = tools.map(({ name }) => name).filter(Boolean);
  if (new Set(names).size < names.length) refuse('tools: Tool names must be unique.');
  checkDeferral(tools);

  const format = request.output_config?.format;
  if (format) {
    expectFields(format, 'output_config.format', { type: 'string', schema: 'dictionary' });
    checkJsonSchema(format.schema, 'output_config.format.schema');
    costs.push(strictCost(format.schema, 'output_config.format.schema'));
  }
  checkLimits(tools.filter(({ strict }) => strict).length, costs);
}

function costOf(tool: WireTool, path: string): StrictCost {
  const json = JSON.stringify(tool);
  let cost = passed.get(json);
  if (!cost) passed.set(json, (cost = checkCustomTool(tool, path)), json.length);
  return cost;
}

function checkCustomTool(tool: WireTool, path: string): StrictCost {
  expectFields(tool, path, { name: 'string', input_schema: 'dictionary' });
  const stray = Object.keys(tool).find((key) => !FIELDS.has(key));
  if (stray) refuse(`${path}.${stray}: Extra inputs are not permitted`);
  if (!NAME.test(tool.name)) refuse(`${path}.name: String should match pattern '${NAME.source}'`);

  const schema = tool.input_schema!;
  if (schema.type !== 'object') refuse(`${path}.input_schema.type: Input should be 'object'`);
  if (schema.anyOf || schema.oneOf || schema.allOf) {
    refuse(`${path}.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`);
  }
  checkJsonSchema(schema, `${path}.input_schema`);
  const cost = tool.strict ? strictCost(schema, `${path}.input_schema`) : FREE;
  if (tool.input_examples != null) {
    expectFields(tool, path, { input_examples: 'list' });
    checkExamples(schema, tool.input_examples as unknown[], `${path}.input_examples`);
  }
  return cost;
}

function checkDeferral(tools: WireTool[]): void {
  const isSearch = (tool: WireTool): boolean => String(tool.type).startsWith('tool_search_tool');
  const canSearch = tools.some(isSearch);
  tools.forEach((tool, at) => {
    if (!tool.defer_loading) return;
    if (isSearch(tool)) refuse(`tools.${at}: The tool search tool cannot have defer_loading=true.`);
    if (!canSearch) refuse(`tools.${at}: defer_loading=true requires a tool search tool in \`tools\`.`);
    if (tool.cache_control) {
      refuse(`tools.${at}: Tool '${tool.name}' cannot have both defer_loading=true and cache_control set.`);
    }
  });
}

function checkLimits(strictTools: number, costs: StrictCost[]): void {
  const optional = costs.reduce((sum, cost) => sum + cost.optional, 0);
  const unions = costs.reduce((sum, cost) => sum + cost.unions, 0);
  if (strictTools > 20) {
    refuse(`Too many strict tools (${strictTools}). The maximum number of strict tools supported is 20.`);
  }
  if (optional > 24) {
    refuse(
      `Schemas contains too many optional parameters (${optional}), which would make grammar compilation inefficient. Reduce the number of optional parameters in your tool schemas (limit: 24).`,
    );
  }
  if (unions > 16) {
    refuse(
      `Schemas contains too many parameters with union types (${unions} parameters with type arrays or anyOf). This causes exponential compilation cost. Reduce the number of nullable or union-typed parameters (limit: 16 parameters with unions).`,
    );
  }
}
