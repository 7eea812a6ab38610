// {{ mark }}
// It passes OpenCode's events to planfile-hook, and does what the answer says.
import { spawnSync } from "node:child_process"

const LINE = {{ line }}
const CHANGES_FILES = /write|edit|patch|plan_exit/

export const Planfile = async ({ client, directory, worktree }) => {
  // If both the user and the project have this plugin, the first copy serves.
  const served = (globalThis.planfile ??= new Set())
  if (served.has(directory)) return {}
  served.add(directory)
  const started = new Set()
  let turnEnd

  const run = (name, facts) => {
    const input = JSON.stringify({ hook_event_name: name, cwd: directory, worktree, ...facts })
    return spawnSync("/bin/sh", ["-c", LINE], { cwd: directory, input, encoding: "utf8", timeout: 60_000, maxBuffer: 2 ** 30 })
  }
  const find = async (id) => (await client.session.get({ path: { id } })).data

  const latest = async (id, limit) => (await client.session.messages({ path: { id }, query: { limit } })).data ?? []

  const pass = async (name, input, output, turn) => {
    const session = await find(input.sessionID)
    let window = session
    while (window?.parentID) window = await find(window.parentID)
    const hook = run(name, { input, output, session, window: window?.id, ...turn })
    const answer = hook.stdout?.startsWith("{") ? JSON.parse(hook.stdout) : {}
    if (answer.parts) output.parts.splice(0, Infinity, ...answer.parts)
    if (answer.result) output.output = answer.result
    if (answer.toast) await client.tui.showToast({ body: answer.toast })
    if (answer.message) await client.session.promptAsync({ path: { id: session.id }, body: answer.message })
    if (hook.status === 2 && name === "tool.execute.before") throw new Error(hook.stderr.trim())
  }

  const endTurn = async (input) => {
    const id = input.sessionID
    const [last] = await latest(id, 1)
    if (!last?.info.parentID) return
    const first = (await client.session.message({ path: { id, messageID: last.info.parentID } })).data
    await pass("session.idle", input, {}, { first, last })
  }

  return {
    "tool.execute.before": (input, output) => pass("tool.execute.before", input, output),
    "tool.execute.after": async (input, output) => {
      if (CHANGES_FILES.test(input.tool)) await pass("tool.execute.after", input, output)
    },
    "chat.message": async (input, output) => {
      if (!started.has(input.sessionID)) await pass("session.start", input, output)
      started.add(input.sessionID)
      const before = (await latest(input.sessionID, 5)).findLast(({ info }) => info.role === "assistant")
      await pass("chat.message", input, output, { before })
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") run(event.type, { input: event.properties })
      if (event.type === "session.idle") await (turnEnd = endTurn(event.properties))
    },
    dispose: async () => {
      served.delete(directory)
      await turnEnd
      for (const sessionID of started) run("session.end", { input: { sessionID } })
    },
  }
}
