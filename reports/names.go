package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// clientName is how a page calls an agent: by its app's real name.
type clientName struct {
	// Title heads a column, and Note stands under it. Short is the title with what it takes to tell the agent from the others.
	Title, Note, Short string
}

// clientNames has one for each agent of a page.
func clientNames(page *result.Page) map[string]clientName {
	byApp := map[string][]result.Facts{}
	for _, cell := range page.Results.Cells() {
		run := cell.Runs[0].Facts
		if !slices.ContainsFunc(byApp[run.App], func(other result.Facts) bool { return other.Agent == run.Agent }) {
			byApp[run.App] = append(byApp[run.App], run)
		}
	}
	names := map[string]clientName{}
	for app, agents := range byApp {
		for _, run := range agents {
			title := cmp.Or(page.Titles[app], app)
			name := clientName{title, releaseNote(run), title}
			if slices.ContainsFunc(agents, func(other result.Facts) bool { return other.Version != run.Version }) {
				name.Short += " " + run.Version
			}
			if run.Interface == result.Terminal && slices.ContainsFunc(agents, func(other result.Facts) bool { return other.Interface == "" }) {
				name.Short += " in the terminal"
			}
			if run.Through != "" {
				name.Note, name.Short = name.Note+" through "+run.Through, name.Short+" through "+run.Through
			}
			if slices.ContainsFunc(agents, func(other result.Facts) bool {
				return other.Agent != run.Agent && releaseNote(other) == releaseNote(run) && other.Through == run.Through
			}) {
				name.Note, name.Short = name.Note+" as "+run.Agent, name.Short+" as "+run.Agent
			}
			names[run.Agent] = name
		}
	}
	return names
}

var unsafeInID = regexp.MustCompile(`[^A-Za-z0-9_.-]`)

// elementID makes an id from names alone, so that a link to it outlasts changes to the rest of a study.
func elementID(names ...string) string {
	const longest = 80
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = name
		if plain := unsafeInID.ReplaceAllString(name, "_"); plain != name || len(name) > longest {
			parts[i] = fmt.Sprintf("%.*s_%.4x", longest, plain, sha256.Sum256([]byte(name)))
		}
	}
	return strings.Join(parts, "~")
}
