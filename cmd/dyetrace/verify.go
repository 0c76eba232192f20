package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/reports"
)

func newVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify SITE",
		Short: "Check a site's hashes and derive its verdicts again",
		Long: `Check a site's hashes and derive its verdicts again, with no app and no network.

It exits 1 if anything differs, and 0 if the site is sound, whatever its verdicts are.`,
		Example:           "  dyetrace verify site",
		Args:              takes(1, 1),
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			differences, results, err := engine.Verify(args[0])
			if err != nil {
				return err
			}
			if len(differences) == 0 {
				say(cmd, "%s is sound: its hashes match, and its evidence gives the same %s and %s.",
					args[0], reports.Count(len(results.Runs), "run"), reports.Count(len(results.Expectations), "verdict"))
				return nil
			}
			const most = 40
			say(cmd, "%s has %s:", args[0], reports.Count(len(differences), "difference"))
			for _, difference := range differences[:min(len(differences), most)] {
				say(cmd, "  %s", difference)
			}
			return exitFailed
		},
	}
}
