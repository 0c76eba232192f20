package reports

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// program is one that drove an SDK, with the agents that it was for.
type program struct {
	result.Program
	Hash   string
	Agents []string
}

// programs lists those of some results, in the order of their first runs.
func programs(results *result.Results) (all []program) {
	for _, run := range results.Runs {
		source, isSDK := results.Programs[run.Program]
		if !isSDK {
			continue
		}
		at := slices.IndexFunc(all, func(p program) bool { return p.Hash == run.Program })
		if at < 0 {
			at, all = len(all), append(all, program{Program: source, Hash: run.Program})
		}
		if !slices.Contains(all[at].Agents, run.Agent) {
			all[at].Agents = append(all[at].Agents, run.Agent)
		}
	}
	return all
}

// sdkNote says which of some agents or apps are SDKs, and what follows from that. It is "" if there is none.
func sdkNote(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return english.PluralWord(len(names), "An SDK", "SDKs") + ", driven by a short program that follows the documented MCP example with default options: " +
		strings.Join(names, ", ") + ". Another program can get another result. `dyetrace show DIR RUN --program` prints it."
}

func sdkAgents(results *result.Results) (agents []string) {
	for _, p := range programs(results) {
		agents = append(agents, p.Agents...)
	}
	return agents
}

// Source writes a program line by line, without wrapping.
func (s Screen) Source(text string) { s.line(cleanSource(text)) }

// cleanSource is CleanLines for a program, which keeps its indentation.
func cleanSource(text string) string {
	return CleanLines(strings.NewReplacer("\t", "    ", "\r\n", "\n").Replace(strings.TrimRight(text, "\r\n")))
}
