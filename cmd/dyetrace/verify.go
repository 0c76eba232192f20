package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/reports"
)

func newVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify SITE",
		Short: "Check a site's hashes, and derive its verdicts and pages again",
		Long: `Check a site's hashes, and derive its verdicts and pages again, with no app and no network.

It exits 1 if anything differs, and 0 if the site is sound, whatever its verdicts are.
Values that an earlier release is known to have misread are listed, and leave a site sound.
It also says what it cannot check, such as the pages of another release.`,
		Example:           "  dyetrace verify site",
		Args:              takes(1, 1),
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			v, err := engine.VerifyWith(args[0], engine.VerifyOptions{Generator: version(), Render: reports.HTML, RenderAtlas: reports.Atlas})
			if err != nil {
				return err
			}
			list := func(lines []string) {
				const most = 40
				for _, line := range lines[:min(len(lines), most)] {
					say(cmd, "  %s", line)
				}
			}
			switch {
			case len(v.Differences) > 0:
				say(cmd, "%s has %s:", args[0], reports.Count(len(v.Differences), "difference"))
				list(v.Differences)
				return exitFailed
			case len(v.Corrections) > 0:
				say(cmd, "%s is sound: its hashes match. The release that made it misread %s; run the study again before you quote them:",
					args[0], reports.Count(len(v.Corrections), "value"))
				list(v.Corrections)
			default:
				say(cmd, "%s is sound: its hashes match, and its evidence gives the same %s and %s.",
					args[0], reports.Count(len(v.Results.Runs), "run"), reports.Count(len(v.Results.Expectations), "verdict"))
			}
			list(v.Unchecked)
			return nil
		},
	}
}
