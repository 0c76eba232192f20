package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/audit"
	"github.com/dyetrace/dyetrace/engine/recording"
	"github.com/dyetrace/dyetrace/reports"
)

func newDiff() *cobra.Command {
	return &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two results, findings, audits or recordings by meaning",
		Long: `Compare two results, findings, audits or recordings by meaning.

Each is a results folder, a site, a study, a results.json, a findings file, an audit.json or a recording.
Findings can come from git too: as REF:PATH, or as REF for the other side's path.
For two audits it says, worst first, what each app loses, regains and pays in tokens.
To check a gateway, record a server directly and through it, and compare the two.
Like diff(1), it exits 1 if they differ.`,
		Example: "  dyetrace diff scenarios/channels/findings.json results\n  dyetrace diff origin/main my-study\n  dyetrace diff direct.json through.json",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, isDone, err := recording.Diff(args[0], args[1])
			if err == nil && !isDone {
				changes, isDone, err = audit.Diff(args[0], args[1])
			}
			if err == nil && !isDone {
				changes, err = engine.Diff(cmd.Context(), args[0], args[1])
			}
			if err != nil {
				return err
			}
			if len(changes) == 0 {
				say(cmd, "No differences.")
				return nil
			}
			screen(cmd).Changes(reports.Count(len(changes), "difference")+":", changes)
			return exitFailed
		},
	}
}
