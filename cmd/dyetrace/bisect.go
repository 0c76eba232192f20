package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/history"
)

func newBisect() *cobra.Command {
	var options history.Options
	cmd := &cobra.Command{
		Use:   "bisect STUDY --agent NAME --from V1 --to V2",
		Short: "Find the release that changed an agent's verdicts",
		Long: `Find the neighbouring releases between which an agent's verdicts change.

It exits 0 with an answer, also if the ends agree, and 3 if an end cannot be run.
With the same --out, releases that were run before are not run again.`,
		Example:           "  dyetrace bisect STUDY --agent NAME --from 1.2.0 --to 1.9.3",
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			if err := chooseOut(&options.Options, "bisect", nil); err != nil {
				return err
			}
			found, err := history.Bisect(cmd.Context(), study, options)
			if err != nil {
				return err
			}
			reportBisection(cmd, found)
			noteResults(cmd, options.Out)
			return nil
		},
	}
	addRunning(cmd, &options.Options)
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Agents, "agent", nil, "the study's agent of this `name`")
	flags.StringSliceVar(&options.Scenarios, "scenario", nil, "only the scenarios of this `name`; may be repeated")
	flags.StringVar(&options.Gateway, "gateway", "", gatewayHelp)
	flags.StringVar(&options.From, "from", "", "the older `version`")
	flags.StringVar(&options.To, "to", "latest", "the newer `version`")
	flags.BoolVar(&options.Trust, "trust", false, trustHelp)
	return cmd
}

func reportBisection(cmd *cobra.Command, found *history.Bisection) {
	if found.Agree {
		say(cmd, "The ends agree: %s and %s have the same verdicts, so there is nothing to bisect.", found.Before, found.After)
		return
	}
	say(cmd, "The verdicts change between %s and %s (ran %d of %d releases).", found.Before, found.After, found.Tried, found.Releases)
	if len(found.Unusable) > 0 {
		say(cmd, "The answer is wider than one release: %s could not be installed or run.", strings.Join(found.Unusable, ", "))
	}
	if found.More {
		say(cmd, "They change again later; bisect from %s to find where.", found.After)
	}
	screen(cmd).Changes("What differs:", found.Changes)
}
