package publish

import (
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine"
)

// reproduce is the command that repeats a published study, from the site's folder.
func reproduce(published *engine.Stored) string {
	command := []string{"dyetrace", "run", "."}
	if published.Folder().Request.Live {
		command = append(command, "--live")
	}
	if own, err := published.Study(); err == nil && len(own.Untrusted) > 0 {
		command = append(command, "--trust")
	}
	return strings.Join(command, " ")
}

// reproduceScenario is the command for one scenario, on the agents that were published.
func reproduceScenario(published *engine.Stored, scenario string) string {
	selection := engine.Selection{Scenarios: []string{scenario}, Agents: published.Folder().Request.Selection.Agents}
	return reproduce(published) + " " + shellquote.Join(selection.Flags()...)
}
