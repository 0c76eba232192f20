package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/result"
)

func newPlan() *cobra.Command {
	options := engine.Options{Log: note}
	var prices []string
	var base string
	cmd := &cobra.Command{
		Use:   "plan STUDY",
		Short: "List a study's runs without making them",
		Long: `List a study's runs without making them.

With --live it also estimates their cost, and says which hints reach the model. For that it installs
the apps and makes one scripted run of each scenario and agent. It needs no key.`,
		Example:           "  dyetrace plan start-here --live --agent claude --price anthropic=3,15\n  dyetrace plan my-study --base origin/main",
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			if base != "" {
				return planSince(cmd, study, base)
			}
			plan, err := study.Plan(options.Selection, options.Live)
			if err != nil {
				return err
			}
			if len(prices) > 0 && !options.Live {
				return errors.New("--price needs --live")
			}
			byProvider, err := engine.ParsePrices(prices)
			if err != nil {
				return err
			}
			if screen(cmd).Plan(plan); options.Live {
				return planLive(cmd, study, options, byProvider)
			}
			download, err := study.Download(options.Selection)
			if download.Megabytes > 0 {
				say(cmd, "%s.", download)
			}
			return err
		},
	}
	addSelection(cmd, &options.Selection)
	cmd.Flags().BoolVar(&options.Live, "live", false, "estimate what run --live will cost")
	cmd.Flags().StringArrayVar(&prices, "price", nil, "a `provider=input,output` price for a million tokens; may be repeated")
	cmd.Flags().BoolVar(&options.Trust, "trust", false, trustHelp)
	cmd.Flags().BoolVar(&options.Undelivered, "undelivered", false, undeliveredHelp)
	cmd.Flags().StringVar(&base, "base", "", "list only what has changed since this git `ref`")
	for _, flag := range []string{"agent", "scenario", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("base", flag)
	}
	return cmd
}

func planLive(cmd *cobra.Command, study *engine.Study, options engine.Options, prices map[string]result.Price) error {
	if err := study.CheckTrust(options); err != nil {
		say(cmd, "There is no estimate, since its scripted runs need --trust.")
		return nil //nolint:nilerr // the list of runs stands by itself
	}
	estimate, err := study.Estimate(cmd.Context(), options)
	if err != nil {
		return err
	}
	screen(cmd).Estimate(estimate, prices)
	if slices.ContainsFunc(estimate, func(r result.Rehearsal) bool { return r.Cause != "" }) {
		return statusOf(result.Inconclusive)
	}
	return nil
}

func planSince(cmd *cobra.Command, study *engine.Study, base string) error {
	changes, err := study.Since(cmd.Context(), base)
	switch {
	case err != nil:
		return err
	case len(changes) == 0:
		say(cmd, "No run or expectation has changed since %s.", base)
	default:
		screen(cmd).Changes("Since "+base+":", changes)
	}
	return nil
}
