/**
 * The queries that GraphiQL opens with, a tab for each. They name no symbol, so they run on any project. Their lines
 * are short, as its editor is narrow.
 */
export const EXAMPLES: readonly string[] = [
  `# This reads the project that the dashboard last
# showed. For another, put "Lode-Project" under
# Headers below. After one run, the other tabs
# use it too.
query Overview {
  meta {
    project dataset snapshot freshness complete
    gaps { code message }
  }
  snapshot { time branch files nodes edges cycles }
  projects { id datasets { name watching } }
  ingests { project dataset phase extracted files }
}
`,
  `# Size and cycles of each snapshot, oldest first.
# \`from: "7d"\` keeps the last week's.
query OverTime {
  snapshots(limit: 100) {
    total
    items { snapshot time files nodes edges cycles }
  }
}
`,
  `# \`kind: "Function"\` or \`path: "src"\` narrows it.
query MostUsed {
  mostUsed(limit: 20) {
    items { users files symbol { kind fqn line } }
  }
}
`,
  `# Give a part's \`path\` to drill down.
# \`imports\` lists the lines behind a link.
query Folders {
  architecture(path: "") {
    path
    parts { path kind files cycle }
    links { from to weight typeOnly inCycle closes }
  }
}
`,
  `query Search {
  search(text: "handle an error", limit: 10) {
    mode
    items { type title file line snippet }
  }
}
`,
  `# The last commits, and what is not committed.
# With \`compare\`, also a diff from a snapshot,
# a time or a git ref.
query WhatChanged(
  $compare: Boolean! = false
  $from: String! = "1"
) {
  snapshot { dirtyFiles }
  commits(limit: 5) {
    items {
      title author time
      declarations(limit: 10) {
        total
        items { change fqn }
      }
    }
  }
  diff(from: $from) @include(if: $compare) {
    total
    items { change symbol { fqn } }
  }
}
`,
  `query OpenSessions {
  sessions(open: true) {
    items {
      id title state activeAt
      violations { policy message }
      moves { trigger to time }
    }
  }
}
`,
  `# Oldest first. For the next ones, give the last
# \`number\` as \`after\`, or subscribe to \`events\`.
query Events {
  events(after: 0, limit: 50) {
    total
    items { number type time message }
  }
}
`,
];
