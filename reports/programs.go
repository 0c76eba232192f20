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

// packagesNote is such as "mcp 1.9.0 for MCP, and the packages of 2026-08-21". It is "" if neither is known.
func packagesNote(run result.Facts) string {
	var phrases []string
	if run.Library != "" {
		phrases = append(phrases, run.Library+" for MCP")
	}
	if run.AsOf != "" {
		phrases = append(phrases, "the packages of "+run.AsOf)
	}
	return strings.Join(phrases, ", and ")
}

// packagesNotes have a sentence for each such note, with the agents that it is true of.
func packagesNotes(runs []result.Run) (notes []string) {
	for _, alike := range groupBy(runs, func(run result.Run) string { return packagesNote(run.Facts) }) {
		var agents []string
		for _, run := range alike {
			agents = appendNew(agents, run.Agent)
		}
		if note := packagesNote(alike[0].Facts); note != "" {
			notes = append(notes, english.OxfordWordSeries(agents, "and")+" ran with "+note+".")
		}
	}
	return notes
}

// libraryDetails name each SDK agent's MCP library, for the formats that have no notes.
func libraryDetails(results *result.Results) map[string][]detail {
	byAgent := map[string][]detail{}
	for _, run := range results.Runs {
		if run.Library != "" && byAgent[run.Agent] == nil {
			byAgent[run.Agent] = []detail{{Label: "with", Text: packagesNote(run.Facts)}}
		}
	}
	return byAgent
}

// auditedSDKs names an audit's SDKs, each with its MCP library.
func auditedSDKs(audit *result.Audit) (names []string) {
	for _, app := range audit.SDKs {
		var libraries []string
		for _, agent := range audit.Agents {
			if agent.App == app && agent.Library != "" {
				libraries = appendNew(libraries, agent.Library)
			}
		}
		if libraries != nil {
			app += " (with " + strings.Join(libraries, " or ") + " for MCP)"
		}
		names = append(names, app)
	}
	return names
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
