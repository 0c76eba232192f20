package publish

import (
	"encoding/csv"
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
	var args []string
	add := func(flag string, values ...string) {
		// These flags take a line of CSV.
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{values}) // a Builder does not fail
		args = append(args, flag+"="+strings.TrimSuffix(line.String(), "\n"))
	}
	add("--scenario", scenario)
	if agents := published.Folder().Request.Selection.Agents; len(agents) > 0 {
		add("--agent", agents...)
	}
	return reproduce(published) + " " + shellquote.Join(args...)
}
