export { lastResults, type ScriptedResult } from './last-results';
export { scriptedClaude, type ScriptedClaude, type ScriptedOptions } from './scripted-claude';
export type { ScriptedReply, ScriptedStep } from './step';
export { toolCall } from './tool-call';
export type { ScriptedBlock, ScriptedRequest } from './wire';
export { storeContract } from './store-contract';
