package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine/publish"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/reports"
)

func newVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify SITE",
		Short: "Check a site's hashes, and derive its verdicts and pages again",
		Long: `Check a site's hashes, and derive its verdicts and pages again, with no app and no network.

It reports the hashes, the data and the pages apart. It exits 0 if all are sound, whatever the verdicts are,
1 if anything differs, and 3 if something cannot be checked, such as the pages of another release.`,
		Example:           "  dyetrace verify site",
		Args:              takes(1, 1),
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			v, err := publish.Verify(args[0], publish.VerifyOptions{Generator: version(), Render: reports.HTML, RenderAtlas: reports.Atlas})
			if err != nil {
				return err
			}
			reportVerification(cmd, args[0], v)
			return statusOf(v.Verdict())
		},
	}
}

func reportVerification(cmd *cobra.Command, dir string, v publish.Verification) {
	list := func(lines []string) {
		const most = 40
		for _, line := range lines[:min(len(lines), most)] {
			say(cmd, "  %s", line)
		}
	}
	part := func(name string, checked publish.Checked, sound string) {
		switch {
		case len(checked.Differences) > 0:
			say(cmd, "%s: %s.", name, reports.Count(len(checked.Differences), "difference"))
		case len(checked.Unchecked) > 0:
			say(cmd, "%s: not all checked.", name)
		default:
			say(cmd, "%s: %s.", name, sound)
		}
		list(checked.Differences)
		list(checked.Unchecked)
	}
	say(cmd, "%s %s.", dir, map[result.Verdict]string{result.Pass: "is sound", result.Fail: "has differences", result.Inconclusive: "could not be checked in full"}[v.Verdict()])
	part("Hashes", v.Hashes, "all match")
	derived := ""
	if v.Results != nil {
		derived = fmt.Sprintf("the evidence gives the same %s and %s", reports.Count(len(v.Results.Runs), "run"), reports.Count(len(v.Results.Expectations), "verdict"))
	}
	part("Data", v.Data, derived)
	part("Pages", v.Pages, "the same as the data gives")
}
